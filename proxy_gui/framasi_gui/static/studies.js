// The list of open studies, and the server's own address.

/** @import {Studies} from "./types.js" */

/** Found from this file's address, so that the pages work under any sub-path. */
export const ROOT = new URL("..", import.meta.url);

/** @returns {Promise<Studies>} It keeps trying until the server answers. */
export async function fetchStudies() {
  for (;;) {
    try {
      const response = await fetch(new URL("api/studies", ROOT));
      if (response.ok) return await response.json();
    } catch {
      // The server is restarting, or the network is down.
    }
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }
}

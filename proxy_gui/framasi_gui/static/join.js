// The participant's page: it finds its study, and starts the visit.

import "./echoes.js";
import { show, troubleScreen } from "./screens.js";
import { STUDY, fetchStudies } from "./studies.js";
import { Visit } from "./visit.js";
import { say } from "./words.js";

const { studies, demo } = await fetchStudies();
const entry = studies.find(({ study }) => study === STUDY);
document.title = entry?.terms.title ?? say("trouble.unknown_title");
if (entry) new Visit(entry, demo);
else show(troubleScreen(say("trouble.unknown_title"), say("trouble.unknown")));

// A link that differs only in its code or token does not load the page anew by itself.
addEventListener("hashchange", () => location.reload());

"""Renew the README's picture, from a real game against a bot. Usage: python scripts/screenshot.py"""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

ROOT = Path(__file__).parents[1]


def main() -> None:
    study = (ROOT / "server/framasi_server/studies/bundled/gestures.yaml").read_text(encoding="utf-8")
    # Hurry through the six games before the largest, and on into that one.
    study = (
        study.replace("rounds: 30}", "rounds: 30, timer: {seconds: 0.001}}") + "bots: {b: random}\nseed: 5\n"
    )
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        Path(folder, "gestures.yaml").write_text(study, encoding="utf-8")
        command = [sys.executable, "-m", "framasi", "serve", "gestures.yaml", "--port", "0"]
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout is not None
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1200, "height": 700})
                page.goto(f"{server.stdout.readline().split()[-1]}/join/gestures")
                page.get_by_role("button").click()
                for number, gesture in enumerate(
                    ["fire", "water", "rock", "monkey", "fire", "paper", "fire"], 1
                ):
                    page.get_by_text(f"Round {number} of 20").wait_for()
                    page.get_by_role("button", name=gesture).click()
                page.wait_for_timeout(2000)
                page.screenshot(path=ROOT / "docs/images/play.png")
            finally:
                server.kill()


if __name__ == "__main__":
    main()

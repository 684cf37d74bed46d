"""A simulated glove and a fake camera, from their setup to the record."""

import base64
import contextlib
import json
import sys

import pytest

from support import export, framasi, pick, read_csv, shared, study_file
from support.glove import Glove
from support.tab import PHONE

FAKE_CAMERA = """
navigator.mediaDevices.getUserMedia = async () => {
    const photos = {};
    for (const [name, text] of Object.entries(%s))
        photos[name] = await createImageBitmap(new Blob([Uint8Array.from(atob(text), (c) => c.charCodeAt(0))]));
    const canvas = Object.assign(document.createElement("canvas"), {width: 640, height: 480});
    const stream = canvas.captureStream();
    setInterval(() => {
        const pen = canvas.getContext("2d");
        pen.fillStyle = "#3a7d44";
        pen.fillRect(0, 0, 640, 480);
        if (top.showing === "unplugged") stream.getTracks()[0].stop();
        else if (top.showing) pen.drawImage(photos[top.showing], 188, 80);
    }, 100);
    return stream;
};
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_a_glove_plays_a_thread_against_a_mouse_and_may_fail(serve, browse, tmp_path):
    server = serve(study_file(tmp_path, devices="{a: glove, b: mouse}"))
    mouse, wearer = browse(f"{server.url}/join/study"), browse(f"{server.url}/join/study", PHONE)
    mouse.join().choose("Mouse"), wearer.join().choose("Glove")
    assert wearer.accessibility_findings() == []
    with contextlib.closing(Glove(tmp_path, server.url, wearer.page.inner_text(".pairing-code"))) as glove:
        wearer.sees("well", ".total"), wearer.choose("Start")
        wearer.sees("Glove: well", ".sensor")
        wearer.choose("rock"), wearer.sees("Please use this: Glove")
        assert wearer.layout_faults() + wearer.accessibility_findings() == []
        for number, gesture in enumerate(("paper", "scissors"), 1):
            glove.showing = ["rock", "scissors", "paper"]  # Never steady.
            wearer.sees(f"Round {number}"), wearer.sees("Make your choice")
            glove.showing = [gesture]
            wearer.has_saved(gesture)
            glove.showing = ["well"]
            wearer.sees("Glove: well", ".sensor"), mouse.choose("rock")
        glove.showing = []
        wearer.sees("not working", ".sensor")
        wearer.choose("rock"), mouse.choose("rock"), wearer.sees("Thank you")
        assert glove.agent.wait(30) == 0
    tables = export(server.data)
    assert pick(tables["decisions"], "device", "action", seat="a") == [
        ("glove", "paper"),
        ("glove", "scissors"),
        ("mouse", "rock"),
    ]
    assert [json.loads(data) for data in pick(tables["events"], "data", type="device_failed")] == [
        {"device": "glove", "cause": "no_signal"}
    ]
    framasi("analyze", server.data, "--out", tmp_path / "report")
    counts = read_csv(tmp_path / "report/distributions.csv")
    assert dict(pick(counts, "action", "count", group="glove")) == {
        "rock": "0",
        "paper": "1",
        "scissors": "1",
    }
    assert dict(pick(counts, "action", "count", group="mouse")) == {
        "rock": "4",
        "paper": "0",
        "scissors": "0",
    }


def test_a_fake_camera_calibrates_and_plays_a_gesture(serve, browse, tmp_path, monkeypatch):
    photos = {
        file.stem: base64.b64encode(file.read_bytes()).decode()
        for file in shared("data/hands/photos").glob("*.jpg")
    }
    monkeypatch.setenv("FRAMASI_CACHE", str(tmp_path / "cache"))
    framasi("periphery", "camera")
    server = serve(
        study_file(
            tmp_path, blocks="[{game: rps, rounds: 2}]", devices="{a: camera}", bots="{b: constant(rock)}"
        )
    )
    tab, requests = browse(), []
    tab.page.add_init_script(FAKE_CAMERA % json.dumps(photos))
    tab.page.on(
        "request", lambda request: requests.append((request.method, request.url.startswith(server.url)))
    )
    tab.page.goto(f"{server.url}/join/study")
    tab.join()

    def show(photo):
        tab.page.evaluate("showing = null")
        tab.page.locator(".hand-drawing:empty").wait_for(state="attached", timeout=90_000)
        tab.page.evaluate(f"showing = '{photo}'")

    for gesture in ("rock", "paper", "scissors"):
        tab.page.get_by_text(f"of 3: {gesture}").wait_for(timeout=90_000)
        show(f"{gesture}_1"), tab.sees("Hold it, and press"), tab.choose("Record")
    tab.sees("Try your gestures")
    tab.page.evaluate("showing = null"), tab.sees("–", ".target")  # noqa: RUF001
    tab.choose("Start"), tab.sees("Round 1")
    tab.page.evaluate(
        "new MutationObserver(() => document.title.includes('2') && (showing = 'unplugged')).observe(document.querySelector('title'), {childList: true}); undefined"
    )
    show("paper_2"), tab.sees("Round 2")
    tab.sees("not working", ".sensor"), tab.choose("scissors"), tab.sees("Thank you")
    assert pick(export(server.data)["decisions"], "device", "action", seat="a") == [
        ("camera", "paper"),
        ("mouse", "scissors"),
    ]
    assert set(requests) == {("GET", True)}


def test_without_a_camera_a_person_is_told_and_goes_on_with_the_mouse(serve, browse, tmp_path, monkeypatch):
    monkeypatch.setenv("FRAMASI_CACHE", str(tmp_path / "empty"))
    server = serve(study_file(tmp_path, blocks="[{game: rps}]", bots="{b: random}"))
    tab = browse(f"{server.url}/join/study?device=camera")
    tab.join().sees("The camera cannot be used")
    tab.choose("Go on with the mouse"), tab.sees("You play with the mouse")
    assert tab.page.locator(".sensor .hand-drawing").count() == 1
    tab.choose("rock"), tab.sees("Thank you")
    assert pick(export(server.data)["decisions"], "device", seat="a") == ["mouse"]

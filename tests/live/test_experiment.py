"""Cohorts, the monitor's routes, codes and forgetting, against a real server."""

import asyncio
import io
import json
import stat
import subprocess
import typing
import zipfile

import pytest

import framasi as api
from framasi_agents.messages import Control
from framasi_server.web.admin import ROUTES
from support import FRAMASI, eventually, export, framasi, framasi_json, pick, shared, study_file
from support.paths import AFTER, BEFORE
from support.peer import Peer


def test_the_online_trust_study_runs_as_it_is(tmp_path):
    study = shared("studies/trust_online.yaml")
    assert "6 people for a cohort" in framasi("check", study).stdout
    runs = [
        framasi_json("run", study, "--participants", 13, "--seed", 1, "--data", tmp_path / name)
        for name in "ab"
    ]
    assert runs[0] == runs[1]
    assert pick(runs[0]["participants"], "status", "threads") == [("finished", 3)] * 12 + [("released", 0)]
    tables = export(tmp_path / "a")
    assert len(set(pick(tables["decisions"], "participant", "opponent"))) == len(tables["decisions"]) == 36
    assert len(set(pick(tables["decisions"], "participant", "seat"))) == 12
    sent = dict(pick(tables["decisions"], "world", "action", question="sent"))
    for treatment, world, arrived in pick(tables["values"], "treatment", "world", "value", name="arrived"):
        assert int(arrived) == int(sent[world]) * {"triple": 3, "double": 2}[treatment]
    framasi("replay", tmp_path / "a", "--study", study)


def test_run_plays_parts_and_lets_bots_sit_out(tmp_path):
    parts = "[{matching: stranger, cohort: 3, threads: 3}, {matching: arrival}, {bots: {b: random}}]"
    result = framasi_json(
        "run",
        study_file(tmp_path, parts=parts, access="codes", limit=3),
        "--participants",
        3,
        "--data",
        tmp_path / "data",
    )
    assert sorted(pick(result["participants"], "status", "threads")) == [
        ("finished", 4),
        ("finished", 4),
        ("released", 2),
    ]


async def test_a_rehearsal_takes_no_place_and_shows_in_no_chart(serve, tmp_path):
    study = study_file(tmp_path, limit=2)
    framasi("run", study, "--data", tmp_path / "data")
    server = serve(study, data=tmp_path / "data")
    assert (await Peer.join(server)).contracted["seat"] == "a"
    assert json.load(server.get("/api/choices?study=study", token=server.admin_token)) == {"charts": []}


async def test_network_bots_sit_out_or_are_released_and_a_killed_server_keeps_their_cohort(
    serve, tmp_path, store
):
    server = serve(
        study_file(
            tmp_path,
            blocks="[{game: rps}]",
            matching="perfect_stranger",
            cohort=3,
            threads=3,
            lobby="{wait: 2}",
        )
    )

    async def play(kills):
        async with api.Client(server.url) as client:
            await client.contract("study")
            async for news in client:
                if news["type"] == "state" and news["question"] and news["choice"] is None:
                    await client.act(news, "rock")
                elif news["type"] == "ended" and news["threads_left"]:
                    if kills:
                        server.kill()
                        await asyncio.to_thread(server.start)
                    await client.contract("study")
            return news["status"], len(news["sat_out"])

    assert await asyncio.gather(play(True), play(False), play(False)) == [("finished", 1)] * 3
    assert await play(False) == ("released", 0)
    assert len(set(pick(export(server.data)["decisions"], "participant", "opponent", cohort="c1"))) == 6
    framasi("replay", server.data)


async def test_a_link_preview_takes_no_seat_and_uses_no_code(serve, tmp_path):
    study = study_file(tmp_path, access="codes", title="<b>Tom & Co")
    arguments = ["codes", study, "--count", 2, "--data", tmp_path / "data", "--url", "https://lab.example/x/"]
    (card, _) = framasi_json(*arguments)["codes"]
    server = serve(study, data=tmp_path / "data")
    assert card["link"] == f"https://lab.example/x/join/study#code={card['code']}"
    for method in ("GET", "HEAD"):
        assert server.get(f"/join/study?code={card['code']}&label=x", method=method).status == 200
    assert pick(export(server.data)["events"], "type") == ["served"]
    assert (await Peer.join(server, code=card["code"])).contracted["seat"] == "a"
    framasi(*arguments, "--out", tmp_path / "cards.html")
    cards = (tmp_path / "cards.html").read_text(encoding="utf-8")
    assert (card["code"] in cards, cards.count("<svg"), "<b>Tom" in cards) == (True, 2, False)


async def test_every_admin_route_and_message_needs_the_token(serve, tmp_path):
    server = serve(study_file(tmp_path, access="codes"))
    assert stat.S_IMODE((server.data / "admin.token").stat().st_mode) == 0o600
    wrong = [
        None,
        "",
        "guess",
        (server.data / "recorder.token").read_text().strip(),
        (await Peer.greet(server)).welcome["token"],
    ]
    commands = typing.get_args(typing.get_type_hints(Control)["command"])
    assert "close" in commands
    for token in wrong:
        for route in ROUTES:
            assert (
                server.get(f"/api/{route}?study=study&count=1&url=http://a.example", token=token).status
                == 401
            )
        peer = await Peer.connect(server)
        assert (await peer.ask(type="hello", protocol=1, kind="monitor", token=token))[
            "code"
        ] == "not_allowed"
        for asker in (peer, await Peer.greet(server)):
            for request in (
                {"type": "watch"},
                {"type": "subscribe"},
                *({"type": "control", "command": command, "study": "study"} for command in commands),
            ):
                assert (await asker.ask(**request))["code"] == "not_allowed"
    monitor = await Peer.greet(server, kind="monitor", token=server.admin_token)
    assert (await monitor.ask(type="watch"))["open"]
    assert [
        server.get(f"/api/{route}", token=server.admin_token).status
        for route in ("tables?format=pdf", "cards?study=study&count=99999")
    ] == [400, 400]
    assert server.admin_token not in server.log.read_text() + str(export(server.data))


async def test_the_monitor_gets_tables_and_counts_of_closed_turns_only(serve, tmp_path, store, monkeypatch):
    monkeypatch.delenv("PGPASSWORD")
    server = serve(study_file(tmp_path))
    a, b = await Peer.join(server), await Peer.join(server)
    state, _ = await a.receive(), await b.receive()
    await a.act(state, "rock"), await b.act(state, "paper")
    await a.act(await a.receive(), "scissors")
    (chart,) = json.load(server.get("/api/choices?study=study", token=server.admin_token))["charts"]
    assert (chart["game"], chart["counts"]) == ("rps", [["paper", 1], ["rock", 1]])
    assert "rps" in server.get("/api/report?study=study", token=server.admin_token).read().decode()
    archive = zipfile.ZipFile(
        io.BytesIO(server.get("/api/tables?format=jsonl", token=server.admin_token).read())
    )
    assert [json.loads(line)["action"] for line in archive.read("decisions.jsonl").splitlines()] == [
        "rock",
        "paper",
    ]


def test_only_the_pictures_in_files_are_served(serve, tmp_path):
    (tmp_path / "img/.hidden").mkdir(parents=True)
    for name in ("img/a b.svg", "img/notes.txt", "img/.hidden/c.png", "outside.png"):
        (tmp_path / name).write_text("<svg/>")
    (tmp_path / "img/link.png").symlink_to(tmp_path / "outside.png")
    server = serve(
        study_file(tmp_path, files="img", before="[{instructions: '![](<a b.svg>) ![](img/a%20b.svg)'}]")
    )
    picture = server.get("/files/study/a%20b.svg")
    assert (picture.read(), "sandbox" in picture.headers["Content-Security-Policy"]) == (b"<svg/>", True)
    for path in ("notes.txt", ".hidden/c.png", "link.png", "..%2Foutside.png", "..%2Fstudy.yaml"):
        assert server.get(f"/files/study/{path}").status == 404


async def tell_secrets(server, name):
    peer = await Peer.greet(server, label=f"{name}-label")
    await peer.ask(type="proceed", study="study")
    for page, answers in (
        ("before.consent.1", {"consent": True}),
        ("before.instructions.1", {}),
        ("before.quiz.sum", {"sum": 4}),
    ):
        await peer.ask(type="answer", page=page, answers=answers)
    await peer.ask(type="contract", study="study")
    state = await peer.until("state")
    await peer.ask(type="chat", world=state["world"], text=f"{name}-chat")
    await peer.act(state, "rock"), await peer.until("page")
    await peer.ask(
        type="answer",
        page="after.survey.age",
        answers={"age": 30, "field": "art", "remarks": f"{name}-remark"},
    )


@pytest.mark.parametrize("running", [True, False], ids=["running", "stopped"])
async def test_forget_erases_a_label_answers_and_chat_in_recorders_too(serve, tmp_path, store, running):
    server = serve(
        study_file(
            tmp_path,
            blocks="[{game: rps}]",
            bots="{b: random}",
            before=BEFORE,
            after=AFTER,
            chat="true",
            payment="{show_up: 2}",
        )
    )
    copy = tmp_path / "copy"
    recorder = subprocess.Popen(
        [*FRAMASI, "record", "--url", server.url, "--out", copy, "--data", server.data],
        stdout=subprocess.DEVNULL,
    )

    def copied(text):
        return any(text in file.read_bytes() for file in copy.glob("record.sqlite3*"))

    try:
        await tell_secrets(server, "gone"), await tell_secrets(server, "kept")
        await asyncio.to_thread(eventually, lambda: copied(b"kept-remark"))
        assert "no participant" in framasi("forget", server.data, "p9", status=2).stderr
        if not running:
            server.kill()
        assert "of p1" in framasi("forget", server.data, "p1" if running else "gone-label").stdout
        if not running:
            server.start()
        eventually(lambda: not copied(b"gone-"))
        for data in (server.data, copy):
            tables = export(data)
            assert (str(tables).count("gone-"), str(tables).count("kept-")) == (0, 4)
            assert pick(tables["payments"], "label", "total") == [("", "2.00"), ("kept-label", "2.00")]
            assert not any(b"gone-" in file.read_bytes() for file in data.iterdir())
        framasi("replay", server.data)
    finally:
        recorder.kill()
        recorder.wait()

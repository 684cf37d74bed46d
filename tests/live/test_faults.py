import asyncio
import contextlib
import json
import os
import random
import shutil
import signal
import sqlite3
import sys
from collections import Counter

import pytest

import framasi as api
from framasi_server.record.writer import Writer
from support import eventually, export, framasi, pick, python_study, study_file
from support.load import GESTURES, play_on, until_acknowledged
from support.peer import Peer
from support.process import full_disk, patched

KILLS = int(os.environ.get("FRAMASI_KILLS", "5"))

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's signals and limits")


@pytest.mark.timeout(240 + 10 * KILLS)
async def test_kill_9_under_load_loses_no_acknowledged_act_and_counts_none_twice(serve, tmp_path, store):
    server = serve(study_file(tmp_path, blocks="[{game: rps, rounds: 100000}]", timer="{seconds: 600}"))
    rng, acknowledged = random.Random(0), {}
    players = [asyncio.create_task(play_on(server, seed, acknowledged)) for seed in range(20)]
    for _ in range(KILLS):
        await until_acknowledged(acknowledged, rng.randint(1, 400), players)
        server.kill()
        await asyncio.to_thread(server.start)
    server.kill()
    for player in players:
        player.cancel()
    await asyncio.wait(players)
    tables = export(server.data)
    acted = [
        (who, json.loads(data)) for who, data in pick(tables["events"], "participant", "data", type="acted")
    ]
    acts = [(who, data["turn"], data["action"]) for who, data in acted]
    assert acknowledged.items() <= {(participant, turn): action for participant, turn, action in acts}.items()
    assert max(Counter((participant, turn) for participant, turn, _ in acts).values()) == 1
    decisions = pick(tables["decisions"], "participant", "turn", "action")
    assert len(decisions) == len(set(decisions)) >= len(acknowledged) - 20
    assert {(participant, int(turn), action) for participant, turn, action in decisions} <= set(acts)
    assert set(pick(tables["decisions"], "source")) == {"chosen"}
    framasi("replay", server.data)


@pytest.mark.parametrize("stop", ["kill", pytest.param("interrupt", marks=on_linux)])
async def test_a_restart_carries_on_in_the_same_turn(serve, tmp_path, store, stop):
    server = serve(study_file(tmp_path, timer="{seconds: 30, close: deadline}", bots="{b: cycle}"))
    peer = await Peer.join(server)
    await peer.act(await peer.receive(), "paper")
    status = await asyncio.to_thread(getattr(server, stop))
    assert status == (0 if stop == "interrupt" else None)
    server.start()
    peer = await Peer.greet(server, token=peer.welcome["token"])
    assert (peer.welcome["status"], (await peer.receive())["type"]) == ("playing", "contracted")
    assert pick([await peer.receive()], "turn", "choice", "held", "history") == [(1, "paper", False, [])]
    assert "disconnected" not in pick(export(server.data)["events"], "type")


@contextlib.contextmanager
def locked_database(server):
    with contextlib.closing(sqlite3.connect(server.data / "record.sqlite3")) as database:
        database.execute("BEGIN IMMEDIATE")
        yield


@pytest.mark.parametrize("fault", [pytest.param(full_disk, marks=on_linux), locked_database])
async def test_a_record_that_cannot_be_written_pauses_play(serve, tmp_path, fault):
    server = serve(study_file(tmp_path, timer="{seconds: 600}"))
    a, b = await Peer.join(server), await Peer.join(server)
    state, _ = await a.receive(), await b.receive()
    await b.act(state, "rock")
    with fault(server):
        for _ in range(2):
            assert pick([await a.act(state, "paper", ref=1)], "code", "ref") == [("unavailable", 1)]
        assert (await b.receive())["code"] == "unavailable"
        assert server.get("/health").status == 503
        newcomer = await Peer.connect(server)
        assert (await newcomer.ask(type="hello", protocol=1, kind="bot"))["code"] == "unavailable"
    assert [(await peer.until("state"))["choice"] for peer in (a, b)] == [None, "rock"]
    assert server.get("/health").status == 200
    assert (await a.act(state, "scissors"))["type"] == "ack"
    assert pick(export(server.data)["decisions"], "action", "revisions", "interrupted") == [
        ("scissors", "0", "1"),
        ("rock", "0", "1"),
    ]
    framasi("replay", server.data)


@on_linux
async def test_the_client_and_a_house_bot_sit_out_a_full_disk(serve, tmp_path):
    server = serve(study_file(tmp_path, bots="{b: cycle}"))
    async with api.Client(server.url) as client:
        await client.contract("study")
        async for news in client:
            if news["type"] == "state" and news["choice"] is None and "history" not in news:
                with full_disk(server):
                    acting = asyncio.create_task(client.act(news, "rock"))
                    while server.get("/health").status == 200:
                        await asyncio.sleep(0.01)
                await acting
    assert pick(export(server.data)["decisions"], "action") == [
        "rock",
        "rock",
        "rock",
        "paper",
        "rock",
        "scissors",
    ]


@on_linux
async def test_a_frozen_server_burns_no_round(serve, tmp_path):
    server = serve(study_file(tmp_path, timer="{seconds: 2, close: deadline}", bots="{b: random}"))
    peer = await Peer.join(server)
    state = await peer.receive()
    server.process.send_signal(signal.SIGSTOP)
    acting = asyncio.create_task(peer.act(state, "paper"))
    await asyncio.sleep(4.5)
    server.process.send_signal(signal.SIGCONT)
    assert (await acting)["type"] == "ack"
    assert (await peer.until("state"))["last"]["actions"]["a"] == "paper"


async def test_a_house_bot_that_hangs_or_raises_harms_its_own_world_only(serve, tmp_path):
    (tmp_path / "bad.py").write_text(
        "import time\ndef hangs(view):\n    time.sleep(3600)\ndef raises(view):\n    view.rules.clear()\n    1 / 0\n"
    )
    bots = {"hangs": "bad.py:hangs", "raises": "bad.py:raises", "thinks": "{strategy: random, think: 0.05}"}
    server = serve(*(study_file(tmp_path, name, bots=f"\n  b: {bot}") for name, bot in bots.items()))
    stuck = await Peer.join(server, "hangs")
    assert (await stuck.act(await stuck.receive(), "rock"))["type"] == "ack"
    for _ in range(2):
        unlucky = await Peer.join(server, "raises")
        assert (await unlucky.receive())["rules"]["kind"] == "graph"
        assert (await unlucky.receive())["reason"] == "error"
    fine = await Peer.join(server, "thinks")
    for _ in range(3):
        await fine.act(await fine.until("state"), "rock")
    assert (await fine.until("ended"))["reason"] == "finished"
    assert min(map(int, pick(export(server.data)["decisions"], "response_ms", agent="bot"))) >= 49
    assert 'bad.py", line 6' in server.log.read_text()
    if sys.platform == "linux":
        assert await asyncio.to_thread(server.interrupt) == 0


@on_linux
@pytest.mark.parametrize("hang", ["while True: pass", "time.sleep(3600)"])
async def test_a_game_that_hangs_ends_its_own_world(serve, tmp_path, hang):
    source = f"import time\n@game(seats=1)\ndef play(table):\n    if (yield table.ask('a', Number(0, 1))):\n        try:\n            {hang}\n        except Exception:\n            pass\n"
    study = python_study(tmp_path, source)
    server = serve(study)
    unlucky, other = await Peer.join(server), await Peer.join(server)
    for peer, action, reason in ((unlucky, 1, "error"), (other, 0, "finished")):
        await peer.act(await peer.receive(), action)
        assert (await peer.until("ended"))["reason"] == reason
    assert "without asking anything" in server.log.read_text()
    if "while" in hang:
        framasi("replay", server.data, "--study", study)
        assert 'game.py", line 9' in framasi("check", study, status=2).stderr


async def test_a_house_bot_in_an_endless_loop_is_stopped_and_its_world_ends(serve, tmp_path):
    (tmp_path / "bad.py").write_text(
        "def loop():\n    while True: pass\ndef spins(view):\n    try:\n        loop()\n    finally:\n        open('stopped', 'w')\n"
    )
    server = serve(
        study_file(tmp_path, bots="\n  b: bad.py:spins"),
        program=patched("framasi_server.web.house", "PATIENCE_SECONDS = 0.3"),
    )
    assert (await (await Peer.join(server)).until("ended"))["reason"] == "error"
    await asyncio.to_thread(eventually, (tmp_path / "stopped").exists)


async def test_a_system_clock_that_jumps_moves_no_deadline_and_no_event_backwards(serve, tmp_path):
    jumps = "time_ns = (lambda real: lambda: real() - 10**14 * __import__('os').path.exists('jump'))(module.time_ns)"
    server = serve(
        study_file(tmp_path, timer="{seconds: 600}", bots="{b: random}"), program=patched("time", jumps)
    )
    peer = await Peer.join(server)
    state = await peer.receive()
    (tmp_path / "jump").touch()
    await peer.act(state, "rock")
    assert 0 < (await peer.until("state"))["remaining_ms"] <= 600_000
    server.kill()
    server.start()
    peer = await Peer.greet(server, token=peer.welcome["token"])
    await peer.act(await peer.until("state"), "rock")
    times = pick(export(server.data)["events"], "at")
    assert times == sorted(times)


def test_a_second_server_gets_neither_the_folder_nor_the_port(serve, tmp_path):
    server = serve("gestures")
    assert (
        "in use by another framasi"
        in framasi("serve", "gestures", "--data", server.data, "--port", 0, status=2).stderr
    )
    assert (
        "pick another --port"
        in framasi("serve", "gestures", "--data", tmp_path / "x", "--port", server.port, status=2).stderr
    )


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, "is damaged"),
        ("CREATE TABLE other (x)", "not a framasi record"),
        (
            "PRAGMA application_id = 0x66726d73; PRAGMA user_version = 99; CREATE TABLE t (x)",
            "Upgrade framasi",
        ),
    ],
)
def test_a_file_that_is_not_our_record_is_left_alone(tmp_path, script, cause):
    file = tmp_path / "record.sqlite3"
    if script:
        with contextlib.closing(sqlite3.connect(file)) as database:
            database.executescript(script)
    else:
        file.write_bytes(b"precious" * 1000)
    before = file.read_bytes()
    assert cause in framasi("serve", "gestures", "--data", tmp_path, "--port", 0, status=2).stderr
    assert cause in framasi("export", tmp_path, "--out", tmp_path / "out", status=2).stderr
    assert file.read_bytes() == before


@pytest.mark.parametrize("damage", ["a page", "its end"])
def test_a_damaged_record_is_named_and_left_as_it_is(bench, tmp_path, damage):
    played = bench(blocks="[{game: rps, rounds: 200}]", bots="{b: random}")
    guest = played.join()
    for _ in range(150):
        guest.act("rock")
    played.writer.erase("no one")  # This moves the log into the file.
    guest.act("rock")
    data = shutil.copytree(played.data, tmp_path / "copy")
    file = data / "record.sqlite3"
    pages = file.read_bytes()
    middle = len(pages) // 8192 * 4096
    file.write_bytes(pages[:middle] + (b"\xff" * 4096 + pages[middle + 4096 :]) * (damage == "a page"))
    before = {each: each.read_bytes() for each in (file, data / "record.sqlite3-wal")}
    refusal = framasi("serve", tmp_path / "study.yaml", "--data", data, "--port", 0, status=2).stderr
    assert "record.sqlite3 is damaged" in refusal
    assert "is damaged" in framasi("export", data, "--out", tmp_path / "out", status=1).stderr
    assert {each: each.read_bytes() for each in before} == before
    assert list(tmp_path.glob("out/*")) == []


def test_a_backup_that_was_interrupted_in_a_write_is_rolled_back(bench, tmp_path):
    played, backup = bench(), tmp_path / "backup"
    played.pair()
    backup.mkdir()
    with contextlib.closing(sqlite3.connect(played.data / "record.sqlite3")) as database:
        database.execute("VACUUM INTO ?", [str(backup / "record.sqlite3")])
    with contextlib.closing(sqlite3.connect(backup / "record.sqlite3")) as database:
        database.execute("PRAGMA cache_size = 1")
        database.execute("UPDATE events SET data = zeroblob(100000)")
        interrupted = shutil.copytree(backup, tmp_path / "interrupted")
    with contextlib.closing(Writer(interrupted)) as writer:
        assert writer.seq == played.writer.seq
    framasi("replay", interrupted)


def test_a_record_that_another_program_has_locked_is_named(serve, tmp_path):
    server = serve(study := study_file(tmp_path))
    server.kill()
    with locked_database(server):
        refusal = framasi("serve", study, "--data", server.data, "--port", 0, status=1).stderr
    assert "record.sqlite3 is locked by another program" in refusal
    server.start()
    assert server.get("/health").status == 200


async def test_a_thinking_house_bot_misses_no_turn_after_a_restart(serve, tmp_path):
    timer = "{seconds: 2, close: deadline, on_timeout: default}"
    server = serve(study_file(tmp_path, timer=timer, bots="{b: {strategy: cycle, think: 1.2}}"))
    peer = await Peer.join(server)
    server.kill()
    server.start()
    await (await Peer.greet(server, token=peer.welcome["token"])).until("ended")
    assert pick(export(server.data)["decisions"], "action", seat="b") == GESTURES

import sys

import pytest
from playwright.sync_api import expect

from support import eventually, export, pick, study_file
from support.process import full_disk

AGAINST_A_BOT = {"bots": "{b: constant}", "timer": "{seconds: 90}"}


def seconds_left(tab):
    return int(tab.page.get_by_role("timer").inner_text())


def test_a_wrong_and_jumping_system_clock_does_not_move_the_timer(serve, browse, tmp_path):
    server, tab = serve(study_file(tmp_path, **AGAINST_A_BOT)), browse()
    tab.page.add_init_script("let now = 0; Date.now = () => (now += 86400000);")
    tab.page.goto(f"{server.url}/join/study")
    tab.join().sees("Round 1")
    first = seconds_left(tab)
    assert 60 < eventually(lambda: seconds_left(tab) < first and seconds_left(tab)) < 90


def test_a_tab_that_slept_catches_up(serve, browse, tmp_path):
    blocks = "[{game: rps, rounds: 3, timer: {seconds: 1}}, {game: prisoners_dilemma}]"
    server = serve(study_file(tmp_path, blocks=blocks, **AGAINST_A_BOT))
    tab = browse(f"{server.url}/join/study").join()
    tab.sees("Game 1 of 2")
    browser = tab.page.context.new_cdp_session(tab.page)
    browser.send("Debugger.enable")
    browser.send("Debugger.pause")
    eventually(lambda: len(export(server.data)["rounds"]) == 6)
    browser.send("Debugger.disable")
    tab.sees("Game 2 of 2")
    tab.sees("time ran out", ".last")
    tab.choose("D")
    tab.sees("Thank you")


def test_a_clock_that_stood_still_in_sleep_is_set_right_on_waking(serve, browse, tmp_path):
    server = serve(study_file(tmp_path, **AGAINST_A_BOT))
    tab = browse(f"{server.url}/join/study").join()
    tab.sees("Round 1")
    tab.page.evaluate("""() => {
        const now = performance.now.bind(performance);
        performance.now = () => now() - 3600000;
        document.dispatchEvent(new Event("visibilitychange"));
        return new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve)));
    }""")
    expect(tab.page.get_by_role("timer")).not_to_contain_text(":")
    assert seconds_left(tab) <= 90


def test_a_choice_is_pending_until_acknowledged_and_survives_a_reload(serve, browse, tmp_path):
    server, tab, lost = serve(study_file(tmp_path, **AGAINST_A_BOT)), browse(), []

    def lose_the_first_act(route):
        upstream = route.connect_to_server()
        route.on_message(
            lambda frame: lost.append(frame) if '"act"' in frame and not lost else upstream.send(frame)
        )

    tab.page.route_web_socket("**/ws", lose_the_first_act)
    tab.page.goto(f"{server.url}/join/study")
    tab.join().choose("paper")
    expect(tab.option("paper")).to_have_attribute("data-state", "pending")
    tab.page.reload()
    tab.sees("You won", ".last")
    assert pick(export(server.data)["decisions"], "action", "source", seat="a") == [("paper", "chosen")]


def test_a_connection_that_dies_silently_is_noticed_and_a_late_choice_is_owned_up_to(serve, browse, tmp_path):
    blocks = "[{game: rps, timer: {seconds: 3}}, {game: rps}]"
    server, tab, lost = serve(study_file(tmp_path, blocks=blocks, **AGAINST_A_BOT)), browse(), []

    def go_dead_at_the_first_act(route):
        upstream, first = route.connect_to_server(), not lost
        route.on_message(
            lambda frame: lost.append(frame) if first and '"act"' in frame else upstream.send(frame)
        )
        upstream.on_message(lambda frame: None if first and lost else route.send(frame))

    tab.page.route_web_socket("**/ws", go_dead_at_the_first_act)
    tab.page.goto(f"{server.url}/join/study")
    tab.join().choose("paper")
    tab.sees("Your choice came too late", ".status")
    assert pick(export(server.data)["decisions"], "source", seat="a") == ["default"]


@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's limits")
def test_a_full_disk_shows_as_a_pause_and_the_choice_gets_through(serve, browse, tmp_path):
    server = serve(study_file(tmp_path, **AGAINST_A_BOT))
    tab = browse(f"{server.url}/join/study").join()
    tab.sees("Round 1")
    with full_disk(server):
        tab.choose("paper")
        tab.sees("Play is paused", "#alert")
        tab.sees("not saved yet", ".status")
    tab.sees("You won", ".last")
    expect(tab.page.locator("#alert")).to_be_empty()


def test_a_label_is_one_seat_in_one_browser(serve, browse, tmp_path):
    link = f"{serve(study_file(tmp_path, **AGAINST_A_BOT)).url}/join/study?label=007"
    first = browse(link).join()
    first.choose("paper")
    first.sees("Round 2")
    second = browse(link, beside=first)
    second.sees("Round 2")
    first.sees("open elsewhere")
    first.choose("Play here instead")
    first.sees("Round 2")
    browse(link).join().sees("already joined this study under your label")


def test_a_tab_that_was_closed_by_mistake_can_be_returned_to(serve, browse, tmp_path):
    link = f"{serve(study_file(tmp_path, **AGAINST_A_BOT)).url}/join/study"
    closed = browse(link).join()
    closed.choose("paper")
    closed.sees("Round 2")
    other = browse(beside=closed)
    closed.page.close(run_before_unload=True)
    eventually(lambda: other.page.goto(link) and other.page.evaluate("localStorage.length"))
    other.page.reload()
    other.choose("Return to the game")
    other.sees("Round 2")


def test_a_wrong_link_and_a_forgotten_token_are_explained_or_mended(serve, browse, tmp_path):
    server = serve(study_file(tmp_path, **AGAINST_A_BOT))
    browse(f"{server.url}/join/other").sees("no such study")
    tab = browse(f"{server.url}/join/study").join()
    tab.sees("Round 1")
    server.kill()
    tab.choose("paper")
    for file in server.data.glob("record.*"):
        file.unlink()
    server.start()
    tab.sees("Before you start")
    tab.join().choose("scissors")
    tab.sees("Youscissors", ".last")


def test_a_choice_that_missed_the_last_round_is_owned_up_to(serve, browse, tmp_path):
    server = serve(study_file(tmp_path, blocks="[{game: rps, timer: {seconds: 3}}]", **AGAINST_A_BOT))
    tab = browse()

    def lose_every_act(route):
        upstream = route.connect_to_server()
        route.on_message(lambda frame: None if '"act"' in frame else upstream.send(frame))

    tab.page.route_web_socket("**/ws", lose_every_act)
    tab.page.goto(f"{server.url}/join/study")
    tab.join().choose("paper")
    tab.sees("Thank you")
    tab.sees("Your choice came too late")


def test_a_choice_that_counted_is_not_called_late_after_its_ack_was_lost(serve, browse, tmp_path):
    blocks = "[{game: rps}, {game: rps, timer: {seconds: 0.05}}]"
    server, tab = serve(study_file(tmp_path, blocks=blocks, **AGAINST_A_BOT)), browse()

    def lose_all_between_the_act_and_the_end(route):
        upstream, acts = route.connect_to_server(), []
        route.on_message(lambda frame: (acts.append('"act"' in frame), upstream.send(frame)))
        upstream.on_message(
            lambda frame: (
                None
                if any(acts) and frame.startswith(('{"type":"ack', '{"type":"state'))
                else route.send(frame)
            )
        )

    tab.page.route_web_socket("**/ws", lose_all_between_the_act_and_the_end)
    tab.page.goto(f"{server.url}/join/study")
    tab.join().choose("paper")
    tab.sees("Thank you")
    assert pick(export(server.data)["decisions"], "source", seat="a") == ["chosen", "last"]
    expect(tab.page.get_by_text("came too late")).to_have_count(0)

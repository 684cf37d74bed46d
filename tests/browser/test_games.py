import json
import re

import pytest
from playwright.sync_api import expect

from framasi_games.bundled import IN_PYTHON
from support import export, game_study, pick, shared, study_file
from support.tab import LAPTOP, PHONE


def test_two_browsers_play_kuhn_poker_and_neither_is_sent_the_others_places(serve, browse, tmp_path):
    server = serve(game_study(tmp_path, shared("games/kuhn_poker.yaml")))
    alice, bob, frames = browse(), browse(device=PHONE), {}
    for tab in (alice, bob):
        heard = frames[tab] = []
        tab.page.on(
            "websocket",
            lambda socket, heard=heard: socket.on("framereceived", lambda frame: heard.append(frame)),
        )
        tab.page.goto(f"{server.url}/join/study")
        tab.join().sees("Waiting for other players" if tab is alice else "Your seat: bob")
    alice.sees("Dealt2", ".tokens")
    expect(alice.page.locator("[data-place=Dealt] text").first).to_have_text("2")
    cards = [
        "JQK".index(re.search(r"(?:Alice|Bob)([JQK])", tab.page.locator(".tokens").inner_text())[1])
        for tab in (alice, bob)
    ]
    assert alice.accessibility_findings() == bob.accessibility_findings() == []
    alice.choose("bet")
    bob.sees("AliceBet", ".tokens")
    bob.option("call").tap()
    alice.sees("+2 points" if cards[0] > cards[1] else "\N{MINUS SIGN}2 points")
    assert not re.search("Bob[JQK]|Deck", "".join(frames[alice]))
    assert not re.search("Alice[JQK]|Deck", "".join(frames[bob]))
    assert pick(export(server.data)["decisions"], "question", "action") == [
        ("alice_opens", "bet"),
        ("bob_answers", "call"),
    ]


def test_the_papers_figure_3_runs_on_the_clock_while_one_browser_does_nothing(serve, browse, tmp_path):
    server = serve(game_study(tmp_path, shared("games/matching_pennies.yaml")))
    alice = browse(f"{server.url}/join/study").join()
    alice.sees("Waiting for other players")
    bob = browse(f"{server.url}/join/study", PHONE).join()
    alice.choose("tails")
    expect(alice.option("tails")).to_have_attribute("aria-pressed", "true")
    bob.sees("1 point", ".purse")
    alice.page.get_by_text("Mix at random").click()
    alice.page.get_by_label("% heads").fill("30")
    alice.page.get_by_label("% tails").fill("70")
    alice.page.keyboard.press("Enter")
    expect(alice.option("tails")).to_contain_text("70%")
    bob.sees("Thank you")
    rows = export(server.data)["decisions"]
    assert [json.loads(each) for each in pick(rows, "intended", seat="alice")] == [
        {"heads": 0, "tails": 1},
        {"heads": 0.3, "tails": 0.7},
    ]
    assert pick(rows, "action", "source", seat="bob") == [("heads", "default")] * 2


def test_a_markets_book_is_live_and_typing_survives_it(serve, browse, tmp_path):
    server = serve(game_study(tmp_path, "{use: double_auction, seats: 2}"))
    buyer = browse(f"{server.url}/join/study").join()
    buyer.sees("Waiting for other players")
    seller = browse(f"{server.url}/join/study").join()
    buyer.page.get_by_role("spinbutton").fill("55")
    seller.page.get_by_role("spinbutton").fill("50")
    seller.choose("Send")
    expect(buyer.page.locator(".facts td")).to_have_text(["\N{EN DASH}", "50"])
    buyer.page.keyboard.press("Enter")
    for tab in (buyer, seller):
        tab.sees("traded at50")
        tab.sees("+10 points")


@pytest.mark.parametrize("device", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_every_classic_can_be_played_on_the_page(serve, browse, tmp_path, device):
    files = []
    for name, classic in IN_PYTHON.items():
        others = (classic.function.seats or "abcd"[: classic.seats])[1:]
        game = f"{{use: {name}{', with: {seconds: 3}' if name == 'double_auction' else ''}}}"
        bots = json.dumps(dict.fromkeys(others, "constant"))
        files.append(study_file(tmp_path, name, games=f"{{g: {game}}}", blocks="[{game: g}]", bots=bots))
    server, tab = serve(*files), browse(device=device)
    page = tab.page
    for name, classic in IN_PYTHON.items():
        page.goto(f"{server.url}/join/{name}")
        tab.join().sees(classic.title, ".sheet")
        assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")
        for _ in range(2 if name.endswith("punishment") else 1):
            before = page.locator(".asking").inner_text()
            for field in page.get_by_role("spinbutton").all():
                field.fill("1")
            for options in page.locator(".options").all():
                options.locator(".option").first.click()
            if "Send" in before:
                tab.choose("Send")
            if "put in" in before:
                expect(page.locator("main")).not_to_contain_text("How much do you put in")
        tab.sees("Thank you")
    assert set(pick(export(server.data)["decisions"], "source", agent="human")) == {"chosen"}

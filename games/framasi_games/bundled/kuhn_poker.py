"""Kuhn's poker of three cards. It is worth -1/18 to the first seat."""

from fractions import Fraction
from typing import Any

from framasi_games.toolkit import Choice, Table, game

CARDS = ["J", "Q", "K"]
OPENING = Choice(["check", "bet"], name="opening")
ANSWER = Choice(["fold", "call"], name="answer")


@game(
    seats=["first", "second"],
    rules="""Each seat stakes 1 point and gets one of three cards: J, Q or K, which is highest.
    You may **check**, or **bet** 1 more. Facing a bet, you **fold** and lose your stake, or **call**.
    If no one folds, the higher card wins.""",
)
def kuhn_poker(table: Table) -> Any:
    cards: dict[str, str] = {}
    for seat in table.seats:
        deck = [card for card in CARDS if card not in cards.values()]
        cards[seat] = table.draw(dict.fromkeys(deck, Fraction(1, len(deck))))
        table.show(seat, your_card=cards[seat])
    stake = 1
    for seat, other in (table.seats, table.seats[::-1]):
        if (yield table.ask(seat, OPENING, public=True)) == "bet":
            if (yield table.ask(other, ANSWER, public=True)) == "fold":
                return table.pay({seat: 1, other: -1})
            stake = 2
            break
    loser, winner = sorted(table.seats, key=lambda seat: CARDS.index(cards[seat]))
    table.show(winner, their_card=cards[loser])
    table.show(loser, their_card=cards[winner])
    return table.pay({winner: stake, loser: -stake})

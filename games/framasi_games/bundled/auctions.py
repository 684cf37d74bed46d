"""Sealed-bid auctions with private values."""

from fractions import Fraction
from typing import Any

from framasi_games.toolkit import Number, Table, game

# A draw lists every value.
MOST_TOP = 10_000

_RULES = """One item is for sale. Its value to each bidder is drawn from 0 to {top}, and is private.
The highest bid wins, and a tie is settled by lot. The winner gets its value, less """


@game(rules=_RULES + "**its own bid**.")
def first_price_auction(table: Table, top: int = 5) -> Any:
    yield from _auction(table, top, paying_rank=0)


@game(rules=_RULES + "**the second-highest bid**.")
def second_price_auction(table: Table, top: int = 5) -> Any:
    yield from _auction(table, top, paying_rank=1)


def _auction(table: Table, top: int, paying_rank: int) -> Any:
    if top > MOST_TOP:
        raise ValueError(f"`top` must be at most {MOST_TOP:,}")
    values = {seat: table.draw(dict.fromkeys(range(top + 1), Fraction(1, top + 1))) for seat in table.seats}
    for seat, value in values.items():
        table.show(seat, your_value=value)
    bids = yield table.ask_all(Number(0, top, name="bid", text="What do you bid?"))
    ranked = [*sorted(bids.values(), reverse=True), 0]
    highest = [seat for seat, bid in bids.items() if bid == ranked[0]]
    winner = table.draw(dict.fromkeys(highest, Fraction(1, len(highest))))
    table.show_all(winner=winner, price=ranked[paying_rank])
    table.pay({winner: values[winner] - ranked[paying_rank]})

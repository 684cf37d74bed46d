"""The price list of Holt and Laury (2002), which measures aversion to risk."""

from fractions import Fraction
from typing import Any

from framasi_games.toolkit import Choice, Form, Table, game

PRIZES = {"A": (200, 160), "B": (385, 10)}
ROWS = range(1, 11)


def _row(tenths: int) -> Choice:
    odds = f"{10 * tenths}% for {{}}, else {{}}"
    return Choice(
        {name: f"{name}: {odds.format(*prizes)}" for name, prizes in PRIZES.items()}, text=f"Row {tenths}"
    )


PRICE_LIST = Form(
    {f"row{row}": _row(row) for row in ROWS}, name="lotteries", text="Pick one lottery in each row."
)


@game(
    seats=1, rules="One row is drawn at random. You then play the lottery that you picked in it, for points."
)
def holt_laury(table: Table) -> Any:
    picked = yield table.ask("a", PRICE_LIST)
    table.record(safe_choices=list(picked.values()).count("A"))
    row = table.draw(dict.fromkeys(ROWS, Fraction(1, 10)))
    high, low = PRIZES[picked[f"row{row}"]]
    table.show("a", drawn_row=row, lottery=picked[f"row{row}"])
    table.pay(a=table.draw({high: Fraction(row, 10), low: 1 - Fraction(row, 10)}))

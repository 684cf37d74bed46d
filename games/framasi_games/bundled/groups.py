"""Games for any number of seats that choose a number at once."""

from fractions import Fraction
from typing import Any

from framasi_games.toolkit import Form, Number, Table, game

# Each seat gets a form with a field for every other.
MOST_PUNISHERS = 100

_PROJECT = """Everyone has {endowment} points, and may put some into a project. For each point in the project,
**everyone** gets {share} points. You keep what you do not put in."""


@game(rules=_PROJECT)
def public_goods(table: Table, endowment: int = 20, share: float = 0.4) -> Any:
    given = yield table.ask_all(
        Number(0, endowment, name="contribution", text="How much do you put in?"), public=True
    )
    total = sum(given.values())
    table.show_all(project=total)
    table.pay({seat: endowment - own + Fraction(str(share)) * total for seat, own in given.items()})


@game(
    rules=_PROJECT
    + "\n\nThen you may reduce the others' points. Each point that you spend takes {effect} from them."
)
def public_goods_with_punishment(
    table: Table, endowment: int = 20, share: float = 0.4, most: int = 5, effect: int = 3
) -> Any:
    if len(table.seats) > MOST_PUNISHERS:
        raise ValueError(f"at most {MOST_PUNISHERS} seats can play")
    yield from public_goods(table, endowment, share)
    fields = {seat: Number(0, most, text=f"Spend on seat {seat}") for seat in table.seats}
    forms = {
        seat: Form({s: f for s, f in fields.items() if s != seat}, name="punishment") for seat in table.seats
    }
    spent = yield table.ask_all(forms)
    for seat in table.seats:
        lost = effect * sum(points.get(seat, 0) for points in spent.values())
        table.show(seat, reduced_by=lost)
        table.pay({seat: -lost - sum(spent[seat].values())})


@game(
    rules="""Everyone picks a number from 0 to {top}. The target is {factor} of their mean.
    Whoever is closest gets {prize} points; a tie shares them."""
)
def beauty_contest(table: Table, top: int = 100, factor: str | float = "2/3", prize: int = 10) -> Any:
    guesses = yield table.ask_all(Number(0, top, name="guess", text="What is your number?"))
    target = Fraction(str(factor)) * sum(guesses.values()) / len(guesses)
    closest = min(abs(guess - target) for guess in guesses.values())
    winners = [seat for seat, guess in guesses.items() if abs(guess - target) == closest]
    table.show_all(target=round(target, 2), winning_numbers=sorted({guesses[seat] for seat in winners}))
    table.pay(dict.fromkeys(winners, Fraction(prize, len(winners))))


@game(
    rules="""Everyone picks a level of cooperation from 0 to 1. With each of the others, you get 1, less your
    own level, plus {benefit} times theirs."""
)
def graded_dilemma(table: Table, levels: int = 5, benefit: int = 4) -> Any:
    step: Any = Fraction(1, levels - 1)
    chosen = yield table.ask_all(
        Number(0, 1, step, snap=True, name="level", text="What is your level?", default=1), public=True
    )
    exactly = {seat: round(level * (levels - 1)) * step for seat, level in chosen.items()}
    total, others = sum(exactly.values()), len(exactly) - 1
    table.pay({seat: others * (1 - own) + benefit * (total - own) for seat, own in exactly.items()})


@game(
    rules="""Each firm chooses how many units to make, at {cost} points each.
    All units sell at one price: {demand} less the total of all firms, and never below 0."""
)
def cournot(table: Table, demand: int = 14, cost: int = 2) -> Any:
    made = yield table.ask_all(
        Number(0, demand - cost, name="quantity", text="How many do you make?"), public=True
    )
    price = max(0, demand - sum(made.values()))
    table.show_all(price=price)
    table.pay({seat: (price - cost) * quantity for seat, quantity in made.items()})

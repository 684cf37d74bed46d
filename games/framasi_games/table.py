"""The table: all that a game can do."""

import math
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias, TypeVar

from framasi_games.errors import brief, suggest
from framasi_games.questions import Question
from framasi_games.rounds import Round, Value
from framasi_games.values import Points, exact, plain

Outcome = TypeVar("Outcome")


@dataclass(slots=True)
class Ask:
    """What a game waits for. It answers with one action, all actions, or the first act."""

    questions: Mapping[str, Question]
    wants: str  # "one", "all" or "any"
    public: bool = False
    seconds: float | None = None
    # In a net, an answer sets what stands, and it is the firings that are the decisions.
    standing: bool = False


Draw: TypeAlias = Callable[[Mapping[Any, Points]], Any]


class Table:
    """Handed to a game. Hidden is the default: a seat learns only what the game shows it."""

    def __init__(
        self,
        seats: Sequence[str],
        rng: random.Random,
        thread: int,
        carry: Sequence[dict[str, Any]],
        draw: Draw | None = None,
    ) -> None:
        self.seats = list(seats)
        self.rng = rng
        self.thread = thread
        self.memory: dict[Any, Any] = {}
        self.carry = dict(zip(seats, carry, strict=True))
        self._draw = draw
        self._round = Round(0, 0, seats)
        self._unyielded: Ask | None = None

    @property
    def round(self) -> int:
        """The round within the block, from 1."""
        return self._round.number

    def ask(self, seat: str, question: Question, public: bool = False) -> Ask:
        """Yield this to ask one seat. It gives the action."""
        return self._ask({seat: question}, "one", public)

    def ask_all(self, question: Question | Mapping[str, Question], public: bool = False) -> Ask:
        """Yield this to ask every seat at once, or those of a dict. It gives the actions by seat."""
        return self._ask(question, "all", public)

    def ask_any(self, questions: Question | Mapping[str, Question], seconds: float | None = None) -> Ask:
        """Yield this for the first act. It gives `(seat, action)`, or None when the seconds run out.

        The seconds keep running while the game asks again with the same number, so that acts do not
        put off a market's close.
        """
        if seconds is not None and exact(seconds) <= 0:
            raise ValueError("seconds must be above 0")
        return self._ask(questions, "any", seconds=seconds)

    def show(self, seat: str, /, **values: object) -> None:
        """Tell one seat something, for the rest of the round."""
        self._check_seat(seat)
        for name, value in values.items():
            self._round.shown[seat][name] = self._keep(seat, name, value)

    def show_all(self, /, **values: object) -> None:
        """Tell every seat the same."""
        for seat in self._round.seats:
            self.show(seat, **values)

    def record(self, /, **values: object) -> None:
        """Put values into the export, and show them to no one."""
        for name, value in values.items():
            self._keep(None, name, value)

    def pay(self, points: Mapping[str, Any] | None = None, /, **more: Any) -> None:
        """Add points to the seats' balances."""
        payoffs, payments = self._round.payoffs, []
        for seat, amount in (*(points or {}).items(), *more.items()):
            payments.append((seat, exact(amount)))
            self._check_seat(seat)
        for seat, amount in payments:
            payoffs[seat] += amount

    def draw(self, chances: Mapping[Outcome, Any]) -> Outcome:
        """Draw one outcome, given a probability for each."""
        exactly = {outcome: exact(chance) for outcome, chance in chances.items()}
        weights = [float(chance) for chance in exactly.values()]
        if not weights or min(weights) < 0 or not math.isclose(sum(weights), 1, abs_tol=1e-6):
            raise ValueError(f"probabilities must not be negative, and must add up to 1: {brief(chances)}")
        drawn: Outcome = self._draw(exactly) if self._draw else self.rng.choices(list(chances), weights)[0]
        return drawn

    def _ask(
        self,
        questions: Question | Mapping[str, Question],
        wants: str,
        public: bool = False,
        seconds: float | None = None,
        standing: bool = False,
    ) -> Ask:
        self._check_yielded()
        by_seat = questions if isinstance(questions, Mapping) else dict.fromkeys(self._round.seats, questions)
        for seat, question in by_seat.items():
            self._check_seat(seat)
            if not isinstance(question, Question):
                raise TypeError(f"{brief(question)} is not a Choice, Number, Text, Mix or Form")
        if not by_seat and seconds is None:
            raise ValueError("no seat is asked")
        in_seat_order = {seat: by_seat[seat] for seat in self._round.seats if seat in by_seat}
        self._unyielded = Ask(in_seat_order, wants, public, seconds, standing)
        return self._unyielded

    def _check_yielded(self) -> None:
        if self._unyielded is not None:
            raise TypeError("a question was never put: write `yield table.ask(...)`")

    def _check_seat(self, seat: str) -> None:
        if seat not in self._round.payoffs:
            raise ValueError(f"there is no seat {brief(seat)}. {suggest(seat, self._round.seats)}")

    def _keep(self, seat: str | None, name: str, value: object) -> Any:
        try:
            copy = plain(value)
        except ValueError as error:
            raise ValueError(f"`{name}` cannot be shown or recorded: {error}") from None
        self._round.values.append(Value(seat, name, copy))
        return copy

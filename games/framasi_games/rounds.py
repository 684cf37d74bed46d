"""What happened in one round, and how much of it each seat saw."""

from collections.abc import Sequence
from typing import NamedTuple

from framasi_games.values import Json, Points


class Move(NamedTuple):
    """One seat's answer to one question."""

    seat: str
    question: str
    source: str
    intended: Json
    action: Json
    # What the other seats saw (None if the action was private), and what this seat saw.
    observed: Json
    own_sight: Json


class Firing(NamedTuple):
    """An owned set of a net fired. `stood` is what stood in, unless the owner has just chosen."""

    seat: str
    question: str
    # None if an earlier set took the tokens that the owner was asked about.
    action: str | None
    intended: dict[str, Json]
    stood: str | None


class Value(NamedTuple):
    """Something that a game showed to a seat, or (with no seat) only recorded."""

    seat: str | None
    name: str
    value: Json


class Round:
    """One play of a game. It fills as the game runs."""

    __slots__ = (
        "block",
        "ends_block",
        "firings",
        "moves",
        "number",
        "payoffs",
        "seats",
        "seen",
        "shown",
        "values",
    )

    def __init__(self, block: int, number: int, seats: Sequence[str]) -> None:
        self.block = block
        self.number = number
        self.seats = seats
        self.ends_block = False
        self.moves: list[Move] = []
        self.seen: dict[str, list[dict[str, Json]]] = {seat: [] for seat in seats}
        self.payoffs: dict[str, Points] = dict.fromkeys(seats, 0)
        self.shown: dict[str, dict[str, Json]] = {seat: {} for seat in seats}
        self.firings: list[Firing] = []
        self.values: list[Value] = []

    def add(self, move: Move) -> None:
        """Let the mover see its move, and the other seats too if it is public."""
        self.moves.append(move)
        mover, question, source, intended, action, observed, own_sight = move
        public = {"seat": mover, "question": question, "action": observed}
        own = {"seat": mover, "question": question, "action": own_sight, "counted": action, "source": source}
        if intended != action:
            own["intended"] = intended
        for seat, seen in self.seen.items():
            if seat == mover:
                seen.append(own)
            elif observed is not None:
                seen.append(public)

"""A study, ready to be served."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from framasi_agents.player import PACE_SECONDS, Player
from framasi_agents.strategies.naming import NamedStrategy
from framasi_games.blocks import Block
from framasi_server.studies.payment import Payment
from framasi_server.studies.timer import Timer


@dataclass(frozen=True)
class Overrides:
    """What a command changes in a study.

    `hurry` lets bots play without waiting for anything. `opponent` makes a study of its own, `NAME_bot`,
    whose last seat is this house bot's.
    """

    seconds: float | None = None
    seed: int | None = None
    hurry: bool = False
    opponent: str | None = None


@dataclass(frozen=True)
class HouseBot:
    name: str
    # None in a study that was read from a record: there the bot's acts are recorded inputs.
    strategy: NamedStrategy | None
    think_ms: tuple[int, int]
    disclose: bool


@dataclass(frozen=True)
class Study:
    """Seats are counted by position, since each block's game may name them differently."""

    name: str
    title: str
    blocks: tuple[Block, ...]
    timers: tuple[Timer, ...]
    threads: int
    admit: frozenset[str]
    bots: Mapping[int, HouseBot]
    dropout_ms: int
    dropout_then: str
    payment: Payment
    seed: int | None
    # What the record keeps, so that the study can be read again without its files.
    file: str
    texts: Mapping[str, str]
    overrides: Overrides
    # The same for two studies exactly if a world of one can be resumed under the other.
    version: str

    @property
    def seats(self) -> tuple[str, ...]:
        return self.blocks[0].game.seats

    @cached_property
    def open_positions(self) -> tuple[int, ...]:
        return tuple(position for position in range(len(self.seats)) if position not in self.bots)

    def player(self, strategy: NamedStrategy, seed: str) -> Player:
        """Make a bot that runs beside the study, and so can solve any of its games."""
        games = {block.name: block.game for block in self.blocks}
        return Player(strategy, seed, games, PACE_SECONDS / self.timers[0].haste)

    @cached_property
    def terms(self) -> dict[str, Any]:
        """What a participant is told before the start."""
        return {
            "title": self.title,
            "threads": self.threads,
            "seats": list(self.seats),
            "bots": [self.seats[position] for position, bot in sorted(self.bots.items()) if bot.disclose],
            "timer": self.timers[0].describe(),
            "blocks": [_block_terms(*pair) for pair in zip(self.blocks, self.timers, strict=True)],
            "payment": self.payment.model_dump(mode="json"),
        }


def _block_terms(block: Block, timer: Timer) -> dict[str, Any]:
    noise = block.noise
    paced = timer.close == "deadline" and not block.continuation and "actions" in block.game.rules
    return {
        "kind": block.game.rules["kind"],
        "rounds": block.rounds,
        "seconds": block.rounds * ((timer.turn_ms or 0) + timer.pause_ms) / 1000 if paced else None,
        "continuation": block.continuation,
        "noise": noise and {"act": noise.act, "observe": noise.observe, "private": noise.private},
        "feedback": block.feedback,
        "timer": timer.describe(),
    }

"""Events, and what the logic needs to read back from the record."""

from collections.abc import Iterator
from typing import Any, NamedTuple, Protocol

# What happens to a world. All its other events follow from these, which is what replay checks.
INPUTS = frozenset(
    {"acted", "timer", "connected", "disconnected", "left", "interrupted", "stalled", "bot_failed"}
)
# The rare events from which studies and participants are restored.
MILESTONES = frozenset({"served", "joined", "contracted", "settled", "done"})


class Event(NamedTuple):
    at: int
    type: str
    world: str | None
    participant: str | None
    data: dict[str, Any]
    # Both are stored apart from the event: the one can be erased, the other never leaves the server.
    personal: dict[str, Any] | None = None
    token_hash: str | None = None
    seq: int = 0


class Archive(Protocol):
    """The committed record."""

    def last_numbers(self) -> tuple[int, int]:
        """Give the numbers in the newest ids of a participant and a world."""

    def worlds_started(self) -> dict[str, int]:
        """Count the worlds of each study."""

    def unfinished_worlds(self) -> list[str]: ...

    def world_events(self, world: str) -> Iterator[Event]:
        """Give a world's events, from `world_started` on."""

    def milestones(self, kind: str) -> Iterator[Event]: ...

    def participant_events(self, participant: str) -> list[Event]:
        """Give a participant's milestones."""

    def holder_of(self, token_hash: str) -> str | None: ...

    def labels(self) -> Iterator[tuple[str, str]]:
        """Give each label as (study, label)."""

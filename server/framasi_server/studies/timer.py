"""The timer of a study or a block."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from framasi_games.files.keys import Keys, Real

MAX_SECONDS = 30 * 24 * 3600
# A rehearsal waits for no deadline, but a market or a ticking net needs time in which to act.
REHEARSAL_HASTE = 20

Seconds = Annotated[Real, Field(ge=0, le=MAX_SECONDS)]


class TimerKeys(Keys):
    seconds: Annotated[Real, Field(ge=0.001, le=MAX_SECONDS)] | None = None
    close: Literal["all", "deadline"] = "all"
    on_timeout: Literal["last", "default", "random", "forfeit"] = "last"
    pause: Seconds = 0


@dataclass(frozen=True)
class Timer:
    turn_ms: int | None
    close: str
    on_timeout: str
    pause_ms: int
    # How many times faster a game's own clock runs.
    haste: int = 1

    @classmethod
    def of(cls, keys: TimerKeys) -> "Timer":
        turn_ms = None if keys.seconds is None else to_ms(keys.seconds)
        return cls(turn_ms, keys.close, keys.on_timeout, to_ms(keys.pause))

    def bell_ms(self, seconds: float | None) -> int | None:
        return max(1, to_ms(seconds / self.haste)) if seconds else None

    def describe(self) -> dict[str, Any]:
        """Give the timer in the words of a study file."""
        seconds = None if self.turn_ms is None else self.turn_ms / 1000
        return {
            "seconds": seconds,
            "close": self.close,
            "on_timeout": self.on_timeout,
            "pause": self.pause_ms / 1000,
        }


def to_ms(seconds: float) -> int:
    return round(seconds * 1000)

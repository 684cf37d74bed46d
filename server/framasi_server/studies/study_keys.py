"""The keys of a study file."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from framasi_games.files.block_keys import BlockKeys
from framasi_games.files.keys import Keys, Name, as_list
from framasi_server.studies.payment import Payment
from framasi_server.studies.timer import Seconds, TimerKeys


def _range(bounds: list[float]) -> list[float]:
    if not 1 <= len(bounds) <= 2 or bounds[0] > bounds[-1]:
        raise ValueError("must be seconds, or the least and the most seconds, such as [0.5, 2]")
    return [bounds[0], bounds[-1]]


class TimedBlockKeys(BlockKeys):
    timer: TimerKeys | None = None


class BotKeys(Keys):
    strategy: Name
    think: Annotated[list[Seconds], BeforeValidator(as_list), AfterValidator(_range)] = Field(default=[0, 0])
    disclose: bool = True


class DropoutKeys(Keys):
    after: Seconds = 60
    then: Literal["continue", "end"] = "continue"


_Bot = Annotated[BotKeys, BeforeValidator(lambda bot: {"strategy": bot} if isinstance(bot, str) else bot)]


class StudyKeys(Keys):
    name: Name | None = None
    title: Name | None = None
    games: dict[Name, Any] = Field({})
    blocks: Annotated[list[TimedBlockKeys], Field(min_length=1, max_length=1000)]
    threads: Annotated[int, Field(ge=1, le=10_000)] = 1
    matching: Literal["arrival"] = "arrival"
    seating: Literal["choose"] = "choose"
    admit: Annotated[list[Literal["human", "bot"]], BeforeValidator(as_list), Field(min_length=1)] = Field(
        ["human", "bot"]
    )
    bots: dict[Name, _Bot] = Field({})
    timer: TimerKeys = Field(default_factory=TimerKeys)
    dropout: DropoutKeys = Field(default_factory=DropoutKeys)
    payment: Payment = Field(default_factory=Payment)
    seed: Annotated[int, Field(ge=-(2**53), le=2**53)] | None = None

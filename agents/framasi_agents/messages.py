"""The messages of protocol 1, as typed maps. `docs/protocol.md` gives their meaning."""

from typing import Annotated, Any, Literal, NotRequired, TypeAlias

from pydantic import Field
from typing_extensions import TypedDict

from framasi_games.errors import Failure

PROTOCOL = 1

Word = Annotated[str, Field(max_length=200)]


class Refusal(Failure):
    """An `error` from the server. `code` is for programs and the message for people."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code


class Hello(TypedDict):
    type: Literal["hello"]
    protocol: int
    kind: Literal["human", "bot", "recorder", "monitor", "periphery"]
    label: NotRequired[Word | None]
    strategy: NotRequired[Word | None]
    token: NotRequired[Word | None]


class Discover(TypedDict):
    type: Literal["discover"]
    study: NotRequired[Word | None]


class Contract(TypedDict):
    type: Literal["contract"]
    study: Word
    world: NotRequired[Word | None]
    seat: NotRequired[Word | None]
    device: NotRequired[Word | None]


class Act(TypedDict):
    type: Literal["act"]
    world: Word
    turn: int
    action: Any
    device: NotRequired[Word | None]
    client_ms: NotRequired[Annotated[float, Field(ge=0, le=1e12)] | None]


class Leave(TypedDict):
    type: Literal["leave"]
    world: Word


class Ping(TypedDict):
    type: Literal["ping"]


class Subscribe(TypedDict):
    type: Literal["subscribe"]
    after: NotRequired[Annotated[int, Field(ge=0)] | None]


Request: TypeAlias = Hello | Discover | Contract | Act | Leave | Ping | Subscribe


class OpenWorld(TypedDict):
    world: str | None
    study: str
    title: str
    open_seats: list[str]


class Contracted(TypedDict):
    type: Literal["contracted"]
    world: str
    study: str
    thread: int
    seat: str
    seats: list[str]
    terms: dict[str, Any]
    money_before: str | None


class PastRound(TypedDict):
    """A round as one seat observed it."""

    block: int
    round: int
    seat: str
    actions: dict[str, Any]
    moves: list[dict[str, Any]]
    moves_before: int
    payoff: float | None
    result: Literal["win", "draw", "loss"] | None
    shown: dict[str, Any]
    block_payoff: NotRequired[float]


class State(TypedDict):
    type: Literal["state"]
    world: str
    seat: str
    thread: int
    block: int
    game: str
    round: int
    rounds: int | None
    turn: int
    question: dict[str, Any] | None
    choice: Any
    fallback: dict[str, Any] | None
    remaining_ms: int | None
    next_round_ms: int | None
    held: bool
    continuous: bool
    payoff: float | None
    shown: dict[str, Any]
    moves: list[dict[str, Any]]
    moves_before: int
    last: PastRound | None
    balance: float | None
    money: str | None
    rules: NotRequired[dict[str, Any]]
    seats: NotRequired[list[str]]
    bots: NotRequired[list[str]]
    history: NotRequired[list[PastRound]]


class Ended(TypedDict):
    type: Literal["ended"]
    world: str
    reason: Literal["finished", "forfeit", "dropout", "abandoned", "stopped", "error"]
    last: PastRound | None
    balance: float
    result: Literal["win", "draw", "loss"] | None
    money: str | None
    threads_left: int


class Done(TypedDict):
    type: Literal["done"]
    status: Literal["finished", "released", "dropped"]
    money: str
    currency: str | None
    parts: dict[str, str]
    completion_url: str | None


News: TypeAlias = State | Ended | Done

"""The messages of protocol 1, as typed maps. `docs/protocol.md` gives their meaning."""

from typing import Annotated, Any, Literal, NotRequired, TypeAlias

from pydantic import Field
from typing_extensions import TypedDict

from framasi_games.errors import Failure

PROTOCOL = 1

Word = Annotated[str, Field(max_length=200)]


class Refusal(Failure):
    """An `error` from the server. `code` is for programs and the message for people.

    Where one code has several causes that a page explains in its own words, `reason` tells them apart.
    """

    def __init__(self, code: str, message: str, reason: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.reason = reason


class Hello(TypedDict):
    type: Literal["hello"]
    protocol: int
    kind: Literal["human", "bot", "recorder", "monitor", "periphery"]
    label: NotRequired[Word | None]
    strategy: NotRequired[Word | None]
    token: NotRequired[Word | None]
    code: NotRequired[Word | None]
    device: NotRequired[Word | None]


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
    world: NotRequired[Word | None]


class Proceed(TypedDict):
    type: Literal["proceed"]
    study: Word


class Answer(TypedDict):
    type: Literal["answer"]
    page: Word
    attempt: NotRequired[int | None]
    answers: NotRequired[dict[str, Any] | None]


class Say(TypedDict):
    type: Literal["chat"]
    world: Word
    text: Annotated[str, Field(max_length=500)]
    id: NotRequired[Word | None]


class Pair(TypedDict):
    type: Literal["pair"]


class Sense(TypedDict):
    type: Literal["sense"]
    working: bool
    gesture: NotRequired[Word | None]
    device: NotRequired[Word | None]
    by_choice: NotRequired[bool | None]


class Watch(TypedDict):
    type: Literal["watch"]
    study: NotRequired[Word | None]
    search: NotRequired[Word | None]


class Control(TypedDict):
    type: Literal["control"]
    command: Literal[
        "open",
        "close",
        "start",
        "release",
        "pause",
        "resume",
        "end",
        "replace",
        "rejoin",
        "message",
        "forget",
    ]
    study: NotRequired[Word | None]
    treatment: NotRequired[Word | None]
    part: NotRequired[int | None]
    world: NotRequired[Word | None]
    participant: NotRequired[Word | None]
    strategy: NotRequired[Word | None]
    text: NotRequired[Annotated[str, Field(max_length=2000)] | None]


class Ping(TypedDict):
    type: Literal["ping"]


class Subscribe(TypedDict):
    type: Literal["subscribe"]
    after: NotRequired[Annotated[int, Field(ge=0)] | None]


Request: TypeAlias = (
    Hello
    | Discover
    | Contract
    | Act
    | Leave
    | Proceed
    | Answer
    | Say
    | Pair
    | Sense
    | Ping
    | Subscribe
    | Watch
    | Control
)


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
    remaining_ms: int | None
    paused: bool
    instructions: list[dict[str, Any]]


class Waiting(TypedDict):
    type: Literal["waiting"]
    study: str
    thread: int
    terms: dict[str, Any]
    remaining_ms: int | None
    missing: int | None
    paused: bool
    in_cohort: bool
    sitting_out: bool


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
    paused: bool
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
    thread: int
    reason: Literal["finished", "forfeit", "dropout", "abandoned", "stopped", "error"]
    last: PastRound | None
    last_act: dict[str, Any] | None
    balance: float
    result: Literal["win", "draw", "loss"] | None
    money: str | None
    threads_left: int
    terms: dict[str, Any] | None


class Done(TypedDict):
    type: Literal["done"]
    status: Literal["finished", "released", "dropped"]
    reason: str | None
    money: str
    currency: str | None
    parts: dict[str, str]
    draws: list[dict[str, Any]]
    sat_out: list[int]
    completion_url: str | None


News: TypeAlias = State | Ended | Done

"""What the logic hands to the shell: events to store, and messages to send once they are stored."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from framasi_agents.messages import Refusal
from framasi_server.play.events import Event
from framasi_server.play.participants import Participant, Session


class Delivery(NamedTuple):
    session: Session
    message: Mapping[str, Any]
    at: int
    # Whether it answers a request, which must hear `unavailable` if the commit fails.
    answers: bool


@dataclass
class Outbox:
    events: list[Event] = field(default_factory=list)
    deliveries: list[Delivery] = field(default_factory=list)
    # Keeps participants in memory until the record can bring them back as they now are.
    changed: list[Participant] = field(default_factory=list)

    def __bool__(self) -> bool:
        return bool(self.events or self.deliveries)

    def record(self, participant: Participant, event: Event) -> None:
        """Store one of a participant's milestones, and let it take effect."""
        self.events.append(event)
        self.changed.append(participant)
        participant.apply(event)

    def tell(self, session: Session | None, message: Mapping[str, Any], now: int) -> None:
        if session is not None:
            self.deliveries.append(Delivery(session, message, now, False))

    def answer(self, session: Session, ref: object, message: Mapping[str, Any], now: int) -> None:
        self.deliveries.append(Delivery(session, with_ref(message, ref), now, True))

    def answer_with(self, kind: str, session: Session, ref: object) -> None:
        """Make an answer of the latest message of this kind that the session was told."""
        for index in reversed(range(len(self.deliveries))):
            to, message, at, _ = self.deliveries[index]
            if to is session and message["type"] == kind:
                self.deliveries[index] = Delivery(to, with_ref(message, ref), at, True)
                return

    def take(self) -> "Outbox":
        batch = Outbox(self.events, self.deliveries, self.changed)
        self.events, self.deliveries, self.changed = [], [], []
        return batch


def with_ref(message: Mapping[str, Any], ref: object) -> Mapping[str, Any]:
    return message if ref is None else {**message, "ref": ref}


def error_message(refusal: Refusal) -> dict[str, Any]:
    return {"type": "error", "code": refusal.code, "message": str(refusal)}

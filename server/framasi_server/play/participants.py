"""A participant's way through a study, as it follows from its milestones, and its connection."""

import hashlib
import random
from collections.abc import Iterable
from decimal import Decimal
from typing import Any

from framasi_agents.messages import Done, Ended, Refusal
from framasi_server.play.events import Event
from framasi_server.studies.payment import Payment

MESSAGES_PER_SECOND = 50


def hash_token(token: str) -> str:
    """Tokens are only ever compared through their hashes, so timing tells nothing of them."""
    return hashlib.sha256(token.encode()).hexdigest()


class Session:
    """One connection. The shell's subclasses know how to send to it."""

    def __init__(self) -> None:
        self.participant: Participant | None = None
        self._allowance = float(MESSAGES_PER_SECOND)
        self._counted_at = 0

    def spend(self, now: int) -> None:
        """Count one message against the rate limit. Raises Refusal beyond it."""
        regained = (now - self._counted_at) * MESSAGES_PER_SECOND / 1000
        self._allowance, self._counted_at = min(MESSAGES_PER_SECOND, self._allowance + regained), now
        if self.exhausted:
            raise Refusal("rate_limited", f"More than {MESSAGES_PER_SECOND} messages a second. Slow down.")
        self._allowance -= 1

    @property
    def exhausted(self) -> bool:
        return self._allowance < 1


class Participant:
    def __init__(self, participant: str, events: Iterable[Event] = ()) -> None:
        self.id = participant
        self.agent = "bot"
        self.strategy: str | None = None
        self.study: str | None = None
        # The open contract, and the results of those before it.
        self.contract: Event | None = None
        self.version: str | None = None
        self.settlements: list[Event] = []
        self.outcome: dict[str, Any] | None = None
        # Not from the record: where the participant is now, and a label that is not stored yet.
        self.session: Session | None = None
        self.world: str | None = None
        self.label: str | None = None
        self.house = False
        for event in events:
            self.apply(event)

    def apply(self, event: Event) -> None:
        match event.type:
            case "joined":
                self.agent, self.strategy = event.data["agent"], event.data["strategy"]
            case "contracted":
                self.study, self.contract = event.data["study"], event
                self.version = event.data["version"]
            case "settled":
                self.settlements.append(event)
                self.contract = self.world = None
            case "done":
                self.outcome, self.contract, self.world = event.data, None, None

    @property
    def thread(self) -> int:
        return len(self.settlements) + 1

    @property
    def status(self) -> str:
        """Where the participant stands, unless its world is running."""
        if self.outcome:
            return "done"
        return "waiting" if self.contract else "between" if self.settlements else "new"

    def reckon(self, payment: Payment, seed: object, unsettled: Decimal = Decimal(0)) -> dict[str, Any]:
        """Work out the payment as it stands. `unsettled` is what a running world has earned so far."""
        rng = random.Random(f"{seed}:{self.id}:pay")
        statements = [event.data for event in self.settlements]
        earnings: list[str | Decimal] = [*(statement["money"] for statement in statements), unsettled]
        drawn: dict[str, Any] = {}
        if payment.pay == "random_thread":
            earnings = []
            if self.settlements:
                event = rng.choice(self.settlements)
                earnings, drawn = [event.data["money"]], {"world": event.world}
        elif payment.pay == "random_round":
            earnings = [statement["thread_prize"] for statement in statements]
            if played := [event for event in self.settlements if "candidate" in event.data]:
                event = rng.choices(played, [event.data["candidate"]["of"] for event in played])[0]
                earnings.append(event.data["candidate"]["money"])
                drawn = {"world": event.world, "round": event.data["candidate"]["round"]}
        parts = payment.settle([Decimal(amount) for amount in earnings])
        return {"currency": payment.currency, "money": parts.pop("total"), "parts": parts, "drawn": drawn}

    def ended_message(self, payment: Payment, threads_left: int) -> Ended:
        settled = self.settlements[-1]
        return {
            "type": "ended",
            "world": str(settled.world),
            "reason": settled.data["reason"],
            "last": settled.data["last"],
            "balance": settled.data["balance"],
            "result": settled.data["result"],
            "money": settled.data["money"] if payment.pay == "all" else None,
            "threads_left": threads_left,
        }

    def done_message(self) -> Done:
        assert self.outcome is not None
        return {
            "type": "done",
            "status": self.outcome["status"],
            "money": self.outcome["money"],
            "currency": self.outcome["currency"],
            "parts": self.outcome["parts"],
            "completion_url": None,
        }

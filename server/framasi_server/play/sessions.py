"""A connection, as the logic knows it."""

import hashlib
from typing import TYPE_CHECKING

from framasi_agents.messages import Refusal

if TYPE_CHECKING:
    from framasi_server.play.participants import Participant

MESSAGES_PER_SECOND = 50


def hash_token(token: str) -> str:
    """Tokens are only ever compared through their hashes, so timing tells nothing of them."""
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


class Session:
    """One connection. The shell's subclasses know how to send to it."""

    def __init__(self) -> None:
        self.participant: Participant | None = None
        # A label is not stored before consent, so the connection keeps it through an outage of the record.
        self.label: str | None = None
        # A periphery's participant, its device, and what it was last told.
        self.acts_for: Participant | None = None
        self.device: str | None = None
        self.told: object = None
        # Set by the shell, once the admin token has been shown.
        self.is_monitor = False
        # How many messages were over the rate, since the shell last made it rest for that.
        self.refused = 0
        self._allowance = float(MESSAGES_PER_SECOND)
        self._counted_at = 0

    def spend(self, now: int) -> None:
        """Count one message against the rate limit. Raises Refusal beyond it."""
        regained = (now - self._counted_at) * MESSAGES_PER_SECOND / 1000
        self._allowance, self._counted_at = min(MESSAGES_PER_SECOND, self._allowance + regained), now
        if self._allowance < 1:
            self.refused += 1
            raise Refusal("rate_limited", f"More than {MESSAGES_PER_SECOND} messages a second. Slow down.")
        self._allowance -= 1

"""All that a world waits for: turns' deadlines, pauses, seats that are away, and the hold after a restart."""

from collections.abc import Sequence

from framasi_server.play.seats import Seat, Turn
from framasi_server.studies.timer import Timer

HOLD_MS = 60_000


class Clocks:
    def __init__(self, seats: Sequence[Seat], timer: Timer, dropout_ms: int) -> None:
        self.timer = timer
        self._seats = seats
        self._dropout_ms = dropout_ms
        self.next_round_at: int | None = None
        # The seconds of an `ask_any`, which run on from one such question to the next.
        self.bell_at: int | None = None
        self.bell_ms: int | None = None
        self.held_until: int | None = None
        # While the experimenter pauses play, it stays this time for every clock.
        self.paused_at: int | None = None

    @property
    def held(self) -> bool:
        return self.held_until is not None

    def wake_at(self) -> int | None:
        """Give the time of the next thing that is due."""
        if self.paused_at is not None:
            return None
        if self.held_until is not None:
            return self.held_until
        due = self.next_round_at
        if self.bell_at is not None and (due is None or self.bell_at < due):
            due = self.bell_at
        for seat in self._seats:
            for time in (seat.drops_at, seat.turn.deadline if seat.turn else None):
                if time is not None and (due is None or time < due):
                    due = time
        return due

    def set_bell(self, span_ms: int | None, now: int) -> None:
        if span_ms != self.bell_ms:
            self.bell_ms, self.bell_at = span_ms, None if span_ms is None else now + span_ms

    def deadline_from(self, start: int) -> int | None:
        return None if self.bell_ms or self.timer.turn_ms is None else start + self.timer.turn_ms

    def remaining_ms(self, turn: Turn | None, now: int) -> int | None:
        """Give a turn's time. While the world is held, that is all of it."""
        deadline = self.bell_at or turn.deadline if turn else None
        if deadline is None:
            return None
        return (self.bell_ms or self.timer.turn_ms) if self.held else max(0, deadline - self._shown(now))

    def next_round_ms(self, now: int) -> int | None:
        if self.next_round_at is None:
            return None
        return self.timer.pause_ms if self.held else max(0, self.next_round_at - self._shown(now))

    def note_presence(self, seat: Seat, connected: bool, now: int) -> None:
        seat.connected = connected
        seat.dropped = seat.vacant or (seat.dropped and not connected)
        seat.drops_at = None if connected or seat.dropped else self._shown(now) + self._dropout_ms
        if self.held and all(other.connected or other.dropped for other in self._seats):
            self.release(self._shown(now))

    def drop_absentees(self, now: int) -> None:
        for seat in self._seats:
            if seat.drops_at is not None and seat.drops_at <= now:
                seat.drops_at, seat.dropped = None, True

    def hold(self, now: int) -> None:
        """Stop every clock until the seats are back, since a restart has cut them all off."""
        self.held_until = self._shown(now) + HOLD_MS
        for seat in self._seats:
            seat.connected = seat.house or seat.stand_in is not None
            if seat.turn:
                seat.turn.interrupted = True

    def release(self, now: int) -> None:
        """Start every clock anew."""
        self.held_until = None
        self.bell_at = None if self.bell_ms is None else now + self.bell_ms
        self.next_round_at = None if self.next_round_at is None else now + self.timer.pause_ms
        for seat in self._seats:
            self.note_presence(seat, seat.connected, now)
            if seat.turn:
                seat.turn.deadline = self.deadline_from(now)

    def pause(self, now: int) -> None:
        self.paused_at = now

    def resume(self, now: int) -> None:
        self.postpone(now - self._shown(now))
        self.paused_at = None

    def _shown(self, now: int) -> int:
        return now if self.paused_at is None else self.paused_at

    def postpone(self, lost_ms: int) -> None:
        """Give back time in which the server could not have heard anyone."""

        def later(time: int | None) -> int | None:
            return None if time is None else time + lost_ms

        self.next_round_at, self.bell_at = later(self.next_round_at), later(self.bell_at)
        self.held_until = later(self.held_until)
        for seat in self._seats:
            seat.drops_at = later(seat.drops_at)
            if seat.turn:
                seat.turn.deadline, seat.turn.interrupted = later(seat.turn.deadline), True

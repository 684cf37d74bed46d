"""The shell around the directory. Nothing leaves it until the events behind it are on disk."""

import asyncio
import logging
import secrets
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from framasi_agents.messages import Refusal
from framasi_server.play.codes import Codes
from framasi_server.play.directory import Directory
from framasi_server.play.events import Event
from framasi_server.play.outbox import Delivery, Outbox, error_message, with_ref
from framasi_server.play.restore import restore
from framasi_server.play.sessions import Session
from framasi_server.play.worlds import SeatBot
from framasi_server.record.database import RecordError
from framasi_server.record.reader import Reader
from framasi_server.record.writer import Writer
from framasi_server.studies.study import Study

PULSE_MS = 200
# When the process or the disk stands still for longer than this, participants get the time back.
STALL_MS = 1000
RETRY_SECONDS = 1
# A commit costs as much as several decisions. So a crowded server rests, and the next one holds more.
PEERS_PER_RESTING_MS = 2500

UNAVAILABLE = error_message(
    Refusal("unavailable", "The server cannot store anything just now, so play is paused. Try again shortly.")
)

Result = TypeVar("Result")
log = logging.getLogger("framasi")


class Peer(Session):
    """A session that can be sent to."""

    # The participant that this peer has been welcomed as.
    welcomed: str | None = None

    def send(self, message: Mapping[str, Any]) -> None:
        """Hand a message over, without ever waiting for the peer."""
        raise NotImplementedError

    def retire(self) -> None:
        """The directory that knew this peer is gone."""
        raise NotImplementedError


class Host:
    """If a commit fails, the directory is ahead of the record. It is thrown away and restored."""

    def __init__(
        self, writer: Writer, reader: Reader, studies: Sequence[Study], seat_bot: Callable[["Host"], SeatBot]
    ) -> None:
        self.studies = studies
        self.writer = writer
        self.codes = Codes(writer.secret)
        # In the order of their arrival, so that after an outage the newer of two sockets wins again.
        self.peers: dict[Peer, None] = {}
        # None while the record cannot be written.
        self.directory: Directory | None = None
        self.committed = asyncio.Event()
        self._reader = reader
        self._seat_bot = seat_bot(self)
        self._loop = asyncio.get_running_loop()
        self._disk = ThreadPoolExecutor(1, "framasi-record")
        self._work = asyncio.Event()
        self._failure: Exception | None = None
        self._stopping = False
        # The wall clock is read once, so that its jumps move no deadline. Time never runs backwards.
        self._offset_ms = max(time.time_ns() // 10**6, reader.end()[1]) - time.monotonic_ns() // 10**6
        self._awake_at = self._excused_until = self.clock()
        self._committing_since: int | None = None
        self._alarm: asyncio.TimerHandle | None = None
        self._alarm_at = 0

    def clock(self) -> int:
        return time.monotonic_ns() // 10**6 + self._offset_ms

    async def open(self, stop_changed: bool) -> None:
        """Restore from the record. Raises Mistake or RecordError."""
        directory = Directory(self._reader, self.codes, lambda: secrets.token_urlsafe(24), self._seat_bot)
        notes = restore(
            directory, self._reader, self.studies, lambda: secrets.randbits(48), stop_changed, self.clock
        )
        await self._on_disk(self.writer.append, directory.outbox.events)
        self._announce(directory.outbox.events)
        directory.outbox.events = []
        for note in notes:
            log.warning(note)
        self.directory, self._awake_at = directory, self.clock()
        for peer in list(self.peers):
            peer.participant = peer.acts_for = None
            if peer.welcomed:
                directory.reattach(peer, peer.welcomed, self.clock())
        self._ring()

    def apply(self, change: Callable[[Directory, int], object]) -> bool:
        """Let something happen, now. Gives False if play is paused."""
        directory = self.directory
        if directory is None or self._failure or self._stopping:
            return False
        now = self.clock()
        try:
            if now != self._awake_at:
                self._excuse_stall(directory, now)
            change(directory, now)
        except Exception as error:
            self._failure = error
        if not self._work.is_set() and (directory.outbox or self._failure):
            self._work.set()
        due = directory.alarms.wake_at() or now + PULSE_MS
        if self._alarm is None or due < self._alarm_at:
            self._set_alarm(min(due, now + PULSE_MS))
        return not self._failure

    def receive(self, peer: Peer, message: dict[str, Any]) -> None:
        if not self.apply(lambda directory, now: directory.receive(peer, message, now)):
            peer.send(with_ref(UNAVAILABLE, message.get("ref")))

    async def run(self) -> None:
        """Commit and send, until `stop`. One fsync serves all that came in during the one before."""
        while self.directory and (self.directory.outbox or not self._stopping):
            await self._work.wait()
            self._work.clear()
            batch = self.directory.outbox.take()
            if await self._commit(batch):
                self._deliver(batch.deliveries)
            else:
                await self._recover([*batch.deliveries, *self.directory.outbox.deliveries])
            del batch
            if rest_ms := len(self.peers) // PEERS_PER_RESTING_MS:
                await asyncio.sleep(rest_ms / 1000)
        self.directory = None
        self._disk.shutdown()

    def stop(self) -> None:
        """Take no more input. `run` returns once all that was taken is stored and answered."""
        self._stopping = True
        self._work.set()
        if self._alarm:
            self._alarm.cancel()

    async def _commit(self, batch: Outbox) -> bool:
        if self._failure:
            return False
        if batch.events:
            self._committing_since = self.clock()
            try:
                await self._on_disk(self.writer.append, batch.events)
            except Exception as error:
                self._failure = error
                return False
            finally:
                self.apply(lambda *_: None)
                self._committing_since = None
            self._announce(batch.events)
        return True

    def _announce(self, stored: Sequence[Event]) -> None:
        """Wake the recorders' feeds, and tell the experimenter of worlds that failed."""
        self.committed.set()
        self.committed = asyncio.Event()
        for event in stored:
            if event.type == "world_ended" and "details" in event.data:
                log.error("World %s ended. %s\n%s", event.world, event.data["cause"], event.data["details"])

    def _deliver(self, deliveries: Sequence[Delivery]) -> None:
        now = self.clock()
        for peer, message, at, _ in deliveries:
            assert isinstance(peer, Peer)
            if message.get("remaining_ms") and not message.get("held"):
                message = {**message, "remaining_ms": max(0, message["remaining_ms"] - (now - at))}
            peer.send(message)

    async def _recover(self, undelivered: Sequence[Delivery]) -> None:
        failure, self.directory = self._failure, None
        expected = isinstance(failure, RecordError)
        log.error(
            "Play is paused until the record can be written. %s",
            failure,
            exc_info=None if expected else failure,
        )
        answers = [
            (delivery.session, delivery.message.get("ref")) for delivery in undelivered if delivery.answers
        ]
        answered = {session for session, _ in answers}
        for peer in list(self.peers):
            peer.retire()
        for session, ref in [
            *answers,
            *((peer, None) for peer in self.peers if peer.welcomed and peer not in answered),
        ]:
            assert isinstance(session, Peer)
            session.send(with_ref(UNAVAILABLE, ref))
        while not self._stopping:
            await asyncio.sleep(RETRY_SECONDS)
            try:
                await self._on_disk(self.writer.probe)
                self._failure = None
                await self.open(stop_changed=False)
            except RecordError:
                continue
            log.warning("The record can be written again. Play goes on.")
            return

    async def _on_disk(self, work: Callable[..., Result], *arguments: object) -> Result:
        return await self._loop.run_in_executor(self._disk, work, *arguments)

    def _excuse_stall(self, directory: Directory, now: int) -> None:
        since = (
            self._awake_at if self._committing_since is None else min(self._awake_at, self._committing_since)
        )
        lost_ms, self._awake_at = now - max(since, self._excused_until), now
        if lost_ms > STALL_MS:
            self._excused_until = now
            directory.worlds.stalled(lost_ms, now)
            if directory.worlds.running:
                log.warning(
                    "The server stood still for %.1f s. Open turns got that time back.", lost_ms / 1000
                )

    def _ring(self) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = None
        self.apply(lambda directory, now: directory.alarms.ring(now))

    def _set_alarm(self, due: int) -> None:
        if self._alarm:
            self._alarm.cancel()
        self._alarm = self._loop.call_later(max(0, due - self.clock()) / 1000, self._ring)
        self._alarm_at = due

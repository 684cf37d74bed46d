"""Appending to the record. One process at a time may, and what `append` returns from is on disk."""

import contextlib
import secrets
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import filelock

from framasi_agents.wire import to_json
from framasi_games.errors import Mistake
from framasi_server.play.events import MILESTONES, Event
from framasi_server.record.database import FILE_NAME, SCHEMA, connect, is_empty, translated

# Play resumes only once this much fits, so that a nearly full disk does not stop it again at once.
PROBE_BYTES = 256 * 1024


class Writer:
    def __init__(self, folder: Path) -> None:
        self.file = folder / FILE_NAME
        with contextlib.ExitStack() as stack:
            stack.callback(_lock(folder).release)
            self._connection = stack.enter_context(contextlib.closing(connect(self.file, "rwc")))
            with translated(self.file):
                self._connection.executescript(
                    "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON;"
                )
                if is_empty(self._connection):
                    self._connection.executescript(f"BEGIN; {SCHEMA} COMMIT;")
                self.seq = self._last_seq()
            if self.meta("record") is None:
                self.set_meta("record", secrets.token_hex(8))
            self.record: str = self.meta("record")
            self.close = stack.pop_all().close

    def append(self, events: Sequence[Event]) -> None:
        """Store all of the events or none. Raises RecordError."""
        with self._transaction() as connection:
            numbered = list(enumerate(events, self._last_seq() + 1))
            connection.executemany(
                "INSERT INTO events VALUES (?, ?, ?, ?, ?, ?, ?)",
                [
                    (seq, e.at, e.type, e.world, e.participant, to_json(e.data), e.type in MILESTONES)
                    for seq, e in numbered
                ],
            )
            for seq, event in numbered:
                if event.personal:
                    row = seq, event.participant, to_json(event.personal)
                    connection.execute("INSERT INTO personal VALUES (?, ?, ?)", row)
                if event.token_hash:
                    connection.execute(
                        "INSERT INTO tokens VALUES (?, ?)", (event.token_hash, event.participant)
                    )
                if event.type == "world_started":
                    connection.execute(
                        "INSERT INTO worlds VALUES (?, ?, ?, NULL)", (event.world, event.data["study"], seq)
                    )
                elif event.type == "world_ended":
                    connection.execute("UPDATE worlds SET ended = ? WHERE world = ?", (seq, event.world))
        self.seq = numbered[-1][0] if numbered else self.seq

    def probe(self) -> None:
        """Raise RecordError unless there is room to write again."""
        with translated(self.file):
            self._connection.execute("PRAGMA wal_checkpoint(PASSIVE)").fetchall()
        self.set_meta("probe", secrets.token_bytes(PROBE_BYTES))
        self.set_meta("probe", None)

    def meta(self, key: str) -> Any:
        with translated(self.file):
            rows = self._connection.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchall()
        return rows[0][0] if rows else None

    def set_meta(self, key: str, value: str | bytes | None) -> None:
        with self._transaction() as connection:
            connection.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))

    def _last_seq(self) -> int:
        return int(self._connection.execute("SELECT coalesce(max(seq), 0) FROM events").fetchall()[0][0])

    @contextlib.contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        with translated(self.file), self._connection:  # It commits, or else rolls back.
            self._connection.execute("BEGIN IMMEDIATE")
            yield self._connection


def _lock(folder: Path) -> filelock.BaseFileLock:
    lock = filelock.FileLock(folder / "record.lock", thread_local=False)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock.acquire(timeout=1)
    except filelock.Timeout:
        raise Mistake(
            f"{folder} is in use by another framasi. Stop that one, or use another folder."
        ) from None
    except OSError as error:
        raise Mistake(f"{folder} cannot be used as a data folder: {error.strerror}.") from None
    return lock

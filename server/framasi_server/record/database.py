"""The record's file: its schema, its format version, and how it is opened."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from framasi_games.errors import Failure, Mistake

FILE_NAME = "record.sqlite3"
FORMAT = 1
APPLICATION_ID = int.from_bytes(b"frms")
BUSY_SECONDS = 2

SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE meta (key TEXT PRIMARY KEY, value);
CREATE TABLE events (
    seq INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    type TEXT NOT NULL,
    world TEXT,
    participant TEXT,
    data TEXT NOT NULL,
    milestone INTEGER NOT NULL
);
CREATE INDEX events_by_world ON events (world);
CREATE INDEX milestones_by_type ON events (type) WHERE milestone;
CREATE INDEX milestones_by_participant ON events (participant) WHERE milestone;
-- Apart from the events, so that it can be erased.
CREATE TABLE personal (seq INTEGER PRIMARY KEY, participant TEXT NOT NULL, data TEXT NOT NULL);
CREATE TABLE tokens (hash TEXT PRIMARY KEY, participant TEXT NOT NULL);
-- Derived from the events, so that a restart need not read those of ended worlds.
CREATE TABLE worlds (
    world TEXT PRIMARY KEY,
    study TEXT NOT NULL,
    started INTEGER NOT NULL,
    ended INTEGER
);
"""


class RecordError(Failure):
    """The record cannot be read or written just now: a full disk, a lock, or damage."""


@contextmanager
def translated(file: Path) -> Iterator[None]:
    """Turn SQLite's errors into one that names the file."""
    try:
        yield
    except sqlite3.Error as error:
        raise RecordError(f"{file}: {error}") from error


def connect(file: Path, mode: str) -> sqlite3.Connection:
    """Open the file in SQLite's mode `ro` or `rwc`, once it is known to be ours or empty."""
    with translated(file):
        connection = sqlite3.connect(
            f"{file.resolve().as_uri()}?mode={mode}",
            uri=True,
            timeout=BUSY_SECONDS,
            isolation_level=None,
            check_same_thread=False,
        )
        try:
            _check_format(connection, file, may_be_empty=mode != "ro")
        except BaseException:
            connection.close()
            raise
    return connection


def is_empty(connection: sqlite3.Connection) -> bool:
    return connection.execute("SELECT 1 FROM sqlite_master").fetchone() is None


def _check_format(connection: sqlite3.Connection, file: Path, may_be_empty: bool) -> None:
    try:
        if may_be_empty and is_empty(connection):
            return
        (application,) = connection.execute("PRAGMA application_id").fetchone()
        (version,) = connection.execute("PRAGMA user_version").fetchone()
    except sqlite3.OperationalError:
        raise
    except sqlite3.DatabaseError as error:
        raise Mistake(f"{file} is damaged, or is not a record ({error}). It was left as it is.") from None
    if application != APPLICATION_ID:
        raise Mistake(f"{file} is not a framasi record. It was left as it is.")
    if version > FORMAT:
        raise Mistake(f"{file} has format {version}, and this framasi reads up to {FORMAT}. Upgrade framasi.")

"""Reading the record. It is safe while a server writes."""

import itertools
from collections.abc import Iterator
from typing import Self

import msgspec

from framasi_server.play.events import Event
from framasi_server.record.database import RecordError, read_meta
from framasi_server.record.places import Place, connect

PAGE_ROWS = 2000

_from_json = msgspec.json.Decoder(dict).decode
_EVENTS = (
    "SELECT at, type, world, events.participant, events.data, personal.data, seq "
    "FROM events LEFT JOIN personal USING (seq)"
)
_PARTICIPANTS = "SELECT participant FROM events WHERE milestone AND type"


class Reader:
    """As a context manager, it sees the events and worlds that the record had on entry.

    It keeps no transaction open for that. One would hold back the writer's checkpoints, and its erasing.
    """

    def __init__(self, place: Place) -> None:
        self._database = connect(place, writes=False)
        self._rows = self._database.rows
        self.close = self._database.close
        self._last_seq = 2**63 - 1

    def __enter__(self) -> Self:
        self._last_seq = self.end()[0]
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def meta(self, key: str) -> str | None:
        return read_meta(self._database, key)

    def end(self) -> tuple[int, int]:
        """Give the `seq` and time of the last event."""
        query = "SELECT seq, at FROM events WHERE seq <= ? ORDER BY seq DESC LIMIT 1"
        return next(iter(self._rows(query, self._last_seq)), (0, 0))

    def count(self) -> int:
        return int(self._rows("SELECT count(*) FROM events WHERE seq <= ?", self._last_seq)[0][0])

    def events(self, after: int = 0, limit: int | None = None) -> Iterator[Event]:
        return itertools.islice(self._events("TRUE", after=after, page=limit or PAGE_ROWS), limit)

    def decisions_after(self, after: int) -> Iterator[Event]:
        return self._events("type IN ('served', 'world_started', 'closed', 'world_ended')", after=after)

    def worlds(self) -> list[str]:
        query = "SELECT world FROM worlds WHERE started <= ? ORDER BY started"
        return [world for (world,) in self._rows(query, self._last_seq)]

    def unfinished_worlds(self) -> list[str]:
        return [
            world for (world,) in self._rows("SELECT world FROM worlds WHERE ended IS NULL ORDER BY started")
        ]

    def worlds_started(self) -> dict[str, int]:
        return dict(self._rows("SELECT study, count(*) FROM worlds GROUP BY study"))

    def world_events(self, world: str) -> Iterator[Event]:
        return self._events("world = ? AND type NOT IN ('contracted', 'chat')", world)

    def chat(self, world: str) -> Iterator[Event]:
        return self._events("world = ? AND type = 'chat'", world)

    def milestones(self, kind: str) -> Iterator[Event]:
        return self._events("milestone AND type = ?", kind)

    def participant_events(self, participant: str) -> list[Event]:
        if "\0" in participant:  # No id has one, and PostgreSQL takes it for an error.
            return []
        return list(self._events("milestone AND events.participant = ?", participant))

    def active_participants(self) -> list[str]:
        query = f"{_PARTICIPANTS} IN ('enrolled', 'admitted', 'contracted') EXCEPT {_PARTICIPANTS} = 'done'"
        return sorted((participant for (participant,) in self._rows(query)), key=lambda name: int(name[1:]))

    def holder_of(self, token_hash: str) -> str | None:
        holders = self._rows("SELECT participant FROM tokens WHERE hash = ?", token_hash)
        return holders[0][0] if holders else None

    def labels(self) -> Iterator[tuple[str, str, str]]:
        for event in itertools.chain(self._with_personal("contracted"), self._with_personal("admitted")):
            yield event.data["study"], (event.personal or {})["label"], str(event.participant)

    def last_number(self, kind: str) -> int:
        column = "participant" if kind == "joined" else "world"
        query = f"SELECT max(CAST(substr({column}, 2) AS INTEGER)) FROM events WHERE milestone AND type = ?"
        return self._rows(query, kind)[0][0] or 0

    def _with_personal(self, kind: str) -> Iterator[Event]:
        return self._events("milestone AND type = ? AND personal.data IS NOT NULL", kind)

    def _events(
        self, where: str, *parameters: object, after: int = 0, page: int = PAGE_ROWS
    ) -> Iterator[Event]:
        """Read page by page, so that no query is long or stays open."""
        query = f"{_EVENTS} WHERE {where} AND seq > ? AND seq <= ? ORDER BY seq LIMIT {page}"
        while True:
            rows = self._rows(query, *parameters, after, self._last_seq)
            for at, kind, world, participant, data, personal, after in rows:
                try:
                    data, personal = _from_json(data), personal and _from_json(personal)
                except (ValueError, TypeError, msgspec.DecodeError):
                    raise RecordError(f"{self._database.name}: event {after} is damaged") from None
                yield Event(at, kind, world, participant, data, personal, None, after)
            if len(rows) < page:
                return

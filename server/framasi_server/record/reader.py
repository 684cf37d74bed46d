"""Reading the record. It is safe while a server writes."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any, Self

from framasi_games.errors import Mistake
from framasi_server.play.events import Event
from framasi_server.record.database import FILE_NAME, RecordError, connect, translated

_EVENTS = (
    "SELECT at, type, world, events.participant, events.data, personal.data, seq "
    "FROM events LEFT JOIN personal USING (seq)"
)


class Reader:
    """As a context manager, it sees the record as it stood on entry."""

    def __init__(self, folder: Path) -> None:
        self.file = folder if folder.is_file() else folder / FILE_NAME
        if not self.file.is_file():
            raise Mistake(f"there is no record in {folder}. Name the folder that was the server's --data.")
        self._connection = connect(self.file, "ro")

    def __enter__(self) -> Self:
        with translated(self.file):
            self._connection.execute("BEGIN")
        self.end()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._connection.close()

    def end(self) -> tuple[int, int]:
        """Give the `seq` and time of the last event."""
        return next(self._rows("SELECT seq, at FROM events ORDER BY seq DESC LIMIT 1"), (0, 0))

    def count(self) -> int:
        return int(next(self._rows("SELECT count(*) FROM events"))[0])

    def events(self, after: int = 0, limit: int = -1) -> Iterator[Event]:
        return self._events("WHERE seq > ? ORDER BY seq LIMIT ?", after, limit)

    def worlds(self) -> list[str]:
        return [world for (world,) in self._rows("SELECT world FROM worlds ORDER BY started")]

    def unfinished_worlds(self) -> list[str]:
        return [
            world for (world,) in self._rows("SELECT world FROM worlds WHERE ended IS NULL ORDER BY started")
        ]

    def worlds_started(self) -> dict[str, int]:
        return dict(self._rows("SELECT study, count(*) FROM worlds GROUP BY study"))

    def world_events(self, world: str) -> Iterator[Event]:
        return self._events("WHERE world = ? AND type != 'contracted' ORDER BY seq", world)

    def milestones(self, kind: str) -> Iterator[Event]:
        return self._events("WHERE milestone AND type = ? ORDER BY seq", kind)

    def participant_events(self, participant: str) -> list[Event]:
        return list(self._events("WHERE milestone AND events.participant = ? ORDER BY seq", participant))

    def holder_of(self, token_hash: str) -> str | None:
        holders = list(self._rows("SELECT participant FROM tokens WHERE hash = ?", token_hash))
        return holders[0][0] if holders else None

    def labels(self) -> Iterator[tuple[str, str]]:
        for event in self._events("WHERE seq IN (SELECT seq FROM personal)"):
            if event.personal and "label" in event.personal:
                yield event.data["study"], event.personal["label"]

    def last_numbers(self) -> tuple[int, int]:
        query = (
            "SELECT coalesce(max(CAST(substr({}, 2) AS INTEGER)), 0) FROM events WHERE milestone AND type = ?"
        )
        ((participant,),) = self._rows(query.format("participant"), "joined")
        ((world,),) = self._rows(query.format("world"), "contracted")
        return participant, world

    def _events(self, where: str, *parameters: object) -> Iterator[Event]:
        for at, kind, world, participant, data, personal, seq in self._rows(
            f"{_EVENTS} {where}", *parameters
        ):
            try:
                data, personal = json.loads(data), personal and json.loads(personal)
            except ValueError:
                raise RecordError(f"{self.file}: event {seq} is damaged") from None
            yield Event(at, kind, world, participant, data, personal, None, seq)

    def _rows(self, query: str, *parameters: object) -> Iterator[Any]:
        with translated(self.file):
            # Not `yield from`, which would close the cursor later, perhaps after the connection.
            for row in self._connection.execute(query, parameters):  # noqa: UP028
                yield row

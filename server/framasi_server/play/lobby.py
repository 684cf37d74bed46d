"""Matching by arrival: the worlds of one study that still have open seats."""

import itertools
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from framasi_agents.messages import Ended, OpenWorld, Refusal
from framasi_games.errors import brief, listing
from framasi_server.play.participants import Participant
from framasi_server.studies.payment import Payment
from framasi_server.studies.study import Study

MOST_LISTED = 100


@dataclass(eq=False)
class Forming:
    """A world that has an id, and waits for its group."""

    id: str
    open_positions: tuple[int, ...]
    taken: dict[int, Participant] = field(default_factory=dict)


class Lobby:
    def __init__(self, study: Study, seed: int, worlds_started: int, new_id: Callable[[], str]) -> None:
        self.study = study
        self.seed = seed
        self.worlds_started = worlds_started
        # The terms of every version of the study that was served.
        self.payments = {study.version: study.payment}
        self.labels: set[str] = set()
        self.forming: dict[str, Forming] = {}
        # By open seats, oldest first, so that placing someone does not search all worlds.
        self._queues: dict[tuple[int, ...], dict[str, Forming]] = {}
        self._new_id = new_id

    def payment_of(self, participant: Participant) -> Payment:
        """Everyone is paid on the terms of their contract, whatever the study says now."""
        return self.payments[participant.version or self.study.version]

    def threads_left(self, participant: Participant) -> int:
        """Whoever has earned something on other terms than today's cannot go on."""
        played = participant.settlements
        stops = played and (played[-1].data["dropped"] or self.payment_of(participant) != self.study.payment)
        return 0 if participant.outcome or stops else max(0, self.study.threads - len(played))

    def ended_message(self, participant: Participant) -> Ended:
        return participant.ended_message(self.payment_of(participant), self.threads_left(participant))

    def listing(self) -> list[OpenWorld]:
        """List the open worlds, fullest first. There is always one."""
        if not self.forming:
            self._open()
        study = self.study
        return [
            {
                "world": world.id,
                "study": study.name,
                "title": study.title,
                "open_seats": [study.seats[position] for position in world.open_positions],
            }
            for world in itertools.islice(self._fullest_first(None), MOST_LISTED)
        ]

    def find(self, world_id: str | None, seat: str | None) -> tuple[Forming, int]:
        """Pick the world and position for a contract. Raises Refusal."""
        seats = self.study.seats
        if seat is not None and seat not in seats:
            raise Refusal("not_allowed", f"There is no seat {brief(seat)}. The seats are {listing(seats)}.")
        position = None if seat is None else seats.index(seat)
        if position is not None and position not in self.study.open_positions:
            raise Refusal("seat_taken", f"Seat {seat} is taken.")
        if world_id is not None and world_id not in self.forming:
            raise Refusal("unknown_world", f"This study has no open world {brief(world_id)}.")
        world = (
            self.forming[world_id] if world_id else next(self._fullest_first(position), None) or self._open()
        )
        if position is not None and position not in world.open_positions:
            raise Refusal("seat_taken", f"Seat {seat} is taken.")
        return world, world.open_positions[0] if position is None else position

    def take(self, world: Forming, position: int, participant: Participant) -> None:
        """Seat someone. A world that is full leaves the lobby."""
        world.taken[position] = participant
        self._requeue(world)

    def vacate(self, participant: Participant) -> None:
        world = self.forming[str(participant.world)]
        world.taken = {position: other for position, other in world.taken.items() if other is not participant}
        participant.world = None
        self._requeue(world)

    def waiting(self) -> list[Participant]:
        return [participant for world in self.forming.values() for participant in world.taken.values()]

    def _fullest_first(self, position: int | None) -> Iterator[Forming]:
        for positions in sorted(self._queues, key=len):
            if position is None or position in positions:
                yield from self._queues[positions].values()

    def _open(self) -> Forming:
        world = Forming(self._new_id(), ())
        self._requeue(world)
        return world

    def _requeue(self, world: Forming) -> None:
        if self.forming.pop(world.id, None):
            del self._queues[world.open_positions][world.id]
            if not self._queues[world.open_positions]:
                del self._queues[world.open_positions]
        world.open_positions = tuple(p for p in self.study.open_positions if p not in world.taken)
        one_empty_is_enough = not world.taken and world.open_positions in self._queues
        if world.open_positions and not one_empty_is_enough:
            self.forming[world.id] = self._queues.setdefault(world.open_positions, {})[world.id] = world

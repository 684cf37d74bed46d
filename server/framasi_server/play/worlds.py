"""The running worlds: their timers, and the way from each to the record and to its participants."""

import heapq
from collections.abc import Callable, Iterable, Mapping
from typing import Any, TypeAlias

from framasi_agents.messages import State
from framasi_agents.player import Player
from framasi_server.play.events import Event
from framasi_server.play.lobby import Forming, Lobby
from framasi_server.play.outbox import Outbox
from framasi_server.play.participants import Participant, Session
from framasi_server.play.world import World
from framasi_server.studies.study import HouseBot

# Makes a house bot's session from its player and, after a restart, the states that it has already seen.
SeatBot: TypeAlias = Callable[[Player, HouseBot, list[State]], Session]


class Worlds:
    def __init__(self, lobbies: Mapping[str, Lobby], outbox: Outbox, seat_bot: SeatBot) -> None:
        self.running: dict[str, World] = {}
        self._seated: dict[str, Participant] = {}
        self._lobbies = lobbies
        self._outbox = outbox
        self._seat_bot = seat_bot
        # At most one live entry a world, which may be early: most turns close before their deadline.
        self._timers: list[tuple[int, str]] = []
        self._scheduled: dict[str, int] = {}

    def start(self, lobby: Lobby, group: Forming, now: int) -> None:
        study = lobby.study
        lobby.worlds_started += 1
        thread = max(participant.thread for participant in group.taken.values())
        seats = [
            _house_seat(f"{group.id}-{name}", study.bots[position], thread)
            if position in study.bots
            else _contracted_seat(group.taken[position])
            for position, name in enumerate(study.seats)
        ]
        seed = f"{lobby.seed}:{lobby.worlds_started}"
        data = {"study": study.name, "version": study.version, "seed": seed, "seats": seats}
        world = World(study, Event(now, "world_started", group.id, None, data))
        self.adopt(world, group.taken.values(), {})
        self._drain(world, now)

    def adopt(
        self, world: World, participants: Iterable[Participant], seen: Mapping[int, list[State]]
    ) -> None:
        """Take on a new or a replayed world."""
        self.running[world.id] = world
        everyone = list(participants)
        for position, bot in world.study.bots.items():
            house = Participant(world.seats[position].participant)
            house.house, house.study = True, world.study.name
            assert bot.strategy is not None
            player = world.study.player(bot.strategy, f"{world.seed}:bot:{position}")
            house.session = self._seat_bot(player, bot, seen.get(position, []))
            house.session.participant = house
            everyone.append(house)
        for participant in everyone:
            participant.world = world.id
            self._seated[participant.id] = participant

    def current(self, participant: Participant, now: int) -> World | None:
        """Give the participant's running world, once all that is due in it has happened."""
        if world := self.running.get(participant.world or ""):
            self._catch_up(world, now)
        return self.running.get(participant.world or "")

    def handle(
        self, world: World, kind: str, participant: str | None, data: dict[str, Any], now: int
    ) -> None:
        world.handle(kind, participant, data, now)
        self._drain(world, now)

    def wake_at(self) -> int | None:
        return self._timers[0][0] if self._timers else None

    def tick(self, now: int) -> None:
        while self._timers and self._timers[0][0] <= now:
            time, world_id = heapq.heappop(self._timers)
            if self._scheduled.get(world_id) == time:
                del self._scheduled[world_id]
                world = self.running[world_id]
                self._catch_up(world, now)
                self._schedule(world)

    def stalled(self, lost_ms: int, now: int) -> None:
        for world in list(self.running.values()):
            if world.clocks.wake_at() is not None:
                self.handle(world, "stalled", None, {"lost_ms": lost_ms}, now)

    def conclude(self, participant: Participant, now: int, dropped: bool = False) -> None:
        """Settle a participant's payment, and tell it that there is no more to do."""
        lobby, played = self._lobbies[str(participant.study)], participant.settlements
        dropped = dropped or any(settled.data["dropped"] for settled in played)
        status = "dropped" if dropped else "finished" if len(played) >= lobby.study.threads else "released"
        data = {"status": status, **participant.reckon(lobby.payment_of(participant), lobby.seed)}
        self._outbox.record(participant, Event(now, "done", None, participant.id, data))
        self._outbox.tell(participant.session, participant.done_message(), now)

    def settle(self, participant: Participant, settled: Event) -> None:
        """Pass a world's result on to one of its participants."""
        lobby, now = self._lobbies[str(participant.study)], settled.at
        self._outbox.record(participant, settled)
        ended = lobby.ended_message(participant)
        self._outbox.tell(participant.session, ended, now)
        if participant.house:
            participant.session = None
        elif not ended["threads_left"]:
            self.conclude(participant, now)

    def _catch_up(self, world: World, now: int) -> None:
        while not world.ended and (due := world.clocks.wake_at()) is not None and due <= now:
            self.handle(world, "timer", None, {}, now)

    def _drain(self, world: World, now: int) -> None:
        for seat, state in world.states:
            self._outbox.tell(self._seated[seat.participant].session, state, now)
        for event in world.events:
            if event.type == "settled":
                self.settle(self._seated.pop(str(event.participant)), event)
            else:
                self._outbox.events.append(event)
        world.events, world.states = [], []
        if world.ended:
            del self.running[world.id]
            self._scheduled.pop(world.id, None)
        self._schedule(world)

    def _schedule(self, world: World) -> None:
        due = None if world.ended else world.clocks.wake_at()
        if due is not None and due < self._scheduled.get(world.id, due + 1):
            self._scheduled[world.id] = due
            heapq.heappush(self._timers, (due, world.id))


def _contracted_seat(participant: Participant) -> dict[str, Any]:
    assert participant.contract is not None
    return {
        "participant": participant.id,
        "agent": participant.agent,
        "strategy": participant.strategy,
        "device": participant.contract.data["device"],
        "thread": participant.thread,
        "house": False,
        "disclosed": participant.agent == "bot",
    }


def _house_seat(participant: str, bot: HouseBot, thread: int) -> dict[str, Any]:
    return {
        "participant": participant,
        "agent": "bot",
        "strategy": bot.name,
        "device": None,
        "thread": thread,
        "house": True,
        "disclosed": bot.disclose,
    }

"""Finding, taking and giving up a seat."""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from framasi_agents.messages import Contract, Contracted, OpenWorld, Refusal
from framasi_games.errors import brief, suggest
from framasi_server.play.events import Event
from framasi_server.play.lobby import Forming, Lobby
from framasi_server.play.outbox import Outbox
from framasi_server.play.participants import Participant
from framasi_server.play.worlds import Worlds


class Contracts:
    def __init__(self, lobbies: Mapping[str, Lobby], worlds: Worlds, outbox: Outbox) -> None:
        self._lobbies = lobbies
        self._worlds = worlds
        self._outbox = outbox

    def discover(self, participant: Participant, study: str | None) -> list[OpenWorld]:
        lobbies = self._lobbies.values() if study is None else [self._lobby_named(study)]
        return [
            world for lobby in lobbies if participant.agent in lobby.study.admit for world in lobby.listing()
        ]

    def make(self, participant: Participant, request: Contract, now: int) -> None:
        """Seat a participant, and tell it `contracted`. Raises Refusal."""
        lobby, wish = (
            self._lobby_named(request["study"]),
            {"world": request.get("world"), "seat": request.get("seat")},
        )
        if participant.outcome:
            raise Refusal("not_allowed", "You have already taken part.")
        if participant.contract:
            raise Refusal("not_allowed", "You already have a seat.")
        if participant.study not in (None, lobby.study.name):
            raise Refusal("not_allowed", f"You are taking part in `{participant.study}`.")
        if participant.agent not in lobby.study.admit:
            raise Refusal("not_allowed", f"This study admits no {participant.agent}s.")
        if participant.study is None and participant.label in lobby.labels:
            raise Refusal("not_allowed", "Someone has already joined this study under your label.")
        if wish["world"] in self._worlds.running:
            raise Refusal("seat_taken", f"World {wish['world']} is full.")
        place = lobby.find(wish["world"], wish["seat"])
        self._seat(participant, lobby, place, {"wish": wish, "device": request.get("device")}, now)

    def resume(self, participant: Participant, contract: Event, now: int) -> None:
        """Remind a participant of its seat, or place it again if the seat was freed."""
        lobby, wish = self._lobby_of(participant), contract.data["wish"]
        if participant.world:
            self._outbox.tell(participant.session, self._message(participant, contract), now)
            return
        try:
            place = lobby.find(wish["world"], wish["seat"])
        except Refusal:
            still_there = wish["seat"] in (
                lobby.study.seats[position] for position in lobby.study.open_positions
            )
            place = lobby.find(None, wish["seat"] if still_there else None)
        self._seat(participant, lobby, place, {"wish": wish, "device": contract.data["device"]}, now)

    def vacate(self, participant: Participant) -> None:
        """Free a seat in a world that has not started."""
        self._lobby_of(participant).vacate(participant)

    def leave(self, participant: Participant, world_id: str, now: int) -> None:
        """Let a participant drop out, and tell it `ended`. Raises Refusal."""
        world = self._worlds.current(participant, now)
        if participant.settlements and participant.settlements[-1].world == world_id:
            stays = participant.outcome or participant.contract
            ended = self._lobby_of(participant).ended_message(participant)
            self._outbox.tell(participant.session, ended if stays else {**ended, "threads_left": 0}, now)
            if not stays:
                self._worlds.conclude(participant, now, dropped=True)
        elif world_id != participant.world:
            raise self.foreign(world_id)
        elif world:
            self._worlds.handle(world, "left", participant.id, {}, now)
        else:
            money = self._lobby_of(participant).study.payment.text(Decimal(0))
            nothing = {"last": None, "balance": 0, "result": None, "money": money, "threads_left": 0}
            self.vacate(participant)
            self._outbox.tell(
                participant.session, {"type": "ended", "world": world_id, "reason": "dropout", **nothing}, now
            )
            self._worlds.conclude(participant, now, dropped=True)

    def release_waiting(self, study: str, now: int) -> None:
        """Let go of everyone who is waiting for a group."""
        for participant in self._lobbies[study].waiting():
            self.vacate(participant)
            self._worlds.conclude(participant, now)

    def foreign(self, world_id: str) -> Refusal:
        """Give the refusal for a world in which the sender has no seat."""
        if world_id in self._worlds.running or any(
            world_id in lobby.forming for lobby in self._lobbies.values()
        ):
            return Refusal("not_allowed", f"You have no seat in world {world_id}.")
        return Refusal("unknown_world", f"There is no world {brief(world_id)}.")

    def _seat(
        self,
        participant: Participant,
        lobby: Lobby,
        place: tuple[Forming, int],
        asked: dict[str, Any],
        now: int,
    ) -> None:
        study, (world, position) = lobby.study, place
        personal = None
        if participant.study is None and participant.label:
            personal = {"label": participant.label}
            lobby.labels.add(participant.label)
        data = {"study": study.name, "version": study.version, "seat": study.seats[position], **asked}
        contract = Event(now, "contracted", world.id, participant.id, data, personal)
        self._outbox.record(participant, contract)
        lobby.take(world, position, participant)
        participant.world = world.id
        self._outbox.tell(participant.session, self._message(participant, contract), now)
        if not world.open_positions:
            self._worlds.start(lobby, world, now)

    def _message(self, participant: Participant, contract: Event) -> Contracted:
        study = self._lobby_of(participant).study
        before = sum((Decimal(settled.data["money"]) for settled in participant.settlements), Decimal(0))
        return {
            "type": "contracted",
            "world": str(contract.world),
            "study": study.name,
            "thread": participant.thread,
            "seat": contract.data["seat"],
            "seats": list(study.seats),
            "terms": study.terms,
            "money_before": study.payment.text(before) if study.payment.pay == "all" else None,
        }

    def _lobby_named(self, study: str) -> Lobby:
        if study not in self._lobbies:
            raise Refusal(
                "unknown_study", f"There is no study {brief(study)}. {suggest(study, self._lobbies)}"
            )
        return self._lobbies[study]

    def _lobby_of(self, participant: Participant) -> Lobby:
        return self._lobbies[str(participant.study)]

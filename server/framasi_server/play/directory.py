"""The directory: it knows who is connected, and answers every request."""

from collections.abc import Callable, Mapping
from typing import Any
from weakref import WeakValueDictionary

from framasi_agents.messages import PROTOCOL, Act, Hello, Refusal, Request
from framasi_agents.wire import validate
from framasi_games.errors import CodeError
from framasi_games.values import exact, plain_number
from framasi_server.play.contracts import Contracts
from framasi_server.play.events import Archive, Event
from framasi_server.play.lobby import Lobby
from framasi_server.play.outbox import Outbox, error_message
from framasi_server.play.participants import Participant, Session, hash_token
from framasi_server.play.worlds import SeatBot, Worlds
from framasi_server.studies.study import Study

_REPLACED = error_message(Refusal("replaced", "You have connected again elsewhere."))


class Directory:
    """Every effect goes into `outbox`. A request that is refused has none but its error."""

    def __init__(self, archive: Archive, new_token: Callable[[], str], seat_bot: SeatBot) -> None:
        self.outbox = Outbox()
        self.lobbies: dict[str, Lobby] = {}
        self.worlds = Worlds(self.lobbies, self.outbox, seat_bot)
        self.contracts = Contracts(self.lobbies, self.worlds, self.outbox)
        self._archive = archive
        self._new_token = new_token
        self._last_participant, self._last_world = archive.last_numbers()
        # Whoever is neither connected nor seated drops out of memory, and comes back from the record.
        self._present: WeakValueDictionary[str, Participant] = WeakValueDictionary()

    def add_study(self, study: Study, seed: int, worlds_started: int) -> None:
        self.lobbies[study.name] = Lobby(study, seed, worlds_started, self._new_world_id)

    def participant(self, participant_id: str) -> Participant:
        known = self._present.get(participant_id)
        if known is None:
            events = self._archive.participant_events(participant_id)
            known = self._present[participant_id] = Participant(participant_id, events)
        return known

    def receive(self, session: Session, message: dict[str, Any], now: int) -> None:
        """Answer a decoded message."""
        ref, free = message.get("ref"), self._is_first_act(session, message)
        try:
            if not free:
                session.spend(now)
            try:
                self._dispatch(session, validate(message), ref, now)
            except Refusal:
                if free:  # Only a valid first act is free.
                    session.spend(now)
                raise
        except Refusal as refusal:
            self.outbox.answer(session, ref, error_message(refusal), now)

    def disconnect(self, session: Session, now: int) -> None:
        participant, session.participant = session.participant, None
        if participant is None:
            return
        participant.session = None
        if world := self.worlds.current(participant, now):
            self.worlds.handle(world, "disconnected", participant.id, {}, now)
        elif participant.world:
            self.contracts.vacate(participant)

    def reattach(self, session: Session, participant_id: str, now: int) -> None:
        """Carry on with a connection that outlived the directory before this one."""
        participant = self.participant(participant_id)
        self._bind(session, participant, now)
        if participant.contract:
            self._resume(participant, now)

    def bot_failed(self, session: Session, error: CodeError, now: int) -> None:
        if session.participant and (world := self.worlds.current(session.participant, now)):
            data = {"cause": error.cause, "details": error.details}
            self.worlds.handle(world, "bot_failed", session.participant.id, data, now)

    def _is_first_act(self, session: Session, message: Mapping[str, Any]) -> bool:
        participant = session.participant
        world = self.worlds.running.get(participant.world or "") if participant else None
        if not participant or not world or message.get("type") != "act" or message.get("world") != world.id:
            return False
        turn = world.seat_of[participant.id].turn
        return turn is not None and turn.choice is None and turn.number == message.get("turn")

    def _dispatch(self, session: Session, request: Request, ref: object, now: int) -> None:
        participant = session.participant
        if request["type"] == "hello":
            self._hello(session, request, ref, now)
        elif participant is None:
            raise Refusal("not_allowed", "Send `hello` first.")
        elif request["type"] == "act":
            self._act(session, participant, request, ref, now)
        elif request["type"] == "ping":
            self.outbox.answer(session, ref, self._pong(participant, now), now)
        elif request["type"] == "discover":
            worlds = self.contracts.discover(participant, request.get("study"))
            self.outbox.answer(session, ref, {"type": "worlds", "worlds": worlds}, now)
        elif request["type"] == "contract":
            self.contracts.make(participant, request, now)
            self.outbox.answer_with("contracted", session, ref)
        elif request["type"] == "leave":
            self.contracts.leave(participant, request["world"], now)
            self.outbox.answer_with("ended", session, ref)
        else:
            raise Refusal("not_allowed", "Only a recorder may subscribe.")

    def _hello(self, session: Session, hello: Hello, ref: object, now: int) -> None:
        if session.participant is not None:
            raise Refusal("not_allowed", "This connection has already said `hello`.")
        if hello["kind"] not in ("human", "bot"):
            raise Refusal("not_allowed", f"This server takes no agent of the kind `{hello['kind']}`.")
        token = hello.get("token")
        if token is None:
            token = self._new_token()
            participant = self._join(hello, token, now)
        else:
            participant = self._holder_of(token)
        participant.label = (hello.get("label") or "").strip() or participant.label
        world = self.worlds.current(participant, now)
        self._bind(session, participant, now)
        welcome = {"type": "welcome", "protocol": PROTOCOL, "participant": participant.id, "token": token}
        self.outbox.answer(
            session, ref, {**welcome, "status": "playing" if world else participant.status}, now
        )
        self._resume(participant, now)

    def _join(self, hello: Hello, token: str, now: int) -> Participant:
        self._last_participant += 1
        participant = Participant(f"p{self._last_participant}")
        self._present[participant.id] = participant
        data = {"agent": hello["kind"], "strategy": hello.get("strategy") if hello["kind"] == "bot" else None}
        self.outbox.record(
            participant, Event(now, "joined", None, participant.id, data, None, hash_token(token))
        )
        return participant

    def _holder_of(self, token: str) -> Participant:
        holder = self._archive.holder_of(hash_token(token))
        if holder is None:
            raise Refusal("unknown_token", "This server does not know your token. Start again without it.")
        participant = self.participant(holder)
        if participant.study is not None and participant.study not in self.lobbies:
            raise Refusal("study_closed", f"The study `{participant.study}` is not being served now.")
        return participant

    def _bind(self, session: Session, participant: Participant, now: int) -> None:
        if older := participant.session:
            older.participant = None
            self.outbox.tell(older, _REPLACED, now)
        session.participant, participant.session = participant, session

    def _resume(self, participant: Participant, now: int) -> None:
        if participant.study is None:
            return
        lobby, world = self.lobbies[participant.study], self.worlds.running.get(participant.world or "")
        if participant.contract and (world or lobby.threads_left(participant)):
            self.contracts.resume(participant, participant.contract, now)
            if world:
                self.worlds.handle(world, "connected", participant.id, {}, now)
            return
        if participant.settlements:
            self.outbox.tell(participant.session, lobby.ended_message(participant), now)
        if participant.outcome:
            self.outbox.tell(participant.session, participant.done_message(), now)
        elif not lobby.threads_left(participant):  # The study has changed since.
            self.worlds.conclude(participant, now)

    def _act(self, session: Session, participant: Participant, act: Act, ref: object, now: int) -> None:
        world = self.worlds.current(participant, now)
        ack = {"type": "ack", "world": act["world"], "turn": act["turn"]}
        if world is None or world.id != act["world"]:
            self._check_repeated(participant, act)
            self.outbox.answer(session, ref, {**ack, "action": act["action"]}, now)
            return
        action, is_new = world.admit(participant.id, act["turn"], act["action"])
        self.outbox.answer(session, ref, {**ack, "action": action}, now)
        if is_new:
            client_ms = act.get("client_ms")
            data = {
                "turn": act["turn"],
                "action": action,
                "device": act.get("device"),
                "client_ms": None if client_ms is None else plain_number(exact(round(client_ms, 3))),
            }
            self.worlds.handle(world, "acted", participant.id, data, now)

    def _check_repeated(self, participant: Participant, act: Act) -> None:
        """Outside its running world, a participant may only repeat its last act in one that has ended."""
        for settled in participant.settlements:
            if settled.world == act["world"]:
                if settled.data["last_act"] == {"turn": act["turn"], "action": act["action"]}:
                    return
                raise Refusal("stale_turn", f"World {settled.world} has ended.")
        if act["world"] == participant.world:
            raise Refusal("stale_turn", "This world has not started yet.")
        raise self.contracts.foreign(act["world"])

    def _pong(self, participant: Participant, now: int) -> dict[str, Any]:
        world = self.worlds.current(participant, now)
        turn = world.seat_of[participant.id].turn if world else None
        if not world or not turn:
            return {"type": "pong", "world": None, "turn": None, "remaining_ms": None}
        remaining_ms = world.clocks.remaining_ms(turn, now)
        return {"type": "pong", "world": world.id, "turn": turn.number, "remaining_ms": remaining_ms}

    def _new_world_id(self) -> str:
        self._last_world += 1
        return f"w{self._last_world}"

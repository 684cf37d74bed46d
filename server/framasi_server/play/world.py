"""The world: it hosts one thread for one group."""

import random
from functools import cached_property
from typing import Any

from framasi_agents.messages import Refusal, State
from framasi_games.driver import Driver
from framasi_games.errors import CodeError, IllegalAction
from framasi_games.table import Ask
from framasi_games.values import Json, Points, plain
from framasi_server.play import absences
from framasi_server.play.clocks import Clocks
from framasi_server.play.events import Event
from framasi_server.play.ledger import Ledger
from framasi_server.play.minutes import Minutes
from framasi_server.play.seats import Seat, Turn
from framasi_server.play.sight import Sight
from framasi_server.studies.study import Part


class World:
    """Changes only through `handle`, and is a pure function of the inputs that it was handed."""

    def __init__(self, part: Part, started: Event) -> None:
        assert started.world is not None
        self.id, self.part, self.seed = started.world, part, str(started.data["seed"])
        self.study, self.cohort = started.data.get("study"), started.data.get("cohort")
        self.seats = [Seat(position, **entry) for position, entry in enumerate(started.data["seats"])]
        self.seat_of = {seat.participant: seat for seat in self.seats}
        self.states: list[tuple[Seat, State]] = []
        self.ended = False
        self.clocks = Clocks(self.seats, part.timers[0], part.dropout.after_ms)
        self._driver = Driver(
            part.blocks,
            self.seed,
            thread=max(seat.thread for seat in self.seats),
            carry=[plain(seat.carry) for seat in self.seats],
            length_seed=started.data.get("length_seed"),
        )
        self._ledger = Ledger(part.payment, len(self.seats), self.seed)
        for seat in self.seats:
            seat.left = self._ledger.accounts[seat.position].settled = seat.stand_in is not None
        self._sight = Sight(self.id, self.seats, self._driver, self.clocks, self._ledger)
        self._ask: Ask | None = None
        # Worlds of format 1 waited out every turn, and must replay that way.
        self._spares_the_wait = "part" in started.data
        self._minutes = Minutes(started, self.seats, self._driver, self._ledger)
        self._play_on(started.at)
        self._tell()

    @cached_property
    def _rng(self) -> random.Random:
        return random.Random(f"{self.seed}:timeouts")

    @property
    def events(self) -> list[Event]:
        return self._minutes.events

    def take(self) -> tuple[list[Event], list[tuple[Seat, State]]]:
        """Hand over the events for the record, and the states for the seats."""
        taken = self.events, self.states
        self._minutes.events, self.states = [], []
        return taken

    def admit(self, participant: str, number: int, action: object) -> tuple[Json, bool]:
        """Check an act. Give its action as it is stored, and whether it is new. Raises Refusal."""
        seat = self.seat_of[participant]
        turn = seat.turn
        if turn is None or turn.number != number or seat.vacant:
            if (
                seat.answered
                and number in (seat.answered.number, seat.answered.named)
                and seat.answered.holds(action)
            ):
                return seat.answered.choice, False
            # On the clock, an owner may set a distribution at any moment, whatever turn it last heard of.
            ticking = self._first_act_wins and self._ask is not None and self._ask.standing
            if not (turn and ticking and seat.turns_before_block < number < turn.number and not seat.vacant):
                state = "not open yet" if number > seat.turns else "closed"
                raise Refusal("stale_turn", f"Turn {number} is {state}.")
        try:
            action = turn.question.validate(action)
        except IllegalAction as error:
            raise Refusal("illegal_action", str(error)) from None
        if turn.choice is not None and action != turn.choice and self.clocks.timer.close == "all":
            raise Refusal("already_acted", "Your first choice in this turn is final.")
        if action != turn.choice and self.clocks.paused_at is not None:
            raise Refusal("unavailable", "The experimenter has paused play. Try again later.", "paused")
        return action, action != turn.choice

    def question_for(self, seat: Seat) -> dict[str, Any]:
        return self._sight.question(seat)

    def place_of(self, seat: Seat) -> dict[str, Any]:
        return {
            **self._minutes.where(),
            "seat": self._driver.round.seats[seat.position],
            "position": seat.position,
        }

    def balance_of(self, seat: Seat) -> Points:
        return self._ledger.accounts[seat.position].balance

    def handle(self, kind: str, participant: str | None, data: dict[str, Any], now: int) -> None:
        """Record one input, and all that follows from it."""
        self._minutes.now = now
        self._minutes.note(kind, data, participant)
        seat = self.seat_of[participant] if participant else None
        if kind == "acted" and seat and (turn := seat.turn):
            turn.choose(data["action"], data["device"], data["client_ms"], now)
            turn.named, turn.by_bot = data["turn"], seat.stand_in is not None
            if self._first_act_wins:
                self._close_turns([seat], now)
            elif self._all_in() or self._only_absentees_are_left():
                self._close_turns(self._asked(), now)
            else:
                return
        else:
            self._undergo(kind, seat, data, now)
        if absences.someone_is_away(self.seats):
            self._apply_dropout_policy()
            while self._only_absentees_are_left():
                self._close_turns(self._asked(), now)
                self._apply_dropout_policy()
        self._tell(resumed=seat if kind == "connected" else None)

    def _undergo(self, kind: str, seat: Seat | None, data: dict[str, Any], now: int) -> None:
        """Take any input but an act."""
        match kind, seat:
            case "timer", None:
                self._ring()
            case "connected" | "disconnected", Seat():
                self.clocks.note_presence(seat, kind == "connected", now)
            case "left", Seat():
                seat.left = True
                self.clocks.note_presence(seat, False, now)
                self._minutes.settle(seat, "dropout")
            case "interrupted", None:
                self.clocks.hold(now)
            case "stalled", None:
                self.clocks.postpone(data["lost_ms"])
            case "paused", None:
                self.clocks.pause(now)
            case "resumed", None:
                self.clocks.resume(now)
            case "stopped", None:
                self._end("stopped", cause="The experimenter ended it.")
            case "replaced", Seat():
                self._stand_in(seat, data["strategy"], data["disclosed"])
            case "bot_failed", Seat():
                self._end("error", cause=data["cause"], details=data["details"])
            case _:
                raise ValueError(f"a world cannot take the input `{kind}` here")

    @property
    def _first_act_wins(self) -> bool:
        return self._ask is not None and self._ask.wants == "any"

    def _asked(self) -> list[Seat]:
        return [seat for seat in self.seats if seat.turn]

    def _all_in(self) -> bool:
        for seat in self.seats:
            if seat.deciding:
                return False
        return self.clocks.timer.close == "all"

    def _only_absentees_are_left(self) -> bool:
        applies = self._spares_the_wait and not (self.ended or self._first_act_wins)
        return applies and absences.only_absentees_are_left(self.seats, self.clocks)

    def _ring(self) -> None:
        """Do the one thing that is due. What follows is timed from when it was due, so nothing drifts."""
        clocks = self.clocks
        due = clocks.wake_at()
        if due is None or due > self._minutes.now:
            raise ValueError("no time has run out")
        late = [seat for seat in self.seats if seat.turn and seat.turn.deadline == due]
        start = due if clocks.timer.close == "deadline" else self._minutes.now
        if clocks.held:
            clocks.release(self._minutes.now)
        elif clocks.next_round_at == due:
            clocks.next_round_at = None
            self._play_on(start)
        elif clocks.bell_at == due:
            clocks.set_bell(None, due)
            self._driver.answer({})
            self._play_on(due)
        elif late:
            self._close_turns(late[:1] if self._first_act_wins else late, start)
        else:
            clocks.drop_absentees(self._minutes.now)

    def _close_turns(self, seats: list[Seat], at: int) -> None:
        names, on_timeout = self._driver.round.seats, self.clocks.timer.on_timeout
        actions, sources = {}, {}
        for seat in seats:
            name, turn = names[seat.position], seat.turn
            assert turn is not None
            if turn.choice is not None:
                actions[name], sources[name] = turn.choice, "bot" if turn.by_bot else "chosen"
                continue
            if on_timeout == "forfeit":
                return self._end("forfeit", [other for other in seats if other.deciding])
            fallback = seat.fallback(on_timeout)
            action = turn.question.sample(self._rng) if on_timeout == "random" else fallback["action"]
            try:
                actions[name], sources[name] = turn.question.validate(action), fallback["source"]
            except IllegalAction as error:
                return self._end(
                    "error", cause=f"Time ran out, and the question's default is illegal: {error}", details=""
                )
        moves = self._driver.answer(actions, sources)
        if self._ask and self._ask.standing:
            for seat, move in zip(seats, moves, strict=True):
                entry = seat.close_turn(move)
                choices = move.action if isinstance(entry["kind"], dict) else [move.question]
                seat.settings.update(dict.fromkeys(choices, entry))
        else:
            self._minutes.note_closed(seats, moves, at)
        return self._play_on(at)

    def _play_on(self, start: int) -> None:
        """Run the thread to its next question, pause or end."""
        while True:
            opens_round, self._minutes.round_booked, self._ask = self._minutes.round_booked, False, None
            try:
                self._ask = self._driver.step()
            except CodeError as error:
                return self._end("error", cause=error.cause, details=error.details)
            if opens_round and self._driver.round.number == 1:
                for seat in self.seats:
                    seat.turns_before_block, seat.settings = seat.turns, {}
            self.clocks.timer = self.part.timers[self._driver.round.block - 1]
            self._minutes.note_firings(start)
            self._minutes.note_values()
            self._open_turns(start)
            if self._ask:
                return None
            if opens_round:
                self._tell()  # This round asked nothing, and the one before must not go unseen.
            self._sight.observe_round(self._minutes.book_round(complete=True))
            if self._driver.finished:
                return self._finish()
            if self.clocks.timer.pause_ms:
                self.clocks.next_round_at = start + self.clocks.timer.pause_ms
                return None

    def _open_turns(self, start: int) -> None:
        ask, clocks = self._ask, self.clocks
        clocks.set_bell(clocks.timer.bell_ms(ask.seconds if ask else None), start)
        for seat, name in zip(self.seats, self._driver.round.seats, strict=True):
            question = ask.questions.get(name) if ask else None
            if question is None:
                seat.turn = None
            elif seat.turn and self._first_act_wins and seat.turn.question.name == question.name:
                seat.turn.question = question
                seat.turn.deadline = (
                    None if clocks.bell_ms else seat.turn.deadline or clocks.deadline_from(start)
                )
            else:
                seat.turns += 1
                seat.turn = Turn(seat.turns, question, start, clocks.deadline_from(start), clocks.held)

    def _apply_dropout_policy(self) -> None:
        if self.ended:
            return
        policy = self.part.dropout
        consequence = absences.consequence(self.seats, self.clocks, policy, self._minutes.now)
        if consequence == "stand_in":
            assert policy.stand_in is not None
            for seat in [seat for seat in self.seats if seat.dropped]:
                self._stand_in(seat, policy.stand_in.name, policy.stand_in.disclose)
        elif consequence:
            self._end(consequence)

    def _stand_in(self, seat: Seat, strategy: str, disclosed: bool) -> None:
        """Hand a seat to a bot for good. Its person is paid what they have earned up to now."""
        if not seat.left:
            seat.left = True
            self._minutes.settle(seat, "dropout")
        seat.stand_in, seat.disclosed, seat.told = strategy, disclosed, None
        self.states = [(other, state) for other, state in self.states if other is not seat]
        self.clocks.note_presence(seat, True, self._minutes.now)
        self._minutes.note("stood_in", {"strategy": strategy}, seat.participant)

    def _finish(self) -> None:
        try:
            plain(self._driver.carry if self.part.threads_in_all > 1 else None)
        except ValueError as error:
            return self._end("error", cause=f"`table.carry` cannot be kept: {error}", details="")
        return self._end("finished")

    def _end(self, reason: str, forfeiting: list[Seat] | None = None, **about: str) -> None:
        if not self._minutes.round_booked:
            self._minutes.cut_round_short(forfeiting or [])
        for seat in self.seats:
            if not seat.left:
                self._minutes.settle(seat, reason)
        self._minutes.note("world_ended", {"reason": reason, **about})
        self.ended = True
        self._driver.close()

    def _tell(self, resumed: Seat | None = None) -> None:
        for seat in self.seats:
            if seat.connected and not self.ended:
                state = self._sight.state(
                    seat, self._minutes.now, self._first_act_wins, seat is resumed or seat.is_new_to_bot
                )
                if state:
                    self.states.append((seat, state))

"""The one exit: everything that a seat learns of its world is made here."""

from collections.abc import Sequence
from typing import Any, cast

from framasi_agents.messages import PastRound, State
from framasi_agents.wire import pack, unpack
from framasi_games.driver import Driver
from framasi_games.values import plain_number
from framasi_server.play.clocks import Clocks
from framasi_server.play.ledger import Ledger
from framasi_server.play.seats import Seat

MOVES_REPEATED = 16


class Sight:
    def __init__(
        self, world: str, seats: Sequence[Seat], driver: Driver, clocks: Clocks, ledger: Ledger
    ) -> None:
        self._world = world
        self._seats = seats
        self._driver = driver
        self._clocks = clocks
        self._ledger = ledger
        # The kinds of `feedback` under which payoffs are still being kept from the seats.
        self._untold: set[str] = set()

    def observe_round(self, lines: Sequence[dict[str, Any]]) -> None:
        """Let each seat see the round that just ended, given the ledger's lines for it."""
        past, feedback = self._driver.round, self._driver.block.feedback
        if feedback != "round":
            self._untold.add(feedback)
        if past.ends_block:
            self._untold.discard("block")
        told = feedback not in self._untold or self._driver.finished
        for seat, name, line, account in zip(
            self._seats, past.seats, lines, self._ledger.accounts, strict=True
        ):
            moves = past.seen[name]
            last: PastRound = {
                "block": past.block,
                "round": past.number,
                "seat": name,
                "actions": {move["seat"]: move["action"] for move in moves},
                "moves": moves,
                "moves_before": 0,
                "payoff": line["payoff"] if told else None,
                "result": line["result"] if told else None,
                "shown": past.shown[name],
            }
            if past.ends_block:
                if told:
                    last["block_payoff"] = plain_number(account.block_points)
                account.block_points = 0
            if past.number == 1:
                seat.history = []
            seat.history.append(pack(last))
            if before := self._moves_before(moves):
                last["moves"], last["moves_before"] = moves[before:], before
            seat.last = last

    def state(self, seat: Seat, now: int, continuous: bool, resumed: bool) -> State | None:
        """Give the seat's state, or None if nothing that it can see has changed."""
        current, block, clocks, turn = self._driver.round, self._driver.block, self._clocks, seat.turn
        name, between = current.seats[seat.position], clocks.next_round_at is not None
        account, payment = self._ledger.accounts[seat.position], self._ledger.payment
        moves = [] if between else current.seen[name]
        before = self._moves_before(moves)
        knows = not self._untold and (seat.last is not None or block.feedback == "round")
        balance, money, payoff = account.balance, account.money, None
        # A net's seats see their balance as it moves. Other games pay in secret until the round ends.
        if block.game.net and block.feedback == "round" and not between:
            balance, payoff = balance + current.payoffs[name], plain_number(current.payoffs[name])
            money = payment.text(payment.earned(balance, account.prizes)) if payoff else money
        visible = {
            "type": "state",
            "world": self._world,
            "seat": name,
            "thread": seat.thread,
            "block": current.block,
            "game": block.name,
            "round": current.number,
            "rounds": block.rounds if block.continuation is None else None,
            "turn": seat.turns,
            "question": turn.question.describe() if turn else None,
            "fallback": seat.fallback(clocks.timer.on_timeout) if turn and turn.deadline else None,
            "held": clocks.held or clocks.paused_at is not None,
            "paused": clocks.paused_at is not None,
            "continuous": continuous and turn is not None,
            "payoff": payoff,
            "shown": current.shown[name].copy(),
            "moves": moves[before:],
            "moves_before": before,
            "last": seat.last,
            "balance": plain_number(balance) if knows else None,
            "money": money if knows and payment.pay == "all" else None,
        }
        bots = [current.seats[other.position] for other in self._seats if other.disclosed]
        told = (turn and (clocks.bell_at or turn.deadline), clocks.next_round_at, bots, visible)
        if told == seat.told and not resumed:
            return None
        state = visible.copy()
        state["choice"] = turn.choice if turn else None
        state["remaining_ms"] = clocks.remaining_ms(turn, now)
        state["next_round_ms"] = clocks.next_round_ms(now)
        if resumed or seat.told_of_block != (current.block, bots):
            state.update(rules=block.game.rules_for(name), seats=list(current.seats), bots=bots)
            seat.told_of_block = current.block, bots
        if resumed:
            history = [past for past in map(unpack, seat.history) if past["block"] == current.block]
            state.update(history=history, moves=list(moves), moves_before=0)
        seat.told = told
        return cast(State, state)

    def question(self, seat: Seat) -> dict[str, Any]:
        """Give the part of a state that the seat's periphery gets."""
        return {
            "type": "state",
            "world": self._world,
            "turn": seat.turns,
            "question": seat.turn.question.describe() if seat.turn else None,
            "choice": seat.turn.choice if seat.turn else None,
            "final": self._clocks.timer.close == "all",
            "paused": self._clocks.paused_at is not None,
        }

    def _moves_before(self, moves: Sequence[object]) -> int:
        """Keep states small in a long round. A seat is told of every move, so none slips through."""
        return max(0, len(moves) - len(self._seats) - MOVES_REPEATED)

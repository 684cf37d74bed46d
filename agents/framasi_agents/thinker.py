"""A player in real time: it keeps a pace, and never holds up the event loop."""

import asyncio
import concurrent.futures
import itertools
import random
import threading
from collections.abc import Callable, Sequence

from framasi_agents.messages import State
from framasi_agents.player import Player
from framasi_games.values import Json


class Thinker:
    def __init__(self, player: Player) -> None:
        self._player = player
        self.refused = player.refused
        self._rests_until = 0.0

    async def think(self, state: State, outdated: Callable[[], bool]) -> Json:
        """Respond at a bot's pace. In continuous play, only the newest state is answered."""
        if state["continuous"] and state["question"]:
            clock = asyncio.get_running_loop().time
            await asyncio.sleep(self._rests_until - clock())
            if outdated():
                self._player.see(state)
                return None
            action = await self._respond_aside(state)
            quickness = min(1, self._player.view.rules.get("tick") or 1)
            self._rests_until = clock() + self._player.pace_seconds * quickness * random.uniform(0.5, 1.5)
            return action
        return await self._respond_aside(state)

    async def recall(self, states: Sequence[State]) -> None:
        """Go through the states from before a restart, which brings the strategy's own states back."""
        for state, following in itertools.zip_longest(states, states[1:]):
            if state["continuous"] and (following is None or following["turn"] == state["turn"]):
                self._player.see(state)
            else:
                await self._respond_aside(state)

    async def _respond_aside(self, state: State) -> Json:
        """`respond`, but a strategy that may be slow runs off the event loop."""
        if self._player.strategy.quick or state["question"] is None:
            return self._player.respond(state)
        future: concurrent.futures.Future[Json] = concurrent.futures.Future()

        def work() -> None:
            if future.set_running_or_notify_cancel():
                try:
                    future.set_result(self._player.respond(state))
                except BaseException as error:
                    future.set_exception(error)

        # Not a pool: a strategy that hangs would use up its threads, and keep the process from ending.
        threading.Thread(target=work, daemon=True).start()
        return await asyncio.wrap_future(future)

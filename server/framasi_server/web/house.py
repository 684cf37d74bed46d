"""House bots: players inside the server, which get and send the same messages as any participant."""

import asyncio
import random
from collections.abc import Mapping
from typing import Any, cast

from framasi_agents.messages import State
from framasi_agents.player import Player
from framasi_agents.wire import pack, unpack
from framasi_games.errors import CodeError
from framasi_server.studies.study import HouseBot
from framasi_server.web.host import Host, Peer

# However long it is meant to think, a house bot leaves this share of its turn unused.
SPARE = 0.2


class HouseSeat(Peer):
    """`seen` are the states from before a restart. Going through them restores the strategy's states."""

    def __init__(self, host: Host, bot: HouseBot, seed: str, seen: list[State]) -> None:
        super().__init__()
        assert bot.strategy is not None
        self._host = host
        self._think_ms = bot.think_ms
        self._think_rng = random.Random(f"{seed}:think")
        self._player = Player(bot.strategy, seed)
        self._seen = seen
        self._inbox: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self._task: asyncio.Task[None] | None = None

    def spend(self, now: int) -> None:
        """No rate limit applies."""

    async def send(self, message: Mapping[str, Any]) -> None:
        if message["type"] == "ended":
            self.retire()
        elif message["type"] == "state" or message.get("code") == "illegal_action":
            self._inbox.put_nowait(_private_copy(message))
            if self._task is None:
                self._task = asyncio.create_task(self._play())
                self._host.peers[self] = None

    def retire(self) -> None:
        self._host.peers.pop(self, None)
        self.participant = None
        if self._task:
            self._task.cancel()

    async def _play(self) -> None:
        try:
            for state in self._seen:
                await self._player.think(cast(State, _private_copy(state)))
            self._seen = []
            while True:
                message = await self._inbox.get()
                if message["type"] == "state":
                    state = cast(State, message)
                    await self._answer(state, self._think_rng.uniform(*self._think_ms))
                elif message["ref"] == state["turn"]:
                    self._player.refused(message["message"])
                    await self._answer(state, 0)
        except CodeError as error:
            fault = error
            self._host.apply(lambda directory, now: directory.bot_failed(self, fault, now))

    async def _answer(self, state: State, think_ms: float) -> None:
        action = await self._player.think(state)
        if action is None or state["choice"] is not None:
            return
        if think_ms:
            limit = state["remaining_ms"]
            await asyncio.sleep((think_ms if limit is None else min(think_ms, limit * (1 - SPARE))) / 1000)
        turn = state["turn"]
        await self._host.receive(
            self, {"type": "act", "world": state["world"], "turn": turn, "action": action, "ref": turn}
        )


def _private_copy(message: Mapping[str, Any]) -> dict[str, Any]:
    """A strategy may change what it is shown; the world's own data must not change with it."""
    return cast(dict[str, Any], unpack(pack(message)))

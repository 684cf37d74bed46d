"""A whole study played by bots, over real sockets."""

import asyncio
import contextlib
import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from framasi_agents.bot import play_thread
from framasi_agents.client import Client
from framasi_agents.messages import Done, Ended
from framasi_agents.player import Player
from framasi_agents.strategies.naming import NamedStrategy
from framasi_games.values import Points, exact
from framasi_server.studies.study import Study
from framasi_server.web.server import Server, Settings, serving


@dataclass
class Entrant:
    client: Client
    player: Player
    world: str | None = None
    threads: int = 0
    points: Points = 0
    done: Done | None = None


@dataclass
class Rehearsal:
    entrants: list[Entrant]
    seed: int
    # Each world that was played, and why it ended.
    worlds: dict[str, str]


async def rehearse(
    study: Study,
    strategies: Sequence[NamedStrategy],
    participants: int,
    data: Path,
    on_thread: Callable[[], None],
) -> Rehearsal:
    """Play in waves, each seated in a fixed order, so that a seed gives the same decisions every time."""
    async with serving([study], Settings(data)) as server, contextlib.AsyncExitStack() as stack:
        assert server.host.directory is not None
        rehearsal = Rehearsal([], server.host.directory.lobbies[study.name].seed, {})
        for number, strategy in zip(range(participants), itertools.cycle(strategies)):
            client = await stack.enter_async_context(Client(server.url, strategy=strategy.name))
            rehearsal.entrants.append(
                Entrant(client, study.player(strategy, f"{rehearsal.seed}:participant:{number}"))
            )
        waves = asyncio.create_task(_play_waves(server, study, rehearsal, on_thread))
        stack.callback(waves.cancel)
        while not (await asyncio.wait([waves], timeout=0.5))[0]:
            if server.host.directory is None:
                raise OSError(f"The record in {data} cannot be written.")
        await waves
    return rehearsal


async def _play_waves(
    server: Server, study: Study, rehearsal: Rehearsal, on_thread: Callable[[], None]
) -> None:
    async def play(entrant: Entrant) -> None:
        news: Ended | Done = await play_thread(entrant.client, entrant.player)
        entrant.world = None
        if news["type"] == "ended":
            entrant.threads += 1
            entrant.points += exact(news["balance"])
            rehearsal.worlds[news["world"]] = news["reason"]
            on_thread()
            if not news["threads_left"]:
                await play(entrant)
        else:
            entrant.done = news

    while active := [entrant for entrant in rehearsal.entrants if entrant.done is None]:
        groups: dict[str, list[Entrant]] = {}
        for entrant in active:
            entrant.world = entrant.world or (await entrant.client.contract(study.name))["world"]
            groups.setdefault(entrant.world, []).append(entrant)
        ready = [
            entrant
            for group in groups.values()
            if len(group) == len(study.open_positions)
            for entrant in group
        ]
        if not ready:
            server.host.apply(lambda directory, now: directory.contracts.release_waiting(study.name, now))
        tasks = [asyncio.create_task(play(entrant)) for entrant in ready or active]
        try:
            await asyncio.gather(*tasks)
        finally:
            for task in tasks:
                task.cancel()

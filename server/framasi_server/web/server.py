"""A server from its start to its clean stop."""

import asyncio
import contextlib
import errno
import functools
import os
import secrets
import socket
from collections import Counter
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from aiohttp import web

from framasi_games.errors import Mistake
from framasi_server.record.reader import Reader
from framasi_server.record.writer import Writer
from framasi_server.studies.study import Study
from framasi_server.web.host import Host
from framasi_server.web.house import HouseSeat
from framasi_server.web.pages import Pages
from framasi_server.web.sockets import Sockets

RECORDER_TOKEN_FILE = "recorder.token"


@dataclass(frozen=True)
class Settings:
    data: Path
    host: str = "127.0.0.1"
    port: int = 0
    public_url: str | None = None
    stop_unfinished: bool = False
    demo: bool = False


@dataclass(frozen=True)
class Server:
    url: str
    host: Host
    # It ends only if the server fails.
    running: asyncio.Task[None]


class PortInUse(Mistake):
    pass


@contextlib.asynccontextmanager
async def serving(studies: Sequence[Study], settings: Settings) -> AsyncIterator[Server]:
    """Resume from the data folder, and listen. On leaving, all that was taken is stored and answered."""
    for name, count in Counter(study.name for study in studies).items():
        if count > 1:
            raise Mistake(f"two studies are named `{name}`. Give one another `name`.")
    async with contextlib.AsyncExitStack() as stack:
        writer = stack.enter_context(contextlib.closing(Writer(settings.data)))
        if writer.meta("copy_of"):
            raise Mistake(
                f"{settings.data} is a recorder's copy. It can be exported and replayed, but not served."
            )
        listener = stack.enter_context(_listen(settings.host, settings.port))
        reader = stack.enter_context(contextlib.closing(Reader(settings.data)))
        host = Host(writer, reader, studies, lambda host: functools.partial(HouseSeat, host))
        sockets = Sockets(host, settings.data, _recorder_token(settings.data), settings.public_url)
        app = web.Application()
        app.router.add_get("/ws", sockets.handle)
        Pages(host, settings.demo).add_to(app)
        await host.open(settings.stop_unfinished)
        running = asyncio.create_task(host.run())
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        stack.push_async_callback(runner.cleanup)
        site = web.SockSite(runner, listener, backlog=4096)
        await site.start()
        address = f"[{settings.host}]" if ":" in settings.host else settings.host
        try:
            yield Server(f"http://{address}:{listener.getsockname()[1]}", host, running)
        finally:
            await site.stop()
            host.stop()
            await running
            for peer in list(host.peers):
                peer.retire()
            await sockets.close_all()


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except (OSError, TypeError) as error:
        if isinstance(error, OSError) and error.errno == errno.EADDRINUSE:
            raise PortInUse(
                f"port {port} is in use. Stop what listens there, or pick another --port."
            ) from None
        raise Mistake(f"cannot listen on {host}, port {port}: {error}.") from None


def _recorder_token(data: Path) -> str:
    file = data / RECORDER_TOKEN_FILE
    if not file.exists() or not file.read_text(encoding="utf-8").strip():
        with os.fdopen(os.open(file, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "w") as stream:
            stream.write(secrets.token_hex(24) + "\n")
    return file.read_text(encoding="utf-8").strip()

"""The recorder agent: it follows a server's record, with no gap."""

from typing import Any, Protocol

from websockets.asyncio.client import ClientConnection

from framasi_agents.connection import keep_connected, socket_url
from framasi_agents.messages import PROTOCOL, Refusal
from framasi_agents.wire import pack, unpack


class Copy(Protocol):
    """Where a recorder keeps what it receives."""

    def begin(self, record: str, length: int) -> int:
        """Learn which record the server has, and how long it is. Give the last `seq` held."""

    def keep(self, events: list[dict[str, Any]]) -> None:
        """Store the next events."""


async def follow(url: str, token: str, copy: Copy) -> None:
    """Copy the record until cancelled, waiting for the server whenever it is away."""

    async def talk(socket: ClientConnection) -> None:
        await socket.send(pack({"type": "hello", "protocol": PROTOCOL, "kind": "recorder", "token": token}))
        async for frame in socket:
            message = unpack(frame)
            if message["type"] == "welcome":
                after = copy.begin(message["record"], message["seq"])
                await socket.send(pack({"type": "subscribe", "after": after}))
            elif message["type"] == "events":
                copy.keep(message["events"])
            elif message["type"] == "error":
                raise Refusal(message["code"], message["message"])

    await keep_connected(socket_url(url), talk, None)

"""A client that knows only docs/protocol.md. It shares no code with framasi."""

import asyncio
import json

import msgpack
from websockets.asyncio.client import connect


class Peer:
    def __init__(self, socket, binary):
        self.socket, self.binary = socket, binary
        self.received = []

    @classmethod
    async def connect(cls, server, binary=False, **options):
        return cls(await connect(server.socket_url, proxy=None, **options), binary)

    @classmethod
    async def greet(cls, server, binary=False, **hello):
        peer = await cls.connect(server, binary)
        peer.welcome = await peer.ask(**{"type": "hello", "protocol": 1, "kind": "human", **hello})
        assert peer.welcome["type"] == "welcome", peer.welcome
        return peer

    @classmethod
    async def join(cls, server, study="study", **options):
        peer = await cls.greet(server, **options)
        peer.contracted = await peer.ask(type="contract", study=study)
        assert peer.contracted["type"] == "contracted", peer.contracted
        return peer

    async def send(self, **message):
        await self.socket.send(msgpack.packb(message) if self.binary else json.dumps(message))

    async def receive(self):
        frame = await asyncio.wait_for(self.socket.recv(), 30)
        assert isinstance(frame, bytes) == self.binary
        self.received.append(msgpack.unpackb(frame) if self.binary else json.loads(frame))
        return self.received[-1]

    async def ask(self, **message):
        await self.send(**message)
        return await self.receive()

    async def until(self, *kinds):
        while (message := await self.receive())["type"] not in kinds:
            pass
        return message

    async def act(self, state, action, **fields):
        await self.send(type="act", world=state["world"], turn=state["turn"], action=action, **fields)
        return await self.until("ack", "error")

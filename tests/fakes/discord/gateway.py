"""The websocket: hello, identify, resume, heartbeats and events, over any number of shards."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass

from aiohttp import WSMsgType, web

from tests.fakes.discord import world

PRIVILEGED = 1 << 1 | 1 << 8 | 1 << 15


@dataclass
class Session:
    socket: web.WebSocketResponse
    sequence: int = 0

    async def send(self, event, data):
        self.sequence += 1
        with suppress(ConnectionError):
            await self.socket.send_json({"op": 0, "t": event, "s": self.sequence, "d": data})


class Gateway:
    def __init__(self, fake, shards):
        self.shards = shards
        self.identifies = []
        self.close_codes = []
        """How the bot ended each connection."""
        self.refusal = None
        """A close code to answer IDENTIFY with."""
        self._fake = fake
        self._sessions = {}

    def _shard_of(self, guild):
        return (guild.id >> 22) % self.shards

    async def dispatch(self, guild, event, data):
        if session := self._sessions.get(self._shard_of(guild)):
            await session.send(event, data)

    async def invalidate(self):
        """Makes every shard identify anew, so that what happened in between is never replayed."""
        for session in list(self._sessions.values()):
            await session.socket.send_json({"op": 9, "d": False})

    async def close(self):
        for session in list(self._sessions.values()):
            await session.socket.close()

    async def handle(self, request):
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        with suppress(ConnectionError):
            await socket.send_json({"op": 10, "d": {"heartbeat_interval": 41_250}})
            while (frame := await socket.receive()).type is WSMsgType.TEXT:
                sent = json.loads(frame.data)
                if sent["op"] == 1:
                    # discord.py notes a beat after sending it, and takes an instant answer for a late one.
                    await asyncio.sleep(self._fake.latency)
                    await socket.send_json({"op": 11})
                elif sent["op"] == 2:
                    await self._identify(socket, sent["d"])
                elif sent["op"] == 6:
                    session = self._sessions[int(sent["d"]["session_id"])]
                    session.socket = socket
                    await session.send("RESUMED", {})
        self.close_codes.append(socket.close_code)
        return socket

    async def _identify(self, socket, sent):
        self.identifies.append(sent)
        shard, count = sent.get("shard", (0, 1))
        guilds = [guild for guild in self._fake.guilds.values() if self._shard_of(guild) == shard]
        refusals = {
            4004: sent["token"] != world.TOKEN,
            4010: count != self.shards,
            4011: len(guilds) > 2500,
            4014: sent["intents"] & PRIVILEGED,
        }
        if code := self.refusal or next((code for code, applies in refusals.items() if applies), None):
            await socket.close(code=code)
            return
        session = self._sessions[shard] = Session(socket)
        ready = {
            "v": 10,
            "user": world.user(),
            "application": {"id": str(world.BOT_ID), "flags": 0},
            "guilds": [{"id": str(guild.id), "unavailable": True} for guild in guilds],
            "session_id": str(shard),
            "resume_gateway_url": self._fake.gateway_url,
            "shard": [shard, count],
        }
        await session.send("READY", ready)
        for guild in guilds:
            if not guild.unavailable:
                await session.send("GUILD_CREATE", guild.gateway_payload())

"""Thousands of PDAs in one process.

A general WebSocket client would use more of the two cores than the server does, so this one only
frames text, and reduces a map to a digest of its marker ids.
"""

import asyncio
import json
import re
import time
import zlib
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import xor
from typing import Any

from game.runtime.open_files import allow_many_sockets
from tests.support.services import HOST

# Every marker's encoding starts like this.
_MARKER_ID = re.compile(rb'\{"id":"([0-9a-f]{16})","kind"')
_PING, _TEXT, _PONG = 9, 1, 10


def digest(marker_ids: Iterable[bytes]) -> int:
    return reduce(xor, map(zlib.crc32, marker_ids), 0)


@lru_cache(maxsize=256)
def _read(frame: bytes) -> tuple[int, tuple[str, ...], bool]:
    """How it changes a digest, the ids that it removes, and whether it asks for a pong."""
    messages = json.loads(frame)
    gone = tuple(one["id"] for one in messages if one["type"] == "marker.disappear")
    new = [one["marker"]["id"] for one in messages if one["type"] == "marker.appear"]
    return digest(one.encode() for one in (*gone, *new)), gone, any(one["type"] == "ping" for one in messages)


class Crowd:
    def __init__(self) -> None:
        allow_many_sockets()
        self.phones: list[Phone] = []
        # By marker id: how many phones saw it go, and when the last did.
        self.seen_going: dict[str, int] = defaultdict(int)
        self.last_seen_going: dict[str, float] = {}

    async def connect(self, port: int, tokens: list[str], *, wait_for_snapshots: bool = True) -> None:
        loop = asyncio.get_running_loop()
        opened = (
            loop.create_connection(lambda token=token: Phone(self, token), HOST, port) for token in tokens
        )
        phones = [phone for _transport, phone in await asyncio.gather(*opened)]
        self.phones += phones
        await asyncio.gather(*(phone.has_map if wait_for_snapshots else phone.is_open for phone in phones))

    def hang_up(self) -> None:
        for phone in self.phones:
            phone.transport.abort()
        self.phones = []

    async def until_all_saw_go(self, marker_id: str) -> float:
        async with asyncio.timeout(60):
            while self.seen_going[marker_id] < len(self.phones):
                await asyncio.sleep(0.005)
        return self.last_seen_going[marker_id]


class Phone(asyncio.Protocol):
    transport: Any

    def __init__(self, crowd: Crowd, token: str) -> None:
        loop = asyncio.get_running_loop()
        self.crowd, self.token, self.buffer, self.digest = crowd, token, bytearray(), 0
        self.is_open, self.has_map, self.lost = loop.create_future(), loop.create_future(), False

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        transport.write(
            f"GET /ws/pda/ HTTP/1.1\r\nHost: {HOST}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Key: {'A' * 22}==\r\nSec-WebSocket-Version: 13\r\n"
            f"Authorization: Bearer {self.token}\r\n\r\n".encode()
        )

    def connection_lost(self, error: Exception | None) -> None:
        self.lost = True
        for waiting in (self.is_open, self.has_map):
            if not waiting.done():
                waiting.set_result(None)

    def send(self, payload: bytes, opcode: int = _TEXT) -> None:
        # Under 126 bytes, and masked with zeros.
        if not self.lost:
            self.transport.write(bytes([0x80 | opcode, 0x80 | len(payload), 0, 0, 0, 0]) + payload)

    def data_received(self, data: bytes) -> None:
        buffer = self.buffer
        buffer += data
        if not self.is_open.done():
            if b"\r\n\r\n" not in buffer:
                return
            del buffer[: buffer.index(b"\r\n\r\n") + 4]
            self.is_open.set_result(None)
        while len(buffer) >= 2:
            start = {126: 4, 127: 10}.get(buffer[1], 2)
            end = start + (buffer[1] if start == 2 else int.from_bytes(buffer[2:start]))
            if len(buffer) < end:
                return
            opcode, payload = buffer[0] & 15, bytes(buffer[start:end])
            del buffer[:end]
            if opcode == _PING:
                self.send(payload, _PONG)
            elif opcode == _TEXT:
                self._on_frame(payload)

    def _on_frame(self, frame: bytes) -> None:
        # A snapshot need not be the first of its frame, and overrides what came before it.
        if (start := frame.find(b'{"type":"snapshot"')) > 0:
            markers = frame.index(b'"markers":[', start)
            end = frame.index(b"]}", markers) + 2
            self.digest = digest(_MARKER_ID.findall(frame, markers, end))
            if not self.has_map.done():
                self.has_map.set_result(None)
            frame = b"[" + frame[end:].removeprefix(b",")
        change, gone, pinged = _read(frame)
        self.digest ^= change
        for marker_id in gone:
            self.crowd.seen_going[marker_id] += 1
            self.crowd.last_seen_going[marker_id] = time.perf_counter()
        if pinged:
            self.send(b'{"type":"pong"}')

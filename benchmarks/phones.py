"""Phones that cost little enough for thousands of them to run beside the server.

A general WebSocket client would use more of the two cores than the server does, so these only frame text.
"""

import asyncio
import gzip
import json
import re
import time
import zlib
from collections.abc import Iterable
from functools import lru_cache, reduce
from operator import xor
from typing import Any

from tests.support.services import HOST
from world.geo.cells import cell_at

# Every marker's encoding starts like this.
_MARKER_ID = re.compile(rb'\{"id":"([0-9a-f]{16})","kind"')
_PING, _TEXT, _BINARY, _PONG = 9, 1, 2, 10
# In degrees, half of what a PDA of 390 by 640 pixels asks for at its walking zoom.
HALF_HEIGHT, HALF_WIDTH = 0.00266, 0.0028
# It follows its player once they leave the middle half of the screen.
PANS_AT_HEIGHT, PANS_AT_WIDTH = 0.0011, 0.00105

Marker = dict[str, Any]
# By marker id: how many phones saw it go, and when the last did.
Goings = dict[str, tuple[int, float]]


class Truth:
    """The markers of a fresh snapshot."""

    def __init__(self, markers: list[Marker]) -> None:
        self.digest = digest(one["id"].encode() for one in markers)
        self.everywhere = {one["id"] for one in markers if one["kind"] != "artifact"}
        self.by_cell: dict[str, set[str]] = {}
        for one in markers:
            if one["kind"] == "artifact":
                self.by_cell.setdefault(cell_at(one["latitude"], one["longitude"]), set()).add(one["id"])


def digest(marker_ids: Iterable[bytes]) -> int:
    return reduce(xor, map(zlib.crc32, marker_ids), 0)


class Phone(asyncio.Protocol):
    path = "/ws/pda/"
    transport: Any

    def __init__(self, token: str, goings: Goings, place: tuple[float, float]) -> None:
        self.token, self.goings, self.place = token, goings, place

    async def connect(self, port: int) -> None:
        loop = asyncio.get_running_loop()
        self.is_open, self.has_map = loop.create_future(), loop.create_future()
        self.buffer, self.lost, self.bytes = bytearray(), False, 0
        await loop.create_connection(lambda: self, HOST, port)

    def connection_made(self, transport: Any) -> None:
        self.transport = transport
        self._write(
            f"GET {self.path} HTTP/1.1\r\nHost: {HOST}\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            f"Sec-WebSocket-Key: {'A' * 22}==\r\nSec-WebSocket-Version: 13\r\n"
            f"Authorization: Bearer {self.token}\r\n\r\n".encode()
        )

    def connection_lost(self, error: Exception | None) -> None:
        self.lost = True
        for waiting in (self.is_open, self.has_map):
            if not waiting.done():
                waiting.set_result(None)

    def send(self, payload: bytes, opcode: int = _TEXT) -> None:
        size = len(payload)
        length = bytes([0x80 | size]) if size < 126 else b"\xfe" + size.to_bytes(2)
        # Masked with zeros.
        self._write(bytes([0x80 | opcode]) + length + bytes(4) + payload)

    def walk_to(self, place: tuple[float, float]) -> None:
        self.place = place
        self.send(b'{"type":"location","latitude":%.6f,"longitude":%.6f,"accuracy":8}' % place)

    def data_received(self, data: bytes) -> None:
        buffer = self.buffer
        buffer += data
        self.bytes += len(data)
        if not self.is_open.done():
            if b"\r\n\r\n" not in buffer:
                return
            del buffer[: buffer.index(b"\r\n\r\n") + 4]
            self.is_open.set_result(None)
            self.on_open()
        while len(buffer) >= 2:
            start = {126: 4, 127: 10}.get(buffer[1], 2)
            end = start + (buffer[1] if start == 2 else int.from_bytes(buffer[2:start]))
            if len(buffer) < end:
                return
            opcode, payload = buffer[0] & 15, bytes(buffer[start:end])
            del buffer[:end]
            if opcode == _PING:
                self.send(payload, _PONG)
            elif opcode in (_TEXT, _BINARY):
                self.on_frame(payload if opcode == _TEXT else gzip.decompress(payload))

    def on_open(self) -> None:
        pass

    def on_frame(self, frame: bytes) -> None:
        raise NotImplementedError

    def is_true(self, truth: Truth) -> bool:
        raise NotImplementedError

    def _write(self, data: bytes) -> None:
        if not self.lost:
            self.bytes += len(data)
            self.transport.write(data)

    def _saw_go(self, marker_id: str) -> None:
        self.goings[marker_id] = self.goings.get(marker_id, (0, 0))[0] + 1, time.perf_counter()

    def _got_map(self) -> None:
        if not self.has_map.done():
            self.has_map.set_result(None)


class WholePhone(Phone):
    """The PDA of 1.0.0. Its map is reduced to a digest of the marker ids."""

    digest = 0

    def on_frame(self, frame: bytes) -> None:
        # A snapshot need not be the first of its frame, and overrides what came before it.
        if (start := frame.find(b'{"type":"snapshot"')) > 0:
            markers = frame.index(b'"markers":[', start)
            end = frame.index(b"]}", markers) + 2
            self.digest = digest(_MARKER_ID.findall(frame, markers, end))
            self._got_map()
            frame = b"[" + frame[end:].removeprefix(b",")
        change, gone, pinged = _digested(frame)
        self.digest ^= change
        for marker_id in gone:
            self._saw_go(marker_id)
        if pinged:
            self.send(b'{"type":"pong"}')

    def is_true(self, truth: Truth) -> bool:
        return self.digest == truth.digest


class PdaPhone(Phone):
    """Today's PDA, with a map that follows its player."""

    path = "/ws/pda/?hello=1"

    def __init__(self, token: str, goings: Goings, place: tuple[float, float]) -> None:
        super().__init__(token, goings, place)
        self.center, self.game_tag, self.is_in_step = place, "", True
        # By marker id.
        self.tags: dict[str, str] = {}
        self.view: dict[str, Any] = {}

    def on_open(self) -> None:
        cursor = self.game_tag + "".join(self.tags.values())
        self._say(type="hello", cursor=cursor, view=self._box(), gzip=True)

    def walk_to(self, place: tuple[float, float]) -> None:
        super().walk_to(place)
        if abs(place[0] - self.center[0]) > PANS_AT_HEIGHT or abs(place[1] - self.center[1]) > PANS_AT_WIDTH:
            self.center = place
            self._say(type="view", view=self._box())

    def on_frame(self, frame: bytes) -> None:
        for message in _parsed(frame):
            match message["type"]:
                case "marker.appear" | "marker.update" as kind:
                    marker = message["marker"]
                    self.is_in_step &= (marker["id"] in self.tags) == (kind == "marker.update")
                    self.tags[marker["id"]] = marker["tag"]
                case "marker.disappear":
                    self.is_in_step &= self.tags.pop(message["id"], None) is not None
                    self._saw_go(message["id"])
                case "ping":
                    self.send(b'{"type":"pong"}')
                case "view":
                    self.view = message["view"]
                case "game":
                    self.game_tag = ""
                case "snapshot":
                    self._take_snapshot(message)

    def is_true(self, truth: Truth) -> bool:
        cells = self.view.get("cells") or ()
        expected = truth.everywhere.union(*(truth.by_cell.get(cell, ()) for cell in cells))
        return self.is_in_step and self.view.get("complete", False) and self.tags.keys() == expected

    def _take_snapshot(self, snapshot: dict[str, Any]) -> None:
        gone = set(snapshot["gone"]) if "gone" in snapshot else set(self.tags.values())
        self.tags = {key: tag for key, tag in self.tags.items() if tag not in gone}
        self.tags.update((marker["id"], marker["tag"]) for marker in snapshot["markers"])
        self.game_tag, self.view = snapshot["gameTag"], snapshot["view"]
        self._got_map()

    def _box(self) -> dict[str, float]:
        latitude, longitude = self.center
        south, north = round(latitude - HALF_HEIGHT, 5), round(latitude + HALF_HEIGHT, 5)
        west, east = round(longitude - HALF_WIDTH, 5), round(longitude + HALF_WIDTH, 5)
        return {"south": south, "west": west, "north": north, "east": east}

    def _say(self, **message: Any) -> None:
        self.send(json.dumps(message, separators=(",", ":")).encode())


@lru_cache(maxsize=256)
def _parsed(frame: bytes) -> list[dict[str, Any]]:
    return json.loads(frame)


@lru_cache(maxsize=256)
def _digested(frame: bytes) -> tuple[int, tuple[str, ...], bool]:
    """How it changes a digest, the ids that it removes, and whether it asks for a pong."""
    messages = json.loads(frame)
    gone = tuple(one["id"] for one in messages if one["type"] == "marker.disappear")
    new = [one["marker"]["id"] for one in messages if one["type"] == "marker.appear"]
    return digest(one.encode() for one in (*gone, *new)), gone, any(one["type"] == "ping" for one in messages)

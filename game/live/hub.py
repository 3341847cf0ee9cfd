"""One hub per process and game follows the event log and serves all of that game's sockets."""

import asyncio
import contextlib
import logging
import time
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import Any, Protocol, TypeVar

from channels.layers import get_channel_layer
from django.utils import timezone

from game.live import threads
from game.live.changes import Changes, read_changes
from game.live.sockets import OUT_OF_STEP, SIGNED_OUT, LiveSocket, keep_alive
from world.db import outages
from world.engine import nudges
from world.models import Game

logger = logging.getLogger(__name__)
logger.addFilter(outages.in_one_line)

LOOK_EVERY_SECONDS = 1.0
# The first change goes at once; those that follow within this time go together.
BATCH_SECONDS = 0.02
# After sending for so long, it lets requests in: a call for help must not wait behind a crowd's maps.
SENDING_SECONDS = 0.01
# Layer groups expire, and a subscription may not survive a restart of Redis.
RESUBSCRIBE_SECONDS = 60


class Audience(Protocol):
    """Sockets that are shown the same kind of thing."""

    def sockets(self) -> Iterable[LiveSocket]: ...

    def prepare(self) -> Callable[[Changes], Any]:
        """The reading to do next. It runs in a thread, so it must share nothing that changes."""

    def apply(self, reading: Any) -> Iterable[LiveSocket]:
        """Queue the messages that follow from the reading, and say which sockets may have some."""


AnyAudience = TypeVar("AnyAudience", bound=Audience)

hubs: dict[int, "Hub"] = {}


def wake(game_id: int) -> None:
    if game_id in hubs:
        hubs[game_id].wake.set()


class Hub:
    def __init__(self, game_id: int) -> None:
        self.game_id = game_id
        self.audiences: dict[type, Any] = {}
        self.wake = asyncio.Event()
        self._loop = asyncio.get_running_loop()
        self._cursor: int | None = None
        self._next_keep_alive = 0.0

    @classmethod
    def of(cls, game_id: int) -> "Hub":
        if game_id not in hubs:
            hubs[game_id] = cls(game_id)
            threads.start_task(hubs[game_id]._run())
        return hubs[game_id]

    def audience(self, kind: Callable[["Hub"], AnyAudience]) -> AnyAudience:
        assert isinstance(kind, type)
        if kind not in self.audiences:
            self.audiences[kind] = kind(self)
        return self.audiences[kind]

    def sockets(self) -> Iterator[LiveSocket]:
        return chain.from_iterable(audience.sockets() for audience in self.audiences.values())

    def call(self, work: Callable[..., None], *args: Any) -> None:
        """Run it in the hub's thread: at once if this is that thread."""
        try:
            is_here = asyncio.get_running_loop() is self._loop
        except RuntimeError:
            is_here = False
        if is_here:
            work(*args)
        else:
            self._loop.call_soon_threadsafe(work, *args)

    async def _run(self) -> None:
        listener = threads.start_task(self._listen())
        try:
            while any(self.sockets()):
                self.wake.clear()
                rested_at = time.monotonic() + BATCH_SECONDS
                await self._step()
                await asyncio.sleep(max(rested_at - time.monotonic(), 0))
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(LOOK_EVERY_SECONDS - BATCH_SECONDS):
                        await self.wake.wait()
        finally:
            del hubs[self.game_id]
            listener.cancel()

    async def _step(self) -> None:
        due: list[LiveSocket] = []
        try:
            due = await self._catch_up()
        except Game.DoesNotExist:
            for socket in self.sockets():
                socket.close_code = SIGNED_OUT
                due.append(socket)
        except Exception:
            logger.exception("The hub of game %s failed and will try again", self.game_id)
        if time.monotonic() >= self._next_keep_alive:
            self._next_keep_alive = time.monotonic() + LOOK_EVERY_SECONDS * 0.9
            due += keep_alive(self.sockets(), timezone.now())
        since = time.monotonic()
        for socket in due:
            if time.monotonic() - since > SENDING_SECONDS:
                await asyncio.sleep(0)
                since = time.monotonic()
            if socket.queued or socket.close_code:
                try:
                    await socket.flush()
                except Exception as error:
                    logger.warning("A socket missed messages and is closed, so that it resyncs: %r", error)
                    socket.close_code = OUT_OF_STEP

    async def _catch_up(self) -> list[LiveSocket]:
        readers = [(audience, audience.prepare()) for audience in self.audiences.values()]

        def read() -> tuple[Changes, list[Any]]:
            changes = read_changes(self.game_id, self._cursor)
            return changes, [reader(changes) for _audience, reader in readers]

        changes, readings = await threads.in_thread(threads.HUBS, read)
        # Should an audience fail half way, the next step reads everything.
        self._cursor = None
        due: list[LiveSocket] = []
        for (audience, _reader), reading in zip(readers, readings, strict=True):
            due += audience.apply(reading)
        self._cursor = changes.cursor
        return due

    async def _listen(self) -> None:
        while True:
            try:
                await self._follow_nudges()
            except Exception as error:
                logger.warning("The hub hears no nudges, and looks each second meanwhile: %r", error)
                await asyncio.sleep(5)

    async def _follow_nudges(self) -> None:
        layer, group = get_channel_layer(), nudges.group_name(self.game_id)
        channel = await layer.new_channel()
        try:
            await layer.group_add(group, channel)
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(RESUBSCRIBE_SECONDS):
                    while True:
                        if not nudges.is_own(await layer.receive(channel)):
                            self.wake.set()
        finally:
            await layer.group_discard(group, channel)
            self.wake.set()

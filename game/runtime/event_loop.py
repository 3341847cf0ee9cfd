"""An event loop for Windows, where Twisted needs select(), and select() fails beyond 512 sockets."""

import asyncio
import selectors
from collections import ChainMap
from collections.abc import Mapping
from typing import Any

from twisted.internet import asyncioreactor

GROUP_SIZE = 500
# Only one group can be waited on, so the others are heard at most this late.
TURN_SECONDS = 0.005


class GroupedSelector(selectors.BaseSelector):
    def __init__(self) -> None:
        self._groups = [selectors.SelectSelector()]

    def register(self, fileobj: Any, events: int, data: Any = None) -> selectors.SelectorKey:
        if all(len(group.get_map()) >= GROUP_SIZE for group in self._groups):
            self._groups.append(selectors.SelectSelector())
        with_room = next(group for group in self._groups if len(group.get_map()) < GROUP_SIZE)
        return with_room.register(fileobj, events, data)

    def unregister(self, fileobj: Any) -> selectors.SelectorKey:
        for group in self._groups:
            if fileobj in group.get_map():
                return group.unregister(fileobj)
        raise KeyError(fileobj)

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        # Windows refuses to select from nothing. The loop's own wake-up socket is always in the first.
        first, *others = (group for group in self._groups if group.get_map())
        ready = [one for group in others for one in group.select(0)]
        if ready:
            timeout = 0
        elif others:
            timeout = TURN_SECONDS if timeout is None else min(timeout, TURN_SECONDS)
        return first.select(timeout) + ready

    def get_map(self) -> Mapping[Any, selectors.SelectorKey]:
        maps: list[Any] = [group.get_map() for group in self._groups]
        return ChainMap(*maps)


def install() -> None:
    """Call it before Daphne is imported, which otherwise installs a loop of its own."""
    if selectors.DefaultSelector is selectors.SelectSelector:
        asyncioreactor.install(asyncio.SelectorEventLoop(GroupedSelector()))

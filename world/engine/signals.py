"""Typed signals, by which a part of the game hears of another without importing its actions.

    player_died = Signal[[Lock, Player], None]()  # In the sender's module `signals`.
    player_died.send(lock, player)
    System(receivers=(player_died.calls(drop_the_flag),))

One that is given a `Lock` runs inside the transaction that caused it. One that is named `ask_...` only reads.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import Any, Generic, ParamSpec, TypeVar

from world.engine.systems import Receiver, System, declared

Given = ParamSpec("Given")
Answer = TypeVar("Answer")


class Signal(Generic[Given, Answer]):
    def calls(self, function: Callable[Given, Answer]) -> Receiver:
        return Receiver(self, function)

    def send(self, *args: Given.args, **kwargs: Given.kwargs) -> list[Answer]:
        """To every receiver, in the order of the installed apps. One that raises undoes the whole action."""
        return [function(*args, **kwargs) for function in _receivers(self, declared())]

    def receivers_in(self, system: System) -> list[Callable[Given, Answer]]:
        return [one.function for one in system.receivers if one.signal is self]


@lru_cache(maxsize=256)
def _receivers(signal: Signal[Any, Any], systems: tuple[System, ...]) -> list[Callable[..., Any]]:
    return [function for system in systems for function in signal.receivers_in(system)]

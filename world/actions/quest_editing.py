from typing import Any

from world.actions.signals import target_renamed
from world.engine.lock import Lock


def target_changed(lock: Lock, target: Any) -> None:
    """For a system that has renamed a row, so that the quests which name it are read again."""
    target_renamed.send(lock, target)

"""Imported by the settings, so it imports nothing."""

from typing import Any


def beat_entry(task: str, seconds: float) -> dict[str, Any]:
    # `expires` keeps a worker that comes back from replaying the ticks it missed.
    return {"task": task, "schedule": seconds, "options": {"expires": max(seconds, 2)}}

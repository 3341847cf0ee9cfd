import pytest
from channels.layers import channel_layers

from game.live import hub, threads
from game.pda.audience import follow_fix
from tests.support.sockets import SocketRig
from world.tracking import positions


@pytest.fixture
def live(db, clock, monkeypatch):
    """Nothing commits inside a test, so no nudge is sent: hubs find every change by looking."""
    rig = SocketRig()
    monkeypatch.setattr(threads, "in_thread", rig.in_thread)
    monkeypatch.setattr(hub, "LOOK_EVERY_SECONDS", 0.002)
    monkeypatch.setattr(hub, "BATCH_SECONDS", 0)
    monkeypatch.setattr(positions, "listeners", [follow_fix])
    monkeypatch.setattr(channel_layers, "backends", {})
    yield rig
    rig.close()

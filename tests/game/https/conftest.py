import socket
from types import SimpleNamespace

import psutil
import pytest


@pytest.fixture(autouse=True)
def interfaces(monkeypatch, settings, tmp_path):
    """The laptop's addresses by interface, for a test to change. `eth9` is down."""
    settings.DATA_DIR = tmp_path
    known = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "eth9": "10.9.9.9",
        "wan": "203.0.113.7",
        "wlan0": "192.168.1.20",
    }

    def listing():
        return {name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in known.items()}

    monkeypatch.setattr(psutil, "net_if_addrs", listing)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: {"eth9": SimpleNamespace(isup=False)})
    return known

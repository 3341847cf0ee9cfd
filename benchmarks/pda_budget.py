"""What the PDA costs a phone: its first load, and an hour of a busy game."""

import contextlib
import socket
import tempfile
import threading
import time
from pathlib import Path
from random import Random

from tests.support.browser import Chromium
from tests.support.server import Server
from tests.support.services import HOST
from world.geo.geometry import Place, travel

SPAWNS = 200
# 200 artifacts on the default 30 minute timer, each found as soon as it is back.
PICKUPS_AN_HOUR = 400
SECONDS = 90
WALKING_SPEED = 1.3


class CountingProxy:
    """Counts the bytes of both directions above TCP, headers and WebSocket framing included."""

    def __init__(self, port: int) -> None:
        self.total, self._target = 0, port
        self._listener = socket.create_server((HOST, 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self) -> None:
        while True:
            near, far = self._listener.accept()[0], socket.create_connection((HOST, self._target))
            for ends in ((near, far), (far, near)):
                threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source: socket.socket, sink: socket.socket) -> None:
        with contextlib.suppress(OSError):
            while chunk := source.recv(65536):
                self.total += len(chunk)
                sink.sendall(chunk)
            sink.shutdown(socket.SHUT_WR)


def main() -> None:
    rng, center = Random(1), Place(50.123, 30.456)
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)).start() as server:
        gm = server.new_game(holdSeconds=0, inventorySlots=500)
        places = [travel(center, rng.uniform(0, 360), 700 * rng.random() ** 0.5) for _ in range(SPAWNS)]
        artifacts = [gm.spawn(respawnEnabled=True, **place._asdict()) for place in places]
        other, proxy, chromium = gm.new_player("Other"), CountingProxy(server.port), Chromium()
        try:
            link = gm.new_player().join_url.replace(str(server.port), str(proxy.port), 1)
            phone = chromium.phone(link, center._asdict())
            phone.open("more").get_by_text("✓ Ready for no signal").wait_for()
            print(f"first load, with the offline copy and {SPAWNS} markers: {proxy.total / 1000:.0f} KB")
            phone.open("map")
            proxy.total, started = 0, time.monotonic()
            for second in range(SECONDS):
                phone.walk_to(
                    travel(travel(center, 90, second * WALKING_SPEED), rng.uniform(0, 360), 3)._asdict(), 8
                )
                if second % (3600 // PICKUPS_AN_HOUR) == 0:
                    artifact = artifacts.pop()
                    other.extract("start", artifact)
                    phone.page.wait_for_timeout(100)
                    other.extract("complete", artifact)
                    phone.page.wait_for_timeout(100)
                    gm.post(f"artifacts/{artifact['id']}/respawn")
                phone.page.wait_for_timeout(max(started + second + 1 - time.monotonic(), 0) * 1000)
            print(f"an hour, scaled up from {SECONDS} s: {proxy.total * 3600 / SECONDS / 1000:.0f} KB")
        finally:
            chromium.close()


if __name__ == "__main__":
    main()

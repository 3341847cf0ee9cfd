"""How smooth the GM's console is with 1,000 moving players and 5,000 spawns, in headless Chromium."""

import tempfile
import time
from pathlib import Path
from random import Random

from tests.support.browser import Chromium
from tests.support.server import Server

PLAYERS, SPAWNS, SECONDS = 1000, 5000, 10

CROWD = f"""
import random, time
from world.tracking import positions
from world.players.actions import check_in
from world.geo.fixes import Fix
game = Game.objects.get(slug="big")
players, _known = check_in(game=game, names=[f"Player {{n}}" for n in range({PLAYERS})])
print("ready", flush=True)
for _round in range({SECONDS} + 10):
    for n, player in enumerate(players):
        here = Fix(50 + n % 32 / 1600 + random.random() / 1e4, 30 + n // 32 / 1000, 5)
        positions.report(game.pk, player.pk, here)
    positions.save_batch()
    time.sleep(2)
"""

FRAMES = """seconds => new Promise(resolve => {
  const gaps = []; let last = performance.now(); const end = last + seconds * 1000;
  const frame = now => {
    gaps.push(now - last); last = now;
    if (now < end) requestAnimationFrame(frame); else resolve(gaps);
  };
  requestAnimationFrame(frame);
})"""


def main() -> None:
    rng = Random(1)
    with tempfile.TemporaryDirectory() as folder, Server(Path(folder)).start() as server:
        server.new_game("big")
        rows = [f"{50 + rng.random() / 50},{30 + rng.random() / 32}" for _ in range(SPAWNS)]
        table = Path(folder) / "spawns.csv"
        table.write_text("\n".join(["latitude,longitude", *rows]))
        server.command("importfile", "--game", "big", str(table), "--as", "artifacts", "--type", "Flash")
        crowd = server.run_beside("shell", "--command", CROWD)
        crowd.wait_for(lambda: "ready" in crowd.output, "the players")
        chromium = Chromium()
        try:
            page = chromium.admin(server, "big")
            started = time.perf_counter()
            page.reload()
            page.wait_for_selector("#feed li")
            print(f"open: {time.perf_counter() - started:.1f} s")
            page.evaluate(f"() => {{ window.frames_ = ({FRAMES})({SECONDS}); }}")
            while time.perf_counter() - started < SECONDS:
                page.drag_and_drop(
                    "#map", "#map", target_position={"x": rng.randint(380, 540), "y": 360}, steps=20
                )
            gaps = sorted(page.evaluate("window.frames_"))
        finally:
            chromium.close()
    median, p95 = gaps[len(gaps) // 2], gaps[len(gaps) * 95 // 100]
    print(f"frames while panning: median {median:.0f} ms, p95 {p95:.0f} ms, worst {gaps[-1]:.0f} ms")


if __name__ == "__main__":
    main()

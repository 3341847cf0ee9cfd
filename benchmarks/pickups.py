"""How many pickups one game takes in a second, from clients that ask again as soon as they are answered."""

import argparse
import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from statistics import median

from benchmarks.field import MODES, Field, big_field
from benchmarks.load import processor_seconds
from benchmarks.release import VERSIONS
from tests.support.server import fix_at

CLIENTS, PLAYERS, PICKUPS_A_ROUND = 8, 200, 200

# All that goes through Django's cursor during the finishing request, with BEGIN and the savepoints.
STATEMENTS = """
import json
from django.db import connection
from django.test import Client
token, body = json.loads({asked!r})
for step in ("start", "complete"):
    statements = []
    with connection.execute_wrapper(lambda run, *sql: statements.append(sql) or run(*sql)):
        answer = Client(headers=dict(Authorization="Bearer " + token)).post(
            "/api/artifacts/extract/" + step, body, content_type="application/json"
        )
    assert answer.status_code == 200, answer.content
print(len(statements))
"""


def count_statements(field: Field, artifact: dict) -> int:
    asked = json.dumps([field.players[0].token, {"markerId": artifact["markerId"], **fix_at(artifact)}])
    return int(field.server.python(STATEMENTS.format(asked=asked)))


def play_round(field: Field, artifacts: list[dict]) -> tuple[float, float]:
    """Pickups a second, and the web process's milliseconds of CPU for each."""
    players = (field.players[turn % PLAYERS] for turn in range(len(artifacts)))
    before, started = processor_seconds([field.server])[0], time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as clients:
        list(clients.map(lambda player, artifact: player.pick_up(artifact), players, artifacts))
    took, busy = time.perf_counter() - started, processor_seconds([field.server])[0] - before
    return len(artifacts) / took, 1000 * busy / len(artifacts)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mode", choices=MODES, default="embedded")
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()
    with ExitStack() as stack:
        fields = {
            name: stack.enter_context(big_field(options.mode, PLAYERS, 5000, released=released))
            for released, name in VERSIONS.items()
        }
        lying = {name: field.artifacts() for name, field in fields.items()}
        rounds: dict[str, list[tuple[float, float]]] = {name: [] for name in fields}
        # In turns, so that both meet the same machine. The first round is each player's first action.
        for _ in range(1 + options.rounds):
            for name, field in fields.items():
                rounds[name].append(play_round(field, [lying[name].pop() for _ in range(PICKUPS_A_ROUND)]))
        rates = {}
        for name, field in fields.items():
            rates[name], busy = map(median, zip(*rounds[name][1:], strict=True))
            print(
                f"{name}: {rates[name]:.0f} pickups a second; {busy:.1f} ms of server CPU for each; "
                f"{count_statements(field, lying[name].pop())} SQL statements to finish one"
            )
    print(f"pickups a second, now against {VERSIONS[True]}: {rates['now'] / rates[VERSIONS[True]]:.2f}")


if __name__ == "__main__":
    main()

"""Runs every benchmark, each in a process of its own: python -m benchmarks. It takes over an hour."""

import subprocess
import sys

RUNS = (
    "pickups",
    "fan_out",
    "broadcast",
    "load",
    "load --game plain --players 3000",
    "load --game plain --mode postgres --players 10000 --processes 2 --fix-every 10",
    "reconnect",
    "timers",
    "call_for_help",
    "config_load",
    "place_import",
    "console",
    "admin_walk",
    "large_lists",
    "spare",
    "first_load",
    "pda_budget",
    "rehearsal",
    "faults",
    "faults --aimed --results fault-results/aimed",
    "event",
    "event --mode postgres",
)

if __name__ == "__main__":
    failed = []
    for run in RUNS:
        print(f"\n== python -m benchmarks.{run}", flush=True)
        if subprocess.run([sys.executable, "-m", *f"benchmarks.{run}".split()]).returncode:
            failed.append(run)
    sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)

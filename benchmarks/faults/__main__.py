import argparse
import signal
import sys
import time
from statistics import median

from benchmarks import faults
from benchmarks.faults.run import run

LISTED = 20


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=faults.__doc__)
    parser.add_argument("--faults", type=int, default=200, help="at least this many")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--clients", type=int, default=12, help="on each stack")
    parser.add_argument("--without-lock", action="store_true", help="the control, which must fail")
    options = parser.parse_args()
    # In a background job SIGINT is ignored, and the services could then not be stopped with it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    began = time.monotonic()
    outcomes = run(options.faults, options.seed, options.clients, without_lock=options.without_lock)
    for outcome in outcomes:
        print(f"{outcome.stack}: {outcome.faults.total()} faults, {len(outcome.violations)} violations")
        for name, took in sorted(outcome.seconds.items()):
            print(f"  {name}: {len(took)}, next win after {median(took):.1f} s, at worst {max(took):.1f} s")
        print("  " + ", ".join(f"{name}: {count}" for name, count in sorted(outcome.figures.items())))
        for violation in outcome.violations[:LISTED]:
            print(f"  VIOLATION {violation}")
    print(f"Seed {options.seed}, {time.monotonic() - began:.0f} s")
    return int(any(outcome.violations for outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main())

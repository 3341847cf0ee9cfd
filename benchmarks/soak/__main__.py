import argparse
import signal
import sys

from benchmarks import soak
from benchmarks.field import MODES
from benchmarks.soak.run import run

LISTED = 20


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.soak", description=soak.__doc__)
    parser.add_argument("--mode", choices=MODES, default="embedded")
    parser.add_argument("--players", type=int, default=200)
    parser.add_argument("--minutes", type=float, default=120, help="real ones, for the game's 24 hours")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    # Either signal must clean up, also in a background job, where SIGINT is ignored.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.default_int_handler)
    trends, violations = run(options.mode, options.players, options.minutes * 60, options.seed)
    for violation in violations[:LISTED]:
        print(f"VIOLATION {violation}")
    grown = [trend.name for trend in trends if not trend.is_flat]
    print(f"{len(violations)} violations; {'grew: ' + ', '.join(grown) if grown else 'all stayed flat'}")
    return int(bool(violations or grown))


if __name__ == "__main__":
    sys.exit(main())

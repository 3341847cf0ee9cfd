import argparse
import signal
import sys

from benchmarks import event
from benchmarks.event.controls import CONTROLS, run_control
from benchmarks.event.day import Plan
from benchmarks.event.run import run

LISTED = 40


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.event", description=event.__doc__)
    parser.add_argument("--mode", choices=("embedded", "postgres"), default=Plan.mode)
    parser.add_argument("--players", type=int, default=Plan.players)
    parser.add_argument("--real-pdas", type=int, default=Plan.real_pdas, help="of the players, in Chromium")
    parser.add_argument("--minutes", type=float, default=Plan.seconds / 60, help="of play, without outages")
    parser.add_argument("--seed", type=int, default=Plan.seed)
    parser.add_argument(
        "--controls", nargs="*", choices=CONTROLS, help="run these or all; each must be caught"
    )
    options = parser.parse_args()
    if not 0 <= options.real_pdas < options.players or options.minutes < 1:
        parser.error("It needs a player who is simulated, and at least a minute.")
    # In a background job SIGINT is ignored, and the services could then not be stopped with it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    plan = Plan(options.mode, options.players, options.real_pdas, options.minutes * 60, options.seed)
    if options.controls is not None:
        return _run_controls(options.controls or list(CONTROLS), plan)
    violations = run(plan)
    print(*(f"VIOLATION {one}" for one in violations[:LISTED]), f"{len(violations)} violations", sep="\n")
    return int(bool(violations))


def _run_controls(names: list[str], plan: Plan) -> int:
    missed = 0
    for name in names:
        signs = run_control(name, plan)
        print(
            f"Control {name}: {'caught' if all(signs) else 'MISSED'}",
            *filter(None, signs),
            sep="\n  ",
            flush=True,
        )
        missed += not all(signs)
    return int(bool(missed))


if __name__ == "__main__":
    sys.exit(main())

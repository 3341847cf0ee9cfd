import argparse
import signal
import sys
import time
from itertools import count
from pathlib import Path

from benchmarks import faults
from benchmarks.faults.aimed import AimedMatch
from benchmarks.faults.controls.run import CONTROLS, run_control
from benchmarks.faults.match import Match
from benchmarks.faults.results import Outcome, Results, current_commit
from benchmarks.faults.run import run


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.faults", description=faults.__doc__)
    parser.add_argument("--faults", type=int, default=200, help="at least this many in a batch")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--clients", type=int, help="on each stack: 12, or 2 with --aimed")
    parser.add_argument(
        "--aimed", action="store_true", help="at deals at the counter, trails, captures, treatments and undo"
    )
    parser.add_argument(
        "--results", type=Path, default=Path("fault-results"), help="a folder for the batches"
    )
    what = parser.add_mutually_exclusive_group()
    what.add_argument(
        "--until", type=int, help="run new seeds until the folder holds so many faults, and add up"
    )
    what.add_argument("--controls", nargs="*", choices=CONTROLS, help="run these or all; each must be caught")
    what.add_argument("--without-lock", action="store_true", help="the control for the lock, which must fail")
    options = parser.parse_args()
    options.clients = options.clients or (2 if options.aimed else 12)
    # In a background job SIGINT is ignored, and the services could then not be stopped with it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if options.controls is not None:
        return _run_controls(options.controls or list(CONTROLS), options)
    if options.without_lock:
        return _report([run_control("lock", options.seed, options.clients, options.faults)])
    results = Results(options.results)
    if options.until is None:
        return _run_batch(results, options.seed, options)
    for seed in (seed for seed in count(options.seed) if not results.has(seed)):
        if results.faults() >= options.until or _run_batch(results, seed, options):
            break
    print(f"All batches in {results.folder}: {results.faults()} faults", *results.listing(), sep="\n  ")
    return _report(results.total())


def _run_batch(results: Results, seed: int, options: argparse.Namespace) -> int:
    began, commit = time.monotonic(), current_commit()
    outcomes = run(options.faults, seed, options.clients, AimedMatch if options.aimed else Match)
    results.save(seed, commit, outcomes)
    print(f"Seed {seed}, on {commit}, {time.monotonic() - began:.0f} s")
    return _report(outcomes)


def _run_controls(names: list[str], options: argparse.Namespace) -> int:
    missed = 0
    for name in names:
        outcome = run_control(name, options.seed, options.clients)
        signs = CONTROLS[name].signs_in(outcome)
        print(f"{name}: {'caught' if all(signs) else 'MISSED'}, {len(outcome.violations)} violations")
        print(*(f"  {sign[:200]}" for sign in signs if sign), sep="\n", flush=True)
        if not all(signs):
            missed += 1
            _report([outcome])
    return int(bool(missed))


def _report(outcomes: list[Outcome]) -> int:
    for outcome in outcomes:
        print(*outcome.describe(), sep="\n", flush=True)
    return int(any(outcome.violations for outcome in outcomes))


if __name__ == "__main__":
    sys.exit(main())

"""The fault harness: each kind of fault, one of its controls, and its sums."""

from collections import Counter

from benchmarks.faults.controls.run import run_control
from benchmarks.faults.results import Outcome, Results
from benchmarks.faults.run import on_both_stacks


def strike_each_kind_once(trial):
    for name in dict.fromkeys(trial.stack.next_round()):
        trial.strike(name)
    trial.compare_maps()


def test_each_kind_of_fault_breaks_nothing():
    full_stack, embedded = on_both_stacks(seed=1, clients=6, play=strike_each_kind_once)

    assert full_stack.violations + embedded.violations == []
    everywhere = {"frozen server", "power cut", "lost answers", "stalled client"}
    assert {"worker", "beat", "second beat", "Redis", "PostgreSQL", *everywhere} < set(full_stack.faults)
    assert set(embedded.faults) == {"killed server", *everywhere}
    assert full_stack.figures["timers"] > 0
    assert embedded.figures["sockets resumed"] > 0
    assert full_stack.figures["trails"] > 0


def test_without_the_lock_it_finds_things_won_twice():
    outcome = run_control("lock", seed=1, clients=12)

    assert any("happened twice" in violation for violation in outcome.violations)


def test_batches_add_up_and_a_repeated_seed_counts_once(tmp_path):
    results = Results(tmp_path)
    results.save(1, "old", [Outcome("embedded", {"power cut": [9.0]}, Counter(pickups=9))])
    results.save(1, "abc", [Outcome("embedded", {"power cut": [1.0]}, Counter(pickups=2))])
    results.save(2, "def", [Outcome("embedded", {"power cut": [2.0, 3.0]}, Counter(pickups=3), ["Lost"])])

    assert results.total() == [
        Outcome("embedded", {"power cut": [1.0, 2.0, 3.0]}, Counter(pickups=5), ["seed-2: Lost"])
    ]
    assert list(results.listing()) == [
        "seed-1, on abc: 1 faults, 0 violations",
        "seed-2, on def: 2 faults, 1 violations",
    ]

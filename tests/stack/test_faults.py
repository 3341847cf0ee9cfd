"""One round of the fault harness, and its control."""

from benchmarks.faults.run import run


def test_a_round_of_faults_breaks_nothing():
    full_stack, embedded = run(faults=1, seed=1, clients=6)

    assert full_stack.violations + embedded.violations == []
    assert {"worker", "beat", "second beat", "Redis", "PostgreSQL"} < set(full_stack.faults)
    assert set(embedded.faults) == {"embedded process", "stalled client"}
    assert full_stack.figures["timers"] > 0


def test_without_the_lock_it_finds_things_won_twice():
    (outcome,) = run(faults=1, seed=1, clients=12, without_lock=True)

    assert any("happened twice" in violation for violation in outcome.violations)

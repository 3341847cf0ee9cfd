from django.db import transaction
from hypothesis import HealthCheck, seed, settings
from hypothesis.stateful import RuleBasedStateMachine, run_state_machine_as_test

from game.pda import snapshots
from tests.support.clock import START
from world.engine import lock


class GameMachine(RuleBasedStateMachine):
    """Each example starts from the same clock, dice and empty database."""

    def __init__(self, clock):
        super().__init__()
        self.clock = clock
        clock.move_to(START)
        lock.dice.seed(1)
        snapshots._follower_of.cache_clear()
        self.savepoint = transaction.savepoint()

    def teardown(self):
        transaction.savepoint_rollback(self.savepoint)

    @classmethod
    def run(cls, clock, examples=12, steps=30):
        limits = {"max_examples": examples, "stateful_step_count": steps, "deadline": None}
        run_state_machine_as_test(
            seed(1)(lambda: cls(clock)),
            settings=settings(**limits, database=None, suppress_health_check=list(HealthCheck)),
        )

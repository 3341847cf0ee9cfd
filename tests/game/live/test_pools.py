import asyncio
import threading

import pytest

from game.live.pools import Pool
from tests.support.services import PATIENCE_SECONDS, wait_until


def run_all(pool, *jobs):
    async def together():
        async with asyncio.timeout(PATIENCE_SECONDS):
            return await asyncio.gather(*map(pool.run, jobs))

    return asyncio.run(together())


def test_short_jobs_run_in_order_on_one_thread():
    done = []
    jobs = [lambda at=at: done.append(at) or threading.get_ident() for at in range(50)]
    assert len(set(run_all(Pool(4, "test", patience=3600), *jobs))) == 1
    assert done == list(range(50))


@pytest.mark.parametrize("patience", [0, 0.001])
def test_jobs_that_wait_hold_up_no_other_while_there_are_threads(patience):
    all_there = threading.Barrier(4, timeout=PATIENCE_SECONDS)
    assert sorted(run_all(Pool(4, "test", patience), *[all_there.wait] * 8)) == [0, 0, 1, 1, 2, 2, 3, 3]


def test_a_job_that_fails_costs_no_thread():
    pool = Pool(1, "test", patience=3600)
    with pytest.raises(ZeroDivisionError):
        run_all(pool, lambda: 1 / 0)
    assert run_all(pool, lambda: "done") == ["done"]


def test_the_threads_of_a_rush_are_dismissed_and_the_next_rush_gets_as_many():
    pool, all_there = Pool(4, "test", patience=0), threading.Barrier(4, timeout=PATIENCE_SECONDS)

    def rush():
        return set(run_all(pool, *[lambda: (all_there.wait(), threading.current_thread())[1]] * 4))

    first, said_goodbye = rush(), set()
    wait_until(lambda: len(pool._idle) == 4)
    pool.dismiss_idle(lambda: said_goodbye.add(threading.current_thread()))
    assert len(said_goodbye) == 3
    assert said_goodbye == {thread for thread in first if not thread.is_alive()}
    assert len(rush()) == 4

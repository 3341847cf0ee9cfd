import asyncio
from functools import partial
from unittest.mock import Mock

from game.live.rounds import AT_ONCE, Rounds


def test_a_few_jobs_go_at_once_and_the_rest_in_order_despite_one_that_fails(monkeypatch):
    loop, rounds, done = Mock(), Rounds(), []
    monkeypatch.setattr(asyncio, "get_running_loop", lambda: loop)
    for number in range(20):
        rounds.do(partial(done.append, number))
        rounds.do(Mock(side_effect=RuntimeError if number == 10 else None))
    assert done == list(range((AT_ONCE + 1) // 2))

    (((_seconds, end_round), _named),) = loop.call_later.call_args_list
    end_round()
    rounds.do(partial(done.append, 20))
    assert done == list(range(21))

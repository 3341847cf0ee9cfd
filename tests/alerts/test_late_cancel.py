import pytest

from tests.support.api import ok


@pytest.mark.parametrize(
    ("call_ages", "cancel_age", "state"),
    [
        ([None], 600, "open"),
        ([300], 600, "open"),
        ([900, None], 600, "open"),
        ([900], 600, "closed"),
        ([None], 5, "closed"),
    ],
)
def test_a_late_cancel_withdraws_only_what_came_before_it(clock, player_api, call_ages, cancel_age, state):
    for age in call_ages:
        ok(player_api.post("sos", ageSeconds=age))
    ok(player_api.post("sos/cancel", ageSeconds=cancel_age))
    assert player_api.me()["sos"]["state"] == state

from tests.support.api import ok


def test_it(gm_api, player_api):
    code = ok(gm_api.post("tags", xp=5))["items"][0]["code"]
    assert ok(player_api.post("tags/claim", code=code)) == {"name": None, "slot": None, "xp": 5, "text": ""}

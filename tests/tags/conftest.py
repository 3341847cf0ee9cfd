import pytest

from tests.support.api import ok
from tests.support.factories import make_type


@pytest.fixture
def new_tags(gm_api, game):
    def make(item="Moonlight", **fields):
        item_id = item and str(make_type(game, item).pk)
        return ok(gm_api.post("tags", itemId=item_id, **fields))["items"]

    return make

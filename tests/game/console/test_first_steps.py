import re

import pytest

from tests.support.admin import Admin
from tests.support.factories import make_artifact
from tests.support.npcs import make_point
from tests.support.rooms import make_collectible


@pytest.mark.parametrize("make", [make_artifact, make_point, make_collectible])
def test_an_empty_game_links_to_the_first_steps(game, other_game, player, make):
    admin = Admin(game)
    make(other_game)
    hint = admin.text("/admin/").partition('id="first-steps"')[2].partition("</section>")[0]
    assert [admin.get(link).status_code for link in re.findall(r'href="(.*?)"', hint)] == [200] * 3
    make(game)
    assert "first-steps" not in admin.text("/admin/")

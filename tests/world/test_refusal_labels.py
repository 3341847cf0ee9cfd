from tests.support.admin import Admin, page_of
from tests.support.clock import START
from world.engine.refusals import Code


def test_a_refusal_is_named_plainly_beside_what_the_player_was_told(game, player):
    for code in Code:
        player.attempts.create(at=START, action="take", refusal=code, message="<b>Гру призупинено.")
    page = Admin(game).text(page_of(player))
    assert [code for code in Code if code in page] == []
    assert ">Bag full<" in page
    assert "The player was told: “&lt;b&gt;Гру призупинено.”" in page

from tests.support.admin import Admin, list_of
from tests.support.factories import make_player
from world.models import Player


def test_a_repeated_name_is_added_with_a_warning(game, other_game):
    make_player(game, "Вовк"), make_player(other_game, "Fang")
    admin = Admin(game)
    for name, is_repeat in [("Fang", False), ("вовк", True)]:
        page = admin.text(admin.submit(f"{list_of(Player)}add/", name=name).url)
        assert ("Another player is already called" in page) == is_repeat
    assert game.players.count() == 3

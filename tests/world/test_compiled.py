from uuid import uuid4

import pytest
from django.db.models import Q

from tests.support.factories import make_player
from world.db.compiled import LONGEST_LIST, compiled, only
from world.models import Player


def some_players(game_id, ids, name):
    rows = Player.objects.filter(Q(pk__in=ids) | Q(name=name), game_id=game_id, xp=0)
    return rows.select_related("game").order_by("name")


@pytest.mark.parametrize("name", ["P3", "' OR 1=1 --", "%s", None])
def test_it_answers_as_the_orm_does(game, other_game, name):
    ids = [make_player(game, f"P{number}").pk for number in range(LONGEST_LIST + 1)]
    make_player(other_game, "P3")
    query = compiled(some_players)
    for game_id in (game.pk, other_game.pk):
        for chosen in ([], ids[:1], ids[1:2], [ids[0], ids[0]], [uuid4(), ids[2]], ids):
            assert query(game_id, chosen, name) == list(some_players(game_id, chosen, name))


def test_it_is_built_once_and_reads_afresh(game, player, django_assert_num_queries):
    builds = []
    query = compiled(lambda *arguments: builds.append(1) or some_players(*arguments))
    query(game.pk, [player.pk], "")[0].name = "Changed in memory"
    rival = make_player(game, "Fang")
    with django_assert_num_queries(1):
        found = query(game.pk, [player.pk], "Fang")
        assert [(one.name, one.game.slug) for one in found] == [("Fang", game.slug), ("Strelok", game.slug)]
    assert (found[0].pk, len(builds)) == (rival.pk, 1)


def test_a_missing_row_raises_as_get_does():
    with pytest.raises(Player.DoesNotExist):
        only(Player, [])

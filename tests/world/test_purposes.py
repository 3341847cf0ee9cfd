import pytest
from django.apps import apps
from django.utils import timezone

from tests.support.factories import HERE, make_artifact, make_quest, pick_up
from tests.support.npcs import make_point
from tests.support.rooms import make_collectible, make_rule
from world.games.actions.cloning import clone_game
from world.games.actions.erasing import erase_positions
from world.games.actions.games import create_api_token
from world.geo.fixes import Fix
from world.messages.actions.messages import send_message
from world.models.purposes import SetUp, erased_models, purpose_of, rows_in_game, tables, way_to_game
from world.tracking import positions

OURS = [model for model in tables() if not model.__module__.startswith("django.")]


def counts(game):
    return {model: rows_in_game(model, game.pk).count() for model in OURS if way_to_game(model)}


@pytest.fixture
def played(game, player, no_hold):
    (
        make_quest(game, {"Moonlight": 2}),
        make_point(game),
        make_collectible(game, 1),
        make_rule(game, 20, 58, 1),
    )
    pick_up(player, make_artifact(game))
    positions.report(game.pk, player.pk, Fix(*HERE, 5))
    positions.save_batch()
    create_api_token(game=game), send_message(game=game, text="Lunch")
    return counts(game)


@pytest.mark.parametrize("model", OURS, ids=lambda model: model._meta.label)
def test_every_model_says_what_it_is_for(model):
    assert purpose_of(model), "give it `purpose = SetUp()`, `Play()` or `Secret()`"


def test_a_proxy_has_the_purpose_of_its_table():
    assert purpose_of(apps.get_model("artifacts.ArtifactType")) is purpose_of(apps.get_model("world.Item"))


def test_a_clone_has_all_of_the_set_up_and_nothing_else(game, played):
    cloned = counts(clone_game(source=game, name="Again", slug="again", starts_at=timezone.now()))
    # A new game starts its own history, and its points their own NPCs.
    anew = {apps.get_model("world.Event"), apps.get_model("spawns.Npc")}
    for model in played.keys() - anew:
        assert cloned[model] == (played[model] if isinstance(purpose_of(model), SetUp) else 0), model


def test_erasing_takes_the_whereabouts_and_nothing_else(game, played):
    erased = set(erased_models())
    assert sum(played[model] for model in erased) >= 3
    erase_positions(game=game)
    played[apps.get_model("world.Event")] += 1
    assert counts(game) == played | dict.fromkeys(erased, 0)

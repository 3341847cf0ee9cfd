import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from artifacts.models import Artifact
from tests.support.admin import Admin, list_of
from tests.support.factories import make_artifact, pick_up

LIST = list_of(Artifact)


@pytest.fixture
def admin(game, clock):
    return Admin(game)


def test_the_next_respawn_column(admin, game, player, clock):
    artifact = make_artifact(game, respawn_enabled=True)
    assert 'field-next_respawn">After the next pickup<' in admin.text(LIST)
    pick_up(player, artifact, clock)
    clock.shift(minutes=15)
    assert ">in 15 min<" in admin.text(LIST)
    assert "No respawn" not in admin.text(LIST)
    make_artifact(game)
    assert "No respawn" in admin.text(LIST)


@pytest.mark.parametrize("respawn_enabled", [True, False])
def test_respawn_now(admin, game, player, clock, respawn_enabled):
    artifact = make_artifact(game, respawn_enabled=respawn_enabled)
    pick_up(player, artifact, clock)
    admin.run_action("respawn_now", artifact)
    assert Artifact.objects.get().state == "hidden"


def test_the_queries_do_not_grow_with_the_rows(admin, game, player, clock):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            admin.text(LIST)
        return len(captured)

    for name in "AB":
        pick_up(player, make_artifact(game, type_name=name, respawn_enabled=True), clock)
    admin.text(LIST)
    few = queries()
    for name in "CDEFGHIJ":
        pick_up(player, make_artifact(game, type_name=name, respawn_enabled=True), clock)
    assert queries() == few

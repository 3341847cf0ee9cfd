import pytest
from django.urls import reverse

from tests.support.admin import Admin
from tests.support.api import ok

pytestmark = pytest.mark.usefixtures("no_hold")


def test_a_fast_forward_is_not_time_on_the_field(game, gm_api, player_api, clock):
    artifact = gm_api.spawn(respawnEnabled=True, respawnDelayMinutes=5)
    player_api.pick_up(artifact)
    gm_api.fast_forward(90 * 60)
    clock.tick(seconds=3)
    player_api.pick_up(gm_api.reread(artifact))
    page = Admin(game).get(reverse("admin:analytics"))
    assert page.context["spawns"][0]["longest"] == pytest.approx(3 / 60)
    assert "<td>3 s</td>" in page.content.decode()


def test_the_rows_add_up_to_the_total(game, gm_api, player_api):
    kept, deleted = gm_api.spawn(), gm_api.spawn()
    player_api.pick_up(kept), player_api.pick_up(deleted)
    ok(gm_api.delete(f"artifacts/{deleted['id']}"))
    page = Admin(game).get(reverse("admin:analytics"))
    assert sum(row["count"] for row in page.context["spawns"]) == page.context["total"] == 2
    assert "Moonlight (deleted)" in page.content.decode()

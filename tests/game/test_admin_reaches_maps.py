"""Whatever a GM does in the admin, an open PDA ends up the same as a fresh one."""

import pytest

from artifacts.models import Artifact, ArtifactType
from tests.support.admin import Admin, list_of, page_of
from tests.support.factories import make_artifact, make_quest, pick_up
from tests.support.feed_rig import FeedRig
from tests.support.pda_model import comparable
from world.models import Game, Player
from world.quests.models import Quest


def lying():
    return Artifact.objects.get(state="hidden")


def the(model):
    return model.objects.get()


WRITES = {
    "spawn": lambda gm: gm.save(f"{list_of(Artifact)}add/", type=the(ArtifactType).pk, latitude="1 2"),
    "move": lambda gm: gm.save(page_of(lying()), latitude="50.2"),
    "postpone": lambda gm: gm.save(page_of(lying()), timing="exact", starts_at="2099-01-01T10:00"),
    "delete": lambda gm: gm.post(f"{list_of(Artifact)}{lying().pk}/delete/", {"post": "yes"}),
    "bulk delete": lambda gm: gm.run_action("delete_selected", *Artifact.objects.all(), post="yes"),
    "respawn now": lambda gm: gm.run_action("respawn_now", *Artifact.objects.all()),
    "rename type": lambda gm: gm.save(page_of(the(ArtifactType)), name="Starlight"),
    "rename player": lambda gm: gm.save(page_of(the(Player)), name="Marked One"),
    "edit quest": lambda gm: gm.save(page_of(the(Quest)), **{"objectives-0-count": "9"}),
    "delete quest": lambda gm: gm.run_action("delete_selected", the(Quest), post="yes"),
    "hide circles": lambda gm: gm.save(page_of(the(Game)), markers="quest"),
    "change hold": lambda gm: gm.save(page_of(the(Game)), hold_seconds="5"),
}


@pytest.mark.parametrize("write", WRITES.values(), ids=WRITES)
def test_an_admin_write_reaches_the_map(game, player, player_api, clock, write):
    pick_up(player, make_artifact(game, respawn_enabled=True), clock)
    make_artifact(game), make_quest(game)
    rig = FeedRig(game)
    pda = rig.join(player)
    before = comparable(player_api.me())
    write(Admin(game))
    rig.catch_up()
    assert pda.state == comparable(player_api.me()) != before

"""Death and return, declared apart from the hazards. `hazards.system` takes it in."""

from django.utils.translation import gettext_lazy as _

from hazards import life_fields
from hazards.actions import dying, returning
from hazards.models import Life
from world.engine.panels import PlayerFields
from world.engine.systems import System

LIVES = System(
    subject="life",
    model=Life,
    settle=returning.settle,
    related=("player",),
    game_changed=returning.follow_settings,
    team_changed=returning.follow_player,
    watches=(returning.BASES,),
    bars={dying.DEAD: dying.require_alive},
    player_fields=PlayerFields(life_fields.LifeFields, life_fields.read),
    event_labels={
        "life.died": _("A player died"),
        "life.returned": _("A player returned to life"),
        "life.revived": _("Player revived"),
        "life.wait_changed": _("A dead player's wait changed"),
    },
    refusal_labels={dying.DEAD: _("The player is dead")},
)

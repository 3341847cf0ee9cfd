from django.utils.translation import gettext_lazy as _

from world.engine.systems import System
from world.games.signals import settings_changed
from world.schedules import actions

SCHEDULES = System(
    receivers=(settings_changed.calls(actions.follow_time_zone),),
    gm_routers=(".api.gm_router",),
    event_labels={
        "schedule.created": _("Schedule added"),
        "schedule.deleted": _("Schedule deleted"),
        "schedule.edited": _("Schedule edited"),
    },
)

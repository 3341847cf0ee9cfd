from django.utils.translation import gettext_lazy as _

from alerts import actions
from alerts.models import Trespass
from world.engine.systems import System
from world.geo.fences import Watch

ALERTS = System(
    subject="alert",
    gm_routers=(".api.gm_router",),
    player_routers=(".api.player_router",),
    pages=".surfaces.PAGES",
    console=".surfaces.CONSOLE",
    pda=".surfaces.PDA",
    watches=(
        Watch(
            stays=Trespass,
            fences=actions.forbidden_ground,
            # Silence is no sign that they are back on allowed ground.
            leaves_after=None,
            is_on=actions.is_play_on,
            entered=actions.begin_trespass,
            left=actions.end_trespass,
        ),
    ),
    event_labels={
        "alert.called": _("Call for help"),
        "alert.added_to": _("More about a call for help"),
        "alert.repeated": _("Call for help repeated"),
        "alert.moved": _("A caller has moved"),
        "alert.withdrawn": _("Call for help withdrawn"),
        "alert.trespassed": _("A player is on forbidden ground"),
        "alert.returned": _("A player is back on allowed ground"),
        "alert.taken": _("Alert taken"),
        "alert.acknowledged": _("News of a call acknowledged"),
        "alert.closed": _("Alert closed"),
    },
    refusal_labels={"ALERT_CLOSED": _("The alert is closed"), "ALERT_UPDATED": _("The caller has said more")},
)

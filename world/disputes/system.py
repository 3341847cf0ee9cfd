from django.utils.translation import gettext_lazy as _

from world.actions.signals import claim_lost
from world.disputes import actions
from world.engine.systems import System

DISPUTES = System(
    receivers=(claim_lost.calls(actions.open_dispute),),
    gm_routers=(".api.gm_router",),
    event_labels={
        "dispute.dismissed": _("Earlier claim dismissed"),
        "dispute.moved": _("Item moved to an earlier claim"),
        "dispute.opened": _("A claim says it was earlier"),
    },
)

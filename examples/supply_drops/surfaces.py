from django.utils.translation import gettext_lazy as _

from world.files.roles import Files, PointRole
from world.rehearsal.one_offs import OneOff, taken_once
from world.rehearsal.script import Script
from world.surfaces.console import Console, Layer, milliseconds, row
from world.surfaces.pages import Link, Pages
from world.surfaces.pda import Pda

from .models import Crate
from .rules import landing_time


class CratePlaces(PointRole):
    name = "crates"
    label = _("Crates")
    model = Crate
    type_field = "item"


def _landings(script: Script) -> list[OneOff]:
    crates = Crate.objects.filter(game=script.game).order_by("pk")
    return [
        OneOff(one, one.item_id, one.place, landing_time(script.start, one.delay_minutes)) for one in crates
    ]


LAYER = Layer("crate", Crate, lambda crates: (row(one, timerAt=milliseconds(one.timer_at)) for one in crates))

PAGES = Pages(menu=(Link(_("Crates"), "admin:supply_drops_crate_changelist"),))
CONSOLE = Console(layers=(LAYER,), scripts=("supply_drops/console.js",))
PDA = Pda(scripts=("supply_drops/pda.js",))
FILES = Files(places=[CratePlaces()])
REHEARSAL = taken_once(Crate, _landings)

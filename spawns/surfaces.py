from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from spawns import views
from spawns.markers import SUBJECT
from spawns.models import SpawnPoint
from world.surfaces.audience import audience_of
from world.surfaces.console import Console, Layer, Row, milliseconds
from world.surfaces.options import Option
from world.surfaces.pages import Link, Page, Pages
from world.surfaces.pda import Pda


def _rows(chosen: QuerySet[SpawnPoint]) -> Iterator[Row]:
    points = chosen.select_related("template", "phase")
    live = points.filter(npcs__alive=True).values_list("pk", "npcs__hit_points", "npcs__max_hit_points")
    health_of = {pk: f"{left} / {full}" for pk, left, full in live}
    for one in points.prefetch_related(*SpawnPoint.WITH_TIMETABLE):
        yield {
            "id": str(one.pk),
            "name": str(one),
            "state": (one.state if one.is_in_play else "dormant") if one.enabled else "disabled",
            "place": one.place,
            "timerAt": milliseconds(one.next_life_at),
            "count": one.kill_count,
            "health": health_of.get(one.pk),
            **audience_of(one),
        }


CONSOLE = Console(layers=(Layer(SUBJECT, SpawnPoint, _rows, noun=_("NPC")),), scripts=("spawns/console.js",))

PAGES = Pages(
    advanced=(Link(_("Integrity repairs"), "admin:spawns_repair_changelist"),),
    options=(
        Option(
            "npcs",
            _("NPCs"),
            _("Creatures to defeat, on the phone or played by actors."),
            models=("spawns.SpawnPoint", "spawns.NpcTemplate"),
            fields=("attack_cooldown_seconds",),
        ),
    ),
    public=(
        Page("actor/<str:token>/", views.page, "actor"),
        Page("actor/<str:token>/life", views.life, "actor-life"),
    ),
)

PDA = Pda(
    scripts=("spawns/pda.js",),
    styles=("spawns/pda.css",),
    panels=("spawns/pda_encounter.html",),
    more=("spawns/pda_more.html",),
)

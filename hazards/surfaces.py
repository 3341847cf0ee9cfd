from collections.abc import Iterator

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from hazards import queries, views
from hazards.actions import dosing
from hazards.markers import SUBJECT
from hazards.models import Hazard
from world.engine.panels import Drift, Gauge
from world.surfaces.console import Console, Layer, Row, row
from world.surfaces.options import Option
from world.surfaces.pages import Link, Page, Pages
from world.surfaces.pda import Pda


def _rows(hazards: QuerySet[Hazard]) -> Iterator[Row]:
    for one in hazards:
        yield row(
            one,
            state=one.kind if one.visible else f"hidden-{one.kind}",
            place=list(one.place),
            outline=one.geometry,
            caption=one.name,
            hazardKind=one.kind,
            visible=one.visible,
            anomalyType=one.anomaly_type,
            dosePerMinute=one.dose_per_minute,
            waitSeconds=one.wait_seconds,
            teamIds=one.team_ids,
        )


PAGES = Pages(
    options=(
        Option(
            "hazards",
            _("Hazards"),
            _("Anomalies that harm, shelters from emissions, and bases where the dead return."),
            models=("hazards.Hazard",),
            fields=("resist_percent", "heals", "protects", "shows_anomalies_meters", "detector_meters"),
            brings=("death",),
        ),
    ),
    admin=(Page("check-in/signs/", views.signs, "signs"),),
    printouts=(
        Link(
            _("Signs for bases and shelters"),
            "admin:signs",
            lambda game: views.places_with_signs(game).exists(),
        ),
    ),
)
CONSOLE = Console(
    layers=(Layer(SUBJECT, Hazard, _rows),),
    scripts=("hazards/console.js", "hazards/console-spared.js"),
    styles=("hazards/console.css",),
    unlisted_events=("dose.high", "sign.scanned"),
)
PDA = Pda(
    scripts=("hazards/outlines.js", "hazards/geiger.js", "hazards/items.js", "hazards/shelter.js"),
    styles=("hazards/dose.css",),
    sweeping_subjects=(SUBJECT,),
    gauge=Gauge("geiger", queries.geiger),
    drift=Drift(queries.exist, dosing.doses_in),
)
WITH_DEATH = Pda(
    scripts=("hazards/foresight.js", "hazards/signs.js", "hazards/spared.js"),
    when=("hasDeath", "hasDeadlyEmission"),
)

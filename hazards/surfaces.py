from collections.abc import Iterator

from django.db.models import QuerySet

from hazards import queries
from hazards.actions import dosing
from hazards.markers import SUBJECT
from hazards.models import Hazard
from world.engine.panels import Drift, Gauge
from world.surfaces.console import Console, Layer, Row, row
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
            dosePerMinute=one.dose_per_minute,
            waitSeconds=one.wait_seconds,
            teamIds=one.team_ids,
        )


CONSOLE = Console(
    layers=(Layer(SUBJECT, Hazard, _rows),),
    scripts=("hazards/console.js",),
    unlisted_events=("dose.high",),
)
PDA = Pda(
    scripts=("hazards/outlines.js", "hazards/geiger.js", "hazards/items.js", "hazards/shelter.js"),
    styles=("hazards/dose.css",),
    sweeping_subjects=(SUBJECT,),
    gauge=Gauge("geiger", queries.geiger),
    drift=Drift(queries.exist, dosing.doses_in),
)

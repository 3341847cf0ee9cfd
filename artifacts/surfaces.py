from collections.abc import Iterator
from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from artifacts.actions.emissions import deadly_warnings
from artifacts.admin.forms import preset_choices
from artifacts.markers import SUBJECT
from artifacts.models import Artifact, Emission, State
from artifacts.rules import DEFAULTS, ON_FIELD
from artifacts.views import analytics
from world.models import Event, Game
from world.surfaces.audience import audience_of
from world.surfaces.console import Console, Layer, Row, milliseconds
from world.surfaces.options import Option
from world.surfaces.pages import Link, Page, Pages
from world.surfaces.pda import Pda


def _rows(artifacts: QuerySet[Artifact]) -> Iterator[Row]:
    for one in artifacts.select_related("type", "claimed_by", "phase").prefetch_related(
        *Artifact.WITH_TIMETABLE
    ):
        extracting = one.state == State.EXTRACTING
        deadlines = {State.RESPAWNING.value: one.next_respawn_at, State.EXTRACTING.value: one.hold_ends_at}
        yield {
            "id": str(one.pk),
            "name": str(one),
            "state": one.state,
            "place": one.place,
            "origin": one.origin,
            "radius": one.respawn_radius_meters if one.respawn_enabled and not one.zones else 0,
            "timerAt": milliseconds(deadlines.get(one.state)),
            "startsAt": milliseconds(one.starts_at) if one.state == State.SCHEDULED else None,
            "count": one.pickup_count,
            "claimedBy": one.claimed_by.name if extracting and one.claimed_by else None,
            "reportedBy": one.reported_by if one.state in ON_FIELD else "",
            **audience_of(one),
        }


def _presets() -> list[dict[str, Any]]:
    labels = dict(preset_choices())
    return [
        {
            "name": labels[key],
            "settings": {
                "respawnEnabled": True,
                "respawnDelayMinutes": preset["delay_minutes"],
                "respawnRadiusMeters": preset["radius_meters"],
            },
        }
        for key, preset in DEFAULTS["presets"].items()
    ]


def _coming_emission(game: Game) -> Row:
    first = Emission.objects.filter(game=game, strikes_at__isnull=False).order_by("strikes_at").first()
    deadly = set(Emission.objects.filter(game=game, deadly=True).values_list("state", flat=True))
    return {
        "emissionAt": first and milliseconds(first.strikes_at),
        "emissionId": first and str(first.pk),
        "emissionIsDeadly": bool(first and first.deadly),
        "hasDeadlyEmission": bool(deadly),
        "awaitsDeadlyEmission": bool(deadly - {Emission.State.OVER}),
        "strikeWarnings": deadly_warnings(game),
    }


def _scattered(strike: Event) -> str:
    return _("Artifacts moved: %(count)s") % {"count": strike.data.get("count", 0)}


CONSOLE = Console(
    layers=(Layer(SUBJECT, Artifact, _rows, noun=_("artifact")),),
    scripts=("artifacts/console.js",),
    shortcuts=(Link(_("New artifact"), "admin:artifacts_artifact_add", option="artifacts"),),
    game_fields=_coming_emission,
    unlisted_events=("artifact.scattered", "artifact.dormant", "artifact.woken"),
    event_details={"emission.struck": _scattered},
    page_data=lambda game: {"presets": _presets()},
)

PAGES = Pages(
    options=(
        Option(
            "artifacts",
            _("Artifacts"),
            _("Items that lie on the map, which players find by GPS and which come back on a timer."),
            models=("artifacts.Artifact",),
            fields=(
                "hold_seconds",
                "detection_radius_meters",
                "markers",
                "marker_range_meters",
                "offline_pickups",
            ),
        ),
        Option(
            "emissions",
            _("Emissions"),
            _("Storms that move every artifact to a new place, and can kill those who are outside."),
            models=("artifacts.Emission",),
        ),
        Option(
            "pools",
            _("Pools"),
            _("Groups of artifacts of which only a few lie out at a time."),
            models=("artifacts.Pool",),
            fields=("pool",),
            brings=("artifacts",),
        ),
    ),
    admin=(Page("analytics/", analytics, "analytics"),),
    menu=(Link(_("Artifacts"), "admin:artifacts_artifact_changelist", option="artifacts"),),
    reports=(Link(_("Analytics"), "admin:analytics", option="artifacts"),),
)

PDA = Pda(
    scripts=("artifacts/pda.js",), styles=("artifacts/pda.css",), controls=("artifacts/pda_controls.html",)
)

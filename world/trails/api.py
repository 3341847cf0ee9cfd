from datetime import timedelta
from typing import Annotated

from django.utils import timezone
from ninja import Router
from pydantic import Field
from typing_extensions import TypedDict

from world.api.auth import PlayerRequest
from world.api.schemas import OLDEST_SECONDS, Accuracy, Latitude, Longitude, PlayerBody
from world.geo.belief import Sighting
from world.geo.fixes import Fix
from world.trails import actions

player_router = Router(tags=["Playing"])

Age = Annotated[float, Field(strict=True, ge=0, le=OLDEST_SECONDS)]


class PastFix(PlayerBody):
    latitude: Latitude
    longitude: Longitude
    accuracy: Accuracy
    age_seconds: Age


class Trail(PlayerBody):
    fixes: list[PastFix] = Field(max_length=actions.MOST_FIXES)
    offline_seconds: Age | None = Field(
        None, description="How long ago the phone last heard from the server, before these fixes."
    )


class TrailOut(TypedDict):
    judged: int
    # By reason: NOT_STARTED, PAUSED, GAME_OVER or ALREADY_JUDGED.
    skipped: dict[str, int]


@player_router.post("trail", response=TrailOut)
def send_trail(request: PlayerRequest, body: Trail) -> TrailOut:
    """The fixes that a phone kept with no signal. They are judged by when they happened, and not stored."""
    now = timezone.now()
    sightings = [
        Sighting(Fix(one.latitude, one.longitude, one.accuracy), now - timedelta(seconds=one.age_seconds))
        for one in body.fixes
    ]
    heard_at = None if body.offline_seconds is None else now - timedelta(seconds=body.offline_seconds)
    judged, skipped = actions.judge_trail(player=request.auth, sightings=sightings, heard_at=heard_at)
    return {"judged": judged, "skipped": skipped}

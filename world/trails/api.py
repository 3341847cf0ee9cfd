from datetime import datetime, timedelta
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
    next_age_seconds: Age | None = Field(None, description="The age of the next fix, if more follows.")
    phone_time: Annotated[float, Field(strict=True, ge=0, le=1e14)] | None = Field(
        None, description="When the oldest fix was taken, in milliseconds by the phone's own clock."
    )


class TrailOut(TypedDict):
    judged: int
    # By reason: NOT_STARTED, PAUSED, GAME_OVER or ALREADY_JUDGED.
    skipped: dict[str, int]


@player_router.post("trail", response=TrailOut)
def send_trail(request: PlayerRequest, body: Trail) -> TrailOut:
    """The fixes that a phone kept with no signal. They are judged by when they happened, and not stored."""
    now = counted_from = timezone.now()
    if body.fixes and body.phone_time is not None:
        ages, first = [one.age_seconds for one in body.fixes], body.phone_time / 1000
        counted_from += actions.travel_error(
            player=request.auth,
            first_at=now - timedelta(seconds=max(ages)),
            phone_times=(first, first + max(ages) - min(ages)),
        )

    def moment(age: float) -> datetime:
        return min(counted_from - timedelta(seconds=age), now)

    judged, skipped = actions.judge_trail(
        player=request.auth,
        sightings=[
            Sighting(Fix(one.latitude, one.longitude, one.accuracy), moment(one.age_seconds))
            for one in body.fixes
        ],
        heard_at=None if body.offline_seconds is None else moment(body.offline_seconds),
        next_fix_at=None if body.next_age_seconds is None else moment(body.next_age_seconds),
    )
    return {"judged": judged, "skipped": skipped}

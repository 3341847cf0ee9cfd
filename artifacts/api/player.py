from datetime import timedelta

from ninja import Router
from typing_extensions import TypedDict

from artifacts.actions import extraction, gm_overrides, late_pickups
from world.api.auth import PlayerRequest
from world.api.fixes import handles_its_fix
from world.api.schemas import DONE, Done, LateBody, MarkerBody, MarkerFixBody

router = Router(tags=["Playing"])


class Hold(TypedDict):
    markerId: str
    secondsLeft: float


class Extracted(TypedDict):
    markerId: str
    slot: int
    name: str


@router.post("artifacts/extract/start", response=Hold)
def start_extraction(request: PlayerRequest, body: MarkerFixBody) -> Hold:
    left = extraction.start_extraction(player=request.auth, marker_id=body.marker_id, fix=body.fix)
    return {"markerId": body.marker_id, "secondsLeft": left.total_seconds()}


@router.post("artifacts/extract/complete", response=Extracted)
@handles_its_fix
def complete_extraction(request: PlayerRequest, body: MarkerFixBody) -> Extracted:
    """Carries the fix taken when the hold ended. The winner may repeat it, and gets the same answer."""
    pickup = extraction.complete_extraction(player=request.auth, marker_id=body.marker_id, fix=body.fix)
    return {"markerId": pickup.marker_id, "slot": pickup.slot, "name": pickup.type_name}


class LatePickup(MarkerFixBody, LateBody):
    pass


@router.post("artifacts/extract/late", response=Extracted)
@handles_its_fix
def pick_up_late(request: PlayerRequest, body: LatePickup) -> Extracted:
    """A hold that ran on the phone, with the fix from its end. Only in a game with `offlinePickups`."""
    pickup = late_pickups.pick_up_late(
        player=request.auth, marker_id=body.marker_id, fix=body.fix, age=body.age or timedelta(0)
    )
    return {"markerId": pickup.marker_id, "slot": pickup.slot, "name": pickup.type_name}


@router.post("artifacts/extract/cancel", response=Done)
def cancel_extraction(request: PlayerRequest, body: MarkerBody) -> Done:
    extraction.cancel_extraction(player=request.auth, marker_id=body.marker_id)
    return DONE


@router.post("artifacts/report", response=Done)
def report_unreachable(request: PlayerRequest, body: MarkerBody) -> Done:
    gm_overrides.report_unreachable(player=request.auth, marker_id=body.marker_id)
    return DONE

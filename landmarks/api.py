from uuid import UUID

from ninja import Query, Router, Status
from typing_extensions import TypedDict

from landmarks import actions
from landmarks.models import Landmark
from world.access.roles import LOOK, needs
from world.api.auth import GmRequest
from world.api.schemas import Body, Latitude, Longitude, Page, Paging, TeamIds, Text, omitted

gm_router = Router(tags=["Landmarks"])


class LandmarkChange(Body):
    name: Text = omitted()
    symbol: Landmark.Symbol = omitted()
    latitude: Latitude = omitted()
    longitude: Longitude = omitted()
    team_ids: TeamIds = omitted()


class NewLandmark(LandmarkChange):
    name: Text
    latitude: Latitude
    longitude: Longitude


class LandmarkOut(TypedDict):
    id: UUID
    name: str
    symbol: str
    latitude: float
    longitude: float
    teamIds: list[str]


def show_landmark(landmark: Landmark) -> LandmarkOut:
    return {
        "id": landmark.pk,
        "name": landmark.name,
        "symbol": landmark.symbol,
        "latitude": landmark.latitude,
        "longitude": landmark.longitude,
        "teamIds": landmark.team_ids,
    }


def _landmark(request: GmRequest, landmark_id: UUID) -> Landmark:
    return Landmark.objects.get(game=request.auth.game, pk=landmark_id)


@gm_router.get("landmarks", response=Page[LandmarkOut])
@needs(LOOK)
def list_landmarks(request: GmRequest, paging: Query[Paging]) -> Page[LandmarkOut]:
    return paging.page(Landmark.objects.filter(game=request.auth.game), show_landmark)


@gm_router.post("landmarks", response={201: LandmarkOut})
def create_landmark(request: GmRequest, body: NewLandmark) -> Status[LandmarkOut]:
    landmark = actions.create_landmark(game=request.auth.game, by=request.auth.name, **body.given())
    return Status(201, show_landmark(landmark))


@gm_router.patch("landmarks/{uuid:landmark_id}", response=LandmarkOut)
def update_landmark(request: GmRequest, landmark_id: UUID, body: LandmarkChange) -> LandmarkOut:
    landmark = _landmark(request, landmark_id)
    return show_landmark(actions.update_landmark(landmark=landmark, by=request.auth.name, **body.given()))


@gm_router.delete("landmarks/{uuid:landmark_id}", response={204: None})
def delete_landmark(request: GmRequest, landmark_id: UUID) -> Status[None]:
    actions.delete_landmark(landmark=_landmark(request, landmark_id), by=request.auth.name)
    return Status(204, None)

"""Building blocks of request bodies and answers."""

from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any, Generic, TypeVar
from uuid import UUID

from django.db.models import QuerySet
from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, Field, StringConstraints
from pydantic.alias_generators import to_camel
from typing_extensions import TypedDict

from world.geo.fixes import Fix
from world.rules.weights import WEIGHTS

Shown = TypeVar("Shown")
OLDEST_SECONDS = 366 * 24 * 3600


def _storable(text: str) -> str:
    if "\x00" in text:
        raise ValueError("must not contain a NUL character")
    return text


def _plausible(moment: datetime) -> datetime:
    if not 1970 <= moment.year <= 2999:
        raise ValueError("must lie between the years 1970 and 2999")
    return moment.astimezone(UTC)


Latitude = Annotated[float, Field(strict=True, ge=-90, le=90)]
Longitude = Annotated[float, Field(strict=True, ge=-180, le=180)]
Accuracy = Annotated[float, Field(strict=True, ge=0)]
FixAge = Annotated[float, Field(strict=True, ge=0)]
Whole = Annotated[int, Field(strict=True, ge=-(2**31), lt=2**31)]
Flag = Annotated[bool, Field(strict=True)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000), AfterValidator(_storable)]
MarkerId = Annotated[str, StringConstraints(min_length=1, max_length=64), AfterValidator(_storable)]
Moment = Annotated[AwareDatetime, AfterValidator(_plausible)]
Weights = Annotated[
    dict[UUID, Annotated[int, Field(strict=True, ge=WEIGHTS[0], le=WEIGHTS[1])]],
    Field(max_length=100),
    AfterValidator(lambda weights: {str(key): weight for key, weight in weights.items()}),
]
TeamIds = Annotated[
    list[UUID],
    Field(max_length=100, description="Empty for everyone."),
    AfterValidator(lambda ids: sorted({str(one) for one in ids})),
]


def omitted() -> Any:
    """The default of a field that may be left out but may not be null."""
    return Field(default_factory=lambda: None)


class Body(BaseModel):
    """A GM's request. An unknown field is refused, since it is most likely a typing error."""

    model_config = ConfigDict(alias_generator=to_camel, allow_inf_nan=False, extra="forbid")

    def given(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in self.model_fields_set}


class GearBody(Body):
    """What an item does for its bearer."""

    protects: dict[Text, Whole] = omitted()
    detector_meters: Whole = omitted()
    shows_anomalies_meters: Whole = omitted()


class PlayerBody(Body):
    """Tolerates extra fields, so that a phone's whole position object can be sent."""

    model_config = ConfigDict(extra="ignore")


class LateBody(PlayerBody):
    """For what a phone may do with no signal, and send later."""

    age_seconds: Annotated[float, Field(strict=True, ge=0, le=OLDEST_SECONDS)] | None = Field(
        default=None, description="How long ago it happened."
    )

    @property
    def age(self) -> timedelta | None:
        return None if self.age_seconds is None else timedelta(seconds=self.age_seconds)


class FixBody(PlayerBody):
    latitude: Latitude
    longitude: Longitude
    accuracy: Accuracy
    fix_age_seconds: FixAge | None = None

    @property
    def fix(self) -> Fix:
        return Fix(self.latitude, self.longitude, self.accuracy, self.fix_age_seconds or 0)


class MarkerBody(PlayerBody):
    marker_id: MarkerId


class MarkerFixBody(MarkerBody, FixBody):
    pass


class Done(TypedDict):
    ok: bool


DONE: Done = {"ok": True}


class Page(TypedDict, Generic[Shown]):
    items: list[Shown]
    count: int


class Paging(BaseModel):
    limit: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0, lt=2**31)

    def page(self, rows: QuerySet[Any], show: Callable[[Any], Shown]) -> Page[Shown]:
        chosen = rows[self.offset : self.offset + self.limit]
        return {"items": [show(row) for row in chosen], "count": rows.count()}

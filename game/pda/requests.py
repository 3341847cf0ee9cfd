"""What a client says to be sent less: what it holds, and what it is looking at."""

from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from game.pda.cursors import Cursor, read_cursor
from world.api.schemas import FixBody, Flag, Latitude, Longitude, PlayerBody
from world.engine.things import TAG_LENGTH
from world.geo.cells import Box


def _whole_tags(text: str) -> str:
    if len(text) % TAG_LENGTH:
        raise ValueError(f"must be tags of {TAG_LENGTH} characters, joined")
    return text


class BoxBody(PlayerBody):
    south: Latitude
    west: Longitude
    north: Latitude
    east: Longitude

    @model_validator(mode="after")
    def _south_first(self) -> "BoxBody":
        if self.south > self.north:
            raise ValueError("south must not lie north of north")
        return self


class ViewBody(PlayerBody):
    view: BoxBody | None = Field(default=None, description="What the client's map shows.")

    @property
    def box(self) -> Box | None:
        return Box(**self.view.model_dump()) if self.view else None


class CursorBody(PlayerBody):
    cursor: Annotated[str, StringConstraints(pattern=r"^[A-Za-z0-9_-]*$"), AfterValidator(_whole_tags)] = (
        Field(default="", description="The tags of what the client holds, joined.")
    )

    @property
    def held(self) -> Cursor:
        return read_cursor(self.cursor)


class Hello(CursorBody, ViewBody):
    gzip: Flag = False


class SyncBody(CursorBody, ViewBody):
    fix: FixBody | None = None

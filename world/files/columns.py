"""The settings that a file of places can give: as a table's column, or as a feature's property."""

from dataclasses import KW_ONLY, dataclass, field
from enum import Enum, auto

from django.utils.translation import gettext_lazy
from django_stubs_ext import StrOrPromise

# Every file of places can have these, whatever the systems.
BUILT_IN = (
    "name",
    "type",
    "lat",
    "lng",
    "latlng",
    "lnglat",
    "wkt",
    "x",
    "y",
    "utm",
    "utm_zone",
    "utm_band",
    "mgrs",
    "zonekeeper_role",
)


class Holds(Enum):
    NUMBER = auto()
    FLAG = auto()
    TIME = auto()
    TEXT = auto()


@dataclass(frozen=True)
class Column:
    # Its header in an export, and its word in `--columns`.
    name: str
    holds: Holds = Holds.NUMBER

    _: KW_ONLY

    # What the import page calls it, if not what its field is called.
    label: StrOrPromise = field(default="", compare=False)
    # Other headers for it, each in lower case and run together. Of two in one table, the earlier wins.
    synonyms: str = ""
    # What a header may add in brackets. With any other unit, it is not this column.
    header_units: str = ""
    # A pattern for the unit that may follow a number.
    unit: str = ""
    # For a flag that is not given: it is on where that column has a value, and off where its cell is empty.
    implied_by: str = ""
    # Offered after the others when a GM chooses columns.
    rare: bool = False


SECONDS = r"s|secs?|seconds?"

# In minutes.
DELAY = Column(
    "delay",
    label=gettext_lazy("Respawn delay in minutes"),
    synonyms="respawndelay respawndelayminutes delayminutes delaymin verzögerung verzoegerung wartezeit "
    "затримка",
    header_units="min mins minutes minuten хв",
    unit=r"min\.?|mins|minutes?|minuten|хв\.?",
)
# In metres.
RADIUS = Column(
    "radius",
    label=gettext_lazy("Radius in metres"),
    synonyms="respawnradius respawnradiusmeters radiusmeters radiusm umkreis радіус",
    header_units="m meter meters metres м",
    unit=r"m|meters?|metres?|м",
)
WAIT_SECONDS = Column("wait_seconds", unit=SECONDS, rare=True)
USES_IN_A_ROW = Column("uses_in_a_row", rare=True)
STARTS_AT = Column("starts_at", Holds.TIME)
EXPIRES_AT = Column("expires_at", Holds.TIME)
ENABLED = Column("enabled", Holds.FLAG)
# For a role's `team_ids`. A file has the teams' names, with semicolons between them.
TEAMS = Column(
    "teams",
    Holds.TEXT,
    label=gettext_lazy("Teams"),
    synonyms="team faction factions fraktion fraktionen команда команди",
    rare=True,
)
# For a role's `phase`. A file has the phase's name.
PHASE = Column("phase", Holds.TEXT, synonyms="фаза", rare=True)

"""What the import page offers first: the parts that this game uses. The rest stays possible."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from django.utils.translation import gettext as _
from django_stubs_ext import StrOrPromise

from game.files import formats
from game.files.catalogue import catalogue
from game.files.places.planning_choices import LEAVE_OUT, AreaRole, role_choices
from game.files.places.vocabulary import POSITION_ROLES, SKIP, ZONE_ROLES, column_roles
from game.files.places.wording import column_label
from world.files.outline_roles import OutlineRole
from world.files.roles import Format, PointRole
from world.models import Game
from world.surfaces.options import all_options, hidden_tables, in_use

# The option that gives each kind of area its use.
_AREA_OPTIONS = {AreaRole.ZONE.value: "death", AreaRole.QUEST.value: "quests"}


class Group(NamedTuple):
    """Of a select's options. The first has no heading."""

    heading: str
    options: list[tuple[str, StrOrPromise]]


class Offers:
    def __init__(self, game: Game) -> None:
        known, hidden, self._game = catalogue(), hidden_tables(game), game
        roles: list[PointRole | OutlineRole] = [*known.roles.values(), *known.outline_roles.values()]
        self._roles = [role for role in roles if role.model not in hidden]
        self._names = {role.name for role in self._roles} | {
            kind
            for kind in AreaRole.values
            if kind not in _AREA_OPTIONS or _AREA_OPTIONS[kind] in in_use(game)
        }
        self._other_formats = [one for one in known.formats if one.model in hidden]

    @property
    def point_role(self) -> str:
        """The likeliest one for points that do not say what they are."""
        used = {table for one in all_options() if one.key in in_use(self._game) for table in one.tables}
        # What may lie anywhere, such as a landmark, is seldom what a game is about.
        roles = sorted(catalogue().roles.values(), key=lambda role: role.model not in used or role.anywhere)
        return roles[0].name if roles else ""

    @property
    def role_labels(self) -> str:
        return ", ".join(str(label) for name, label in role_choices() if name in self._names)

    def roles(self) -> list[Group]:
        return self._grouped([("", _("What the file says"))], role_choices())

    def layer_roles(self, has_points: bool) -> list[Group]:
        unfit = AreaRole.values if has_points else catalogue().roles
        fitting = [(name, label) for name, label in role_choices() if name not in unfit]
        return self._grouped([("", _("As chosen below")), (LEAVE_OUT, _("Leave out"))], fitting)

    def _grouped(
        self, first: list[tuple[str, StrOrPromise]], roles: list[tuple[str, StrOrPromise]]
    ) -> list[Group]:
        return [
            Group("", [*first, *(one for one in roles if one[0] in self._names)]),
            Group(_("Not used in this game yet"), [one for one in roles if one[0] not in self._names]),
        ]

    def columns(self) -> list[Group]:
        def group(heading: str, roles: Collection[str]) -> Group:
            return Group(heading, [(role, column_label(role)) for role in column_roles() if role in roles])

        position = {*POSITION_ROLES, *ZONE_ROLES}
        settings = {column.name for role in self._roles for column in role.all_columns}
        first = (SKIP, "name", "type")
        return [
            Group("", [(role, column_label(role)) for role in first]),
            group(_("Position"), position),
            group(_("Settings"), settings),
            group(_("Not used in this game yet"), {*column_roles()} - {*first, *position, *settings}),
        ]

    @property
    def format_help(self) -> list[StrOrPromise]:
        return _help_of(one for one in catalogue().formats if one not in self._other_formats)

    @property
    def other_format_help(self) -> list[StrOrPromise]:
        return _help_of(self._other_formats)

    @property
    def other_role_labels(self) -> str:
        return ", ".join(str(label) for name, label in role_choices() if name not in self._names)

    @property
    def exports(self) -> list[str]:
        return [name for name in formats.export_names() if name not in self.other_exports]

    @property
    def other_exports(self) -> list[str]:
        return [f"{one.name}{suffix}" for one in self._other_formats for suffix in one.writers]


def _help_of(some: Iterable[Format]) -> list[StrOrPromise]:
    return [one.help for one in some if one.help]

"""Everything that the systems import and export, gathered once."""

from collections.abc import Sequence
from functools import cache

from world.engine import systems
from world.files.outline_roles import OutlineRole
from world.files.roles import Files, PointRole


class Catalogue:
    def __init__(self, declared: Sequence[Files]) -> None:
        self.roles = {role.name: role for files in declared for role in files.places}
        self.outline_roles = {role.name: role for files in declared for role in files.outlines}
        self.formats = [one for files in declared for one in files.formats]
        self.set_up = {model: rules for files in declared for model, rules in files.set_up.items()}
        roles = self.roles.values()
        every_role: list[PointRole | OutlineRole] = [*roles, *self.outline_roles.values()]
        self.columns = {column.name: column for role in every_role for column in role.all_columns}
        self.column_labels = {
            column.name: column.label or getattr(role.model._meta.get_field(name), "verbose_name", name)
            for role in reversed(every_role)
            for name, column in role.columns.items()
        }
        self.column_labels |= {name: one.label for name, one in self.columns.items() if one.label}
        self.outline_columns = {
            one.name for role in self.outline_roles.values() for one in role.columns.values()
        }
        self.implied = [column for column in self.columns.values() if column.implied_by]
        self.exported = list(dict.fromkeys(one.name for role in every_role for one in role.columns.values()))
        self.presets = {name: preset for role in roles for name, preset in role.presets.items()}
        self.readers = {suffix: one for one in self.formats for suffix in one.readers}


@cache
def catalogue() -> Catalogue:
    return Catalogue(systems.parts("files"))

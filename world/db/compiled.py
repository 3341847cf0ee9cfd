"""Queries on the way of every pickup. Building their SQL costs the ORM more than running it.

@compiled
def _with_marker(marker_id: str) -> QuerySet[Artifact]:
    return Artifact.objects.filter(marker_id=marker_id)

`_with_marker("a1")` is then a list of rows, as the ORM makes them.
"""

from collections.abc import Callable, Sequence
from copy import copy
from datetime import datetime
from functools import wraps
from typing import Any, ParamSpec, TypeVar
from uuid import UUID

from django.db import connections, models

Arguments = ParamSpec("Arguments")
Row = TypeVar("Row")
Model = TypeVar("Model", bound=models.Model)

# Each length of a list is another statement, and a long one is worth the ORM's time.
LONGEST_LIST = 8
_FIELDS: dict[type, models.Field[Any, Any]] = {
    str: models.TextField(),
    int: models.BigIntegerField(),
    UUID: models.UUIDField(),
    datetime: models.DateTimeField(),
}


def compiled(build: Callable[Arguments, models.QuerySet[Any, Row]]) -> Callable[Arguments, list[Row]]:
    """`build` may only pass its arguments on to lookups, and they must have their columns' Python types.

    A list cannot go to a relation: write `player__pk__in`.
    """
    statements: dict[tuple[Any, ...], _Statement] = {}

    @wraps(build)
    def run(*arguments: Arguments.args, **named: Arguments.kwargs) -> list[Row]:
        shape = tuple(tuple(map(type, one)) if isinstance(one, list) else type(one) for one in arguments)
        if named or not all(map(_fits_slots, shape)):
            return list(build(*arguments, **named))
        if shape not in statements:
            statements[shape] = _Statement(build, shape)
        return statements[shape].rows(arguments)

    return run


def only(model: type[Model], rows: list[Model]) -> Model:
    """As `get` would answer."""
    if not rows:
        raise model.DoesNotExist(f"{model.__name__} matching query does not exist.")  # type: ignore[attr-defined]
    return rows[0]


def _fits_slots(kind: type | tuple[type, ...]) -> bool:
    if isinstance(kind, tuple):
        return 0 < len(kind) <= LONGEST_LIST and all(one in _FIELDS for one in kind)
    return kind in _FIELDS


class _Slot(models.Expression):
    """Stands for an argument, or for one member of it, and ends up among the statement's parameters."""

    def __init__(self, kind: type, argument: int, member: int | None = None) -> None:
        super().__init__(output_field=_FIELDS[kind])
        self.argument, self.member = argument, member

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        return "%s", [self]

    def fill(self, arguments: Sequence[Any], connection: Any) -> Any:
        value = arguments[self.argument]
        value = value if self.member is None else value[self.member]
        return self.output_field.get_db_prep_value(value, connection)


class _Statement:
    def __init__(self, build: Callable[..., models.QuerySet[Any, Any]], shape: tuple[Any, ...]) -> None:
        slots = (
            [_Slot(one, at, member) for member, one in enumerate(kind)]
            if isinstance(kind, tuple)
            else _Slot(kind, at)
            for at, kind in enumerate(shape)
        )
        self._queryset = build(*slots)
        self._compiler = self._queryset.query.get_compiler("default")
        self._sql, self._parameters = self._compiler.as_sql()

    def rows(self, arguments: Sequence[Any]) -> list[Any]:
        connection = connections["default"]
        values = [one.fill(arguments, connection) if type(one) is _Slot else one for one in self._parameters]
        with connection.cursor() as cursor:
            cursor.execute(self._sql, values)
            found = [row[: self._compiler.col_count] for row in cursor.fetchall()]
        if not found:
            return []
        # Copies, since threads share this statement and each has its own connection.
        compiler: Any = copy(self._compiler)
        compiler.connection, compiler.execute_sql = connection, lambda *_args, **_named: [found]
        queryset: Any = self._queryset.all()
        queryset.query.get_compiler = lambda *_args, **_named: compiler
        return list(queryset)

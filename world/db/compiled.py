"""Queries on the way of every pickup. Building their SQL costs the ORM more than running it.

@compiled
def _with_marker(marker_id: str) -> QuerySet[Artifact]:
    return Artifact.objects.filter(marker_id=marker_id)

`_with_marker("a1")` is then a list of rows, as the ORM makes them.
"""

from collections.abc import Callable, Sequence
from datetime import datetime
from functools import wraps
from operator import itemgetter
from typing import Any, ParamSpec, TypeVar
from uuid import UUID

from django.db import connections, models
from django.db.models.base import ModelBase, ModelState
from django.db.models.query import FlatValuesListIterable, ModelIterable, ValuesListIterable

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

    A list cannot go to a relation: write `player__pk__in`. A model is given as it is, and has its own SQL.
    It may give instances or a `values_list`. No `__init__` runs.
    """
    statements: dict[tuple[Any, ...], _Statement] = {}

    @wraps(build)
    def run(*arguments: Arguments.args, **named: Arguments.kwargs) -> list[Row]:
        shape = tuple(map(_shape_of, arguments))
        if named or not (shape in statements or all(map(_fits_slots, shape))):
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


def _shape_of(argument: Any) -> Any:
    if isinstance(argument, list):
        return tuple(map(type, argument))
    return argument if isinstance(argument, ModelBase) else type(argument)


def _fits_slots(kind: type | tuple[type, ...]) -> bool:
    if isinstance(kind, tuple):
        return 0 < len(kind) <= LONGEST_LIST and all(one in _FIELDS for one in kind)
    return kind in _FIELDS or isinstance(kind, ModelBase)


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


def _slots_for(kind: Any, argument: int) -> Any:
    if isinstance(kind, tuple):
        return [_Slot(one, argument, member) for member, one in enumerate(kind)]
    return kind if isinstance(kind, ModelBase) else _Slot(kind, argument)


class _Statement:
    def __init__(self, build: Callable[..., models.QuerySet[Any, Any]], shape: tuple[Any, ...]) -> None:
        queryset: Any = build(*(_slots_for(kind, at) for at, kind in enumerate(shape)))
        compiler = self._compiler = queryset.query.get_compiler("default")
        self._sql, self._parameters = compiler.as_sql()
        self._converters = compiler.get_converters([one[0] for one in compiler.select[: compiler.col_count]])
        self._prefetched = queryset._prefetch_related_lookups
        self._make: Callable[[Any], Any]
        if queryset._iterable_class is ModelIterable:
            self._make = _maker(compiler.klass_info, compiler.select, compiler.annotation_col_map)
        elif queryset._iterable_class is FlatValuesListIterable:
            self._make = itemgetter(0)
        else:
            assert queryset._iterable_class is ValuesListIterable
            self._make = lambda row: tuple(row[: compiler.col_count])

    def rows(self, arguments: Sequence[Any]) -> list[Any]:
        connection = connections["default"]
        values = [one.fill(arguments, connection) if type(one) is _Slot else one for one in self._parameters]
        with connection.cursor() as cursor:
            cursor.execute(self._sql, values)
            found = cursor.fetchall()
        rows = list(map(self._make, self._compiler.apply_converters(found, self._converters)))
        if self._prefetched:
            models.prefetch_related_objects(rows, *self._prefetched)
        return rows


def _maker(table: dict[str, Any], select: list[Any], annotations: dict[str, int]) -> Callable[[Any], Any]:
    """Makes a row into an instance, with those joined to it. `__init__` would set the fields one by one."""
    model = table["model"]
    columns = {select[at][0].target.attname: at for at in table["select_fields"]} | annotations
    joined = [(one, _maker(one, select, {})) for one in table.get("related_klass_infos", ())]
    key = columns[model._meta.pk.attname]

    def make(row: Any) -> Any:
        if row[key] is None:
            return None
        made, state = model.__new__(model), ModelState()
        state.adding, state.db = False, "default"
        vars(made).update(zip(columns, map(row.__getitem__, columns.values()), strict=True), _state=state)
        for relation, make_other in joined:
            relation["local_setter"](made, other := make_other(row))
            if other is not None:
                relation["remote_setter"](other, made)
        return made

    return make

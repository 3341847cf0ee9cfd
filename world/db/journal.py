"""Tells a listener of each write of this thread, by the ORM or by `bulk`. Signals would miss most.

With no listener, nothing is in a write's way. It extends Django's SQL compilers, which are no public API.
"""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, Protocol

from django.db import connections
from django.db.models import Model, QuerySet
from django.db.models.sql import Query


class Listener(Protocol):
    def inserting(self, model: type[Model], keys: Collection[Any]) -> None: ...

    def numbering(self, model: type[Model]) -> None:
        """Before rows are inserted whose keys the database gives."""

    def changing(self, rows: QuerySet[Any]) -> None:
        """Before they are updated or deleted."""

    def committing(self, lock: Any, *, is_last: bool) -> None:
        """Inside the transaction, after its last write."""


listener: ContextVar[Listener | None] = ContextVar("journal_listener", default=None)


@contextmanager
def told_to(new: Listener | None) -> Iterator[None]:
    token, operations = listener.set(new), connections["default"].ops
    installs = new is not None and "compiler" not in vars(operations)
    if installs:
        plain: Any = operations.compiler
        vars(operations)["compiler"] = lambda name: _telling(plain(name), name)
    try:
        yield
    finally:
        listener.reset(token)
        if installs:
            del vars(operations)["compiler"]


@cache
def _telling(compiler: Any, name: str) -> Any:
    class Inserting(compiler):
        def execute_sql(self, *args: Any, **named: Any) -> Any:
            if hears := listener.get():
                keys = [getattr(row, self.query.get_meta().pk.attname) for row in self.query.objs]
                if None in keys:
                    hears.numbering(self.query.model)
                else:
                    hears.inserting(self.query.model, keys)
            return super().execute_sql(*args, **named)

    class Changing(compiler):
        def execute_sql(self, *args: Any, **named: Any) -> Any:
            if hears := listener.get():
                reading = Query(self.query.model)
                if len(self.query.alias_map) > 1:
                    reading = self.query.chain(Query)
                else:
                    reading.get_initial_alias()
                    reading.where = self.query.where.clone()
                hears.changing(QuerySet(self.query.model, reading))
            return super().execute_sql(*args, **named)

    telling = {"SQLInsertCompiler": Inserting, "SQLUpdateCompiler": Changing, "SQLDeleteCompiler": Changing}
    return telling.get(name, compiler)

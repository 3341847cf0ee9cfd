from typing import Any

from django.db.models import FloatField, Func


class Seconds(Func):
    """A time as Unix seconds, to the millisecond. Making a `datetime` of each row is most of a long read."""

    output_field = FloatField()
    template = "EXTRACT(EPOCH FROM %(expressions)s)::float8"

    def as_sqlite(self, compiler: Any, connection: Any, **extra: Any) -> Any:
        template = "round((julianday(%(expressions)s) - 2440587.5) * 86400, 3)"
        return self.as_sql(compiler, connection, template=template, **extra)

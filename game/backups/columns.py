"""Has the database write a column's values as JSON. Making Python objects of them is most of a backup."""

from typing import Any

from django.db import connection, models

Field = models.Field[Any, Any]

_UUID_PARTS = " || '-' || ".join(
    f"substr({{0}}, {start}, {length})" for start, length in ((1, 8), (9, 4), (13, 4), (17, 4), (21, 12))
)
# Not floats, of which SQLite prints only 15 digits.
_SQLITE = {
    "text": "json_quote({0})",
    "whole": "CAST({0} AS TEXT)",
    "flag": "CASE {0} WHEN 0 THEN 'false' WHEN 1 THEN 'true' END",
    "uuid": f"""'"' || {_UUID_PARTS} || '"'""",
    "time": """'"' || {0} || '+00:00"'""",
    "json": "json({0})",
}
_POSTGRESQL = {
    **dict.fromkeys(("text", "whole", "flag", "uuid"), "to_json({0})::text"),
    "time": """'"' || replace(to_char({0} AT TIME ZONE 'UTC', 'YYYY-MM-DD HH24:MI:SS.US'), '.000000', '')"""
    """ || '+00:00"'""",
    "json": "{0}::text",
}
_SORTS = {
    **dict.fromkeys(("CharField", "SlugField", "TextField"), "text"),
    **dict.fromkeys(("AutoField", "BigAutoField", "IntegerField", "BigIntegerField"), "whole"),
    "PositiveBigIntegerField": "whole",
    "BooleanField": "flag",
    "UUIDField": "uuid",
    "DateTimeField": "time",
    "JSONField": "json",
}


def as_json(field: Field) -> str | None:
    """SQL for it, unless the field is of a kind that only Python can read."""
    stored: Any = field
    while stored.is_relation:
        stored = stored.target_field
    sort = _SORTS.get(stored.get_internal_type())
    if sort is None or (sort != "json" and hasattr(stored, "from_db_value")):
        return None
    template = (_POSTGRESQL if connection.vendor == "postgresql" else _SQLITE)[sort]
    table, column = (
        connection.ops.quote_name(str(name)) for name in (field.model._meta.db_table, field.column)
    )
    return f"coalesce({template.format(f'{table}.{column}')}, 'null')"

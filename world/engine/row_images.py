"""Rows as plain values, which any database can take back, and which of their columns are the set-up."""

import base64
import hashlib
import json
import zlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache
from typing import Any

from django.apps import apps
from django.db import models
from django.utils.duration import duration_iso_string

from world.models.purposes import SetUp, purpose_of

# By column, such as "type_id".
Image = dict[str, Any]

KEYS_A_READ = 900


@dataclass
class TableDiff:
    """Each by the row's key."""

    # The `digest` of each.
    created: dict[Any, str] = field(default_factory=dict)
    deleted: dict[Any, Image] = field(default_factory=dict)
    # The row before, and the columns that got other values.
    updated: dict[Any, tuple[Image, Image]] = field(default_factory=dict)

    def keys(self) -> set[Any]:
        return {*self.created, *self.deleted, *self.updated}


Diff = dict[Any, TableDiff]


class OtherSchema(Exception):
    """The rows were kept by a version, or with a plug-in, that had other tables."""


def is_set_up(model: Any) -> bool:
    return isinstance(purpose_of(model), SetUp)


@cache
def columns(model: Any) -> dict[str, Any]:
    """Of its own table. A model that extends another has a second row there."""
    return {one.attname: one for one in model._meta.local_concrete_fields}


@cache
def set_up_columns(model: Any) -> frozenset[str]:
    if not isinstance(said := purpose_of(model), SetUp):
        return frozenset()
    return frozenset(name for name, one in columns(model).items() if one.editable or one.name in said.also)


def links(model: Any) -> dict[str, Any]:
    return {name: one for name, one in columns(model).items() if one.is_relation}


def target_of(link: Any) -> Any:
    return link.related_model._meta.concrete_model


def among(rows: Any, keys: Collection[Any], column: str = "pk") -> Iterator[models.QuerySet[Any]]:
    """Of a model or a queryset, in as many parts as the database needs."""
    table = rows if isinstance(rows, models.QuerySet) else rows._base_manager
    listed = list(keys)
    for start in range(0, len(listed), KEYS_A_READ):
        yield table.filter(**{f"{column}__in": listed[start : start + KEYS_A_READ]}).order_by()


def images(rows: models.QuerySet[Any], names: Sequence[str] | None = None) -> dict[Any, Image]:
    names = list(columns(rows.model._meta.concrete_model) if names is None else names)
    return {key: dict(zip(names, values, strict=True)) for key, *values in rows.values_list("pk", *names)}


def read(model: Any, keys: Collection[Any], names: Sequence[str] | None = None) -> dict[Any, Image]:
    return {key: one for rows in among(model, keys) for key, one in images(rows, names).items()}


@cache
def defining_columns(model: Any) -> list[str]:
    """Times are left out, since they follow the event's."""
    known = columns(model)
    own = (name for name in set_up_columns(model) if not known[name].primary_key)
    return sorted(name for name in own if not isinstance(known[name], models.DateTimeField))


def digest(model: Any, image: Image) -> str:
    """It differs once the row was edited, and is the same for a row that was imported twice."""
    text = _encode([image[name] for name in defining_columns(model)])
    return hashlib.blake2b(text.encode(), digest_size=8).hexdigest()


def digests(model: Any, keys: Collection[Any]) -> dict[Any, str]:
    return {key: digest(model, one) for key, one in read(model, keys, defining_columns(model)).items()}


def pack(diff: Diff) -> str:
    tables = {
        model._meta.label: {
            "columns": list(columns(model)),
            "created": list(table.created.items()),
            "deleted": [list(image.values()) for image in table.deleted.values()],
            "updated": [(key, *both) for key, both in table.updated.items()],
        }
        for model, table in diff.items()
    }
    return base64.b64encode(zlib.compress(_encode(tables).encode(), 1)).decode()


def unpack(packed: str) -> Diff:
    diff = {}
    for label, table in json.loads(zlib.decompress(base64.b64decode(packed))).items():
        try:
            model: Any = apps.get_model(label)
        except LookupError:
            raise OtherSchema from None
        if set(names := table["columns"]) != columns(model).keys():
            raise OtherSchema
        pk = model._meta.pk
        deleted = (_decode(model, dict(zip(names, values, strict=True))) for values in table["deleted"])
        diff[model] = TableDiff(
            {pk.to_python(key): text for key, text in table["created"]},
            {image[pk.attname]: image for image in deleted},
            {
                pk.to_python(key): (_decode(model, before), _decode(model, after))
                for key, before, after in table["updated"]
            },
        )
    return diff


def _plain(value: Any) -> str:
    # Django's encoder would cut the microseconds off a time.
    return duration_iso_string(value) if isinstance(value, timedelta) else str(value)


_encode = json.JSONEncoder(default=_plain, sort_keys=True, separators=(",", ":")).encode


def _decode(model: Any, image: Image) -> Image:
    known = columns(model)
    return {name: known[name].to_python(one) if type(one) is str else one for name, one in image.items()}

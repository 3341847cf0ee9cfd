"""Every route that a player can call, read from the API's description so that none is forgotten."""

from typing import NamedTuple
from uuid import UUID

from django.db import transaction

from game.api import api
from tests.support.api import fix_at

FIX_FIELDS = {"latitude", "longitude", "accuracy"}


class PlayerRoute(NamedTuple):
    method: str
    path: str
    # The JSON type of each, or "uuid", by name.
    parameters: dict[str, str]
    fields: dict[str, str]

    @property
    def takes_a_handle(self):
        return bool(self.parameters or self.fields.keys() - FIX_FIELDS)

    def ask(self, player_api, handle, place):
        """With this id or code wherever one fits, standing at the place. It is undone afterwards."""
        fitting = {
            "string": str(handle),
            "integer": handle if isinstance(handle, int) else 1,
            "uuid": str(handle if isinstance(handle, UUID) else UUID(int=0)),
        }
        path = self.path.format(**{name: fitting[kind] for name, kind in self.parameters.items()})
        body = {name: fix_at(place).get(name, fitting.get(kind)) for name, kind in self.fields.items()}
        with transaction.atomic():
            response = player_api.request(self.method, path, None if self.method == "GET" else body)
            transaction.set_rollback(True)
        return response.status_code, response.content.decode()


def player_routes():
    schema = api.get_openapi_schema()
    for path, operations in schema["paths"].items():
        if path.startswith(("/api/admin/", "/api/crew/")):
            continue
        for method, operation in operations.items():
            in_path = (one for one in operation["parameters"] if one["in"] == "path")
            parameters = {one["name"]: _kind(one["schema"]) for one in in_path}
            yield PlayerRoute(
                method.upper(), path.removeprefix("/api/"), parameters, _fields(operation, schema)
            )


def _kind(field):
    return "uuid" if field.get("format") == "uuid" else field.get("type", "string")


def _fields(operation, schema):
    body = operation.get("requestBody", {}).get("content", {}).get("application/json", {}).get("schema", {})
    if "$ref" in body:
        body = schema["components"]["schemas"][body["$ref"].rpartition("/")[2]]
    required = body.get("required", ())
    return {
        name: _kind(field)
        for name, field in body.get("properties", {}).items()
        if name in required or name in FIX_FIELDS
    }

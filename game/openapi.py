"""Adds what no route declares for itself, the failures and the idempotency key, to the OpenAPI document."""

from typing import Any

from ninja import NinjaAPI
from pydantic import TypeAdapter

from world.api.errors import Failure
from world.api.repeats import HEADER, KEY_PATTERN

FAILURES = {
    401: "No valid token or session",
    403: "The wrong role, or a missing CSRF token",
    404: "Not in this game",
    409: "The rules refuse; `code` says which",
    413: "The body is too large",
    422: "`fields` maps each bad field to its messages",
    503: "The database cannot be used; try again",
}
PLAYER_FAILURES = FAILURES | {429: "Too many requests or wrong codes; see `Retry-After`"}
KEY_PARAMETER = {
    "in": "header",
    "name": HEADER,
    "required": False,
    "description": "Makes the request safe to repeat: for 7 days, the same key and request get the first "
    "answer again and change nothing. The same key with another request is 422.",
    "schema": {"type": "string", "pattern": f"^{KEY_PATTERN}$"},
}


class DocumentedApi(NinjaAPI):
    def get_openapi_schema(self, **options: Any) -> Any:
        document = super().get_openapi_schema(**options)
        failure = TypeAdapter(Failure).json_schema(ref_template="#/components/schemas/{model}")
        document["components"]["schemas"] |= failure.pop("$defs") | {"Failure": failure}
        content = {"application/json": {"schema": {"$ref": "#/components/schemas/Failure"}}}
        for path, operations in document["paths"].items():
            failures = FAILURES if path.startswith("/api/admin/") else PLAYER_FAILURES
            if post := operations.get("post"):
                post["parameters"] = [*post.get("parameters", ()), KEY_PARAMETER]
            for operation in operations.values():
                for status, description in failures.items():
                    operation["responses"].setdefault(
                        status, {"description": description, "content": content}
                    )
        return document

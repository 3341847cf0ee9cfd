from typing import Any

from django.http import HttpRequest
from ninja.parser import Parser

# The deepest that we take is a MultiPolygon, at 6.
MAX_DEPTH = 32


class ShallowParser(Parser):
    """Code that walks a body by recursion may rely on its being shallow."""

    def parse_body(self, request: HttpRequest) -> Any:
        body = super().parse_body(request)
        level: list[Any] = [body]
        for _depth in range(MAX_DEPTH):
            level = [child for value in level for child in _children(value) if isinstance(child, dict | list)]
            if not level:
                return body
        raise ValueError("The body is nested too deeply.")


def _children(value: Any) -> Any:
    if isinstance(value, dict):
        return value.values()
    return value if isinstance(value, list) else ()

"""What programs may rely on in the Zonekeeper that is imported. As a script, it prints that as JSON."""

import inspect
import json
import re
from importlib import import_module

import django
from django.core.management import get_commands, load_command_class
from django.urls import URLResolver, get_resolver

# Released, but shown in no doc, and since removed.
UNDOCUMENTED = {"GAME_SYSTEMS"}


def tasks():
    celery = import_module("game.celery").app
    celery.loader.import_default_modules()
    return [name for name in celery.tasks if not name.startswith("celery.")]


def settings():
    return [
        name for name in dir(import_module("game.settings")) if name.isupper() and name not in UNDOCUMENTED
    ]


def variables():
    sources = [inspect.getsource(import_module(f"game.{name}")) for name in ("settings", "environment")]
    return re.findall(r'"(ZONEKEEPER_[A-Z_]+|[A-Z]+_URL)"', "".join(sources))


def commands():
    for name, app in get_commands().items():
        if not app.startswith(("django.", "daphne", "channels", "leaflet", "ninja", "whitenoise")):
            for action in load_command_class(app, name).create_parser("zonekeeper", name)._actions:
                yield from (f"{name} {flag}" for flag in action.option_strings or [action.dest])


def routes():
    yield from _paths(get_resolver().url_patterns, "/")
    yield from import_module("game.asgi").SOCKETS
    for path, methods in import_module("game.api").api.get_openapi_schema()["paths"].items():
        yield from (f"{method.upper()} {path}" for method in methods)


def _paths(patterns, prefix):
    for one in patterns:
        if isinstance(one, URLResolver):
            yield from _paths(one.url_patterns, prefix + str(one.pattern))
        # The admin's index of an app spells out every app's name.
        elif one.name != "app_list":
            yield prefix + str(one.pattern)


LISTS = (tasks, settings, variables, commands, routes)

if __name__ == "__main__":
    django.setup()
    print(json.dumps({one.__name__: sorted(set(one())) for one in LISTS}, indent=0))

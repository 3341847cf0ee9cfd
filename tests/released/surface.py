"""What programs may rely on in the Zonekeeper that is imported. As a script, it prints that as JSON."""

import ast
import inspect
import json
import re
from importlib import import_module
from pathlib import Path

import django
from django.core.management import get_commands, load_command_class
from django.urls import URLResolver, get_resolver

PUBLIC_PACKAGES = ("world", "artifacts", "spawns", "collectibles")


def parameters(function):
    """Such as `a b= *rest c`: an optional one ends in `=`, and those after a star go by name."""
    signature = inspect.signature(function)
    bare = [
        one.replace(annotation=one.empty, default=one.empty if one.default is one.empty else ...)
        for one in signature.parameters.values()
    ]
    return str(inspect.Signature(bare))[1:-1].replace(",", "").replace("=Ellipsis", "=")


def names():
    """For each module, its own public names, with the parameters of those that take any."""
    found = {}
    for package in PUBLIC_PACKAGES:
        folder = Path(import_module(package).__file__).parent
        for path in sorted(folder.rglob("*.py")):
            parts = path.relative_to(folder.parent).with_suffix("").parts
            module = import_module(".".join(parts).removesuffix(".__init__"))
            own = dict(_defined(module, ast.parse(path.read_text()).body))
            found[module.__name__] = dict.fromkeys(getattr(module, "__all__", [])) | own
    return found


def _defined(owner, body, prefix=""):
    for node in body:
        if isinstance(node, ast.Assign | ast.AnnAssign):
            for target in getattr(node, "targets", None) or [node.target]:
                for name in (one.id for one in ast.walk(target) if isinstance(one, ast.Name)):
                    if not name.startswith("_") and name != "logger" and hasattr(owner, name):
                        yield prefix + name, None
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
            if node.name.startswith("_") or node.name == "Meta":
                continue
            value = getattr(owner, node.name)
            is_class = isinstance(node, ast.ClassDef)
            takes_some = (
                inspect.isfunction(value.__init__) or hasattr(value, "_fields")
                if is_class
                else callable(value)
            )
            yield prefix + node.name, parameters(value) if takes_some else None
            # The members of an admin class are hooks for Django, not for programs.
            if is_class and ".admin" not in value.__module__:
                yield from _defined(value, node.body, f"{prefix}{node.name}.")


def tasks():
    celery = import_module("game.celery").app
    celery.loader.import_default_modules()
    return [name for name in celery.tasks if not name.startswith("celery.")]


def settings():
    return [name for name in dir(import_module("game.settings")) if name.isupper()]


def variables():
    sources = [inspect.getsource(import_module(f"game.{name}")) for name in ("settings", "environment")]
    return re.findall(r'"(ZONEKEEPER_[A-Z_]+|[A-Z]+_URL)"', "".join(sources))


def commands():
    for name, app in get_commands().items():
        if app.partition(".")[0] in ("game", *PUBLIC_PACKAGES):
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
    print(json.dumps({one.__name__: sorted(set(one())) for one in LISTS} | {"names": names()}, indent=0))

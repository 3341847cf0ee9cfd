"""The static files and templates that a declaration names."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from django.contrib.staticfiles import finders
from django.template import TemplateDoesNotExist, TemplateSyntaxError
from django.template.loader import get_template

RELATIVE_IMPORT = re.compile(r"""^(?:import|(?:import|export|\}).*\bfrom)\s*["'](\.\.?/[^"']+)["']""", re.M)


def source_of(name: str) -> str:
    if not (file := finders.find(name)):
        raise FileNotFoundError(f"There is no static file {name}.")
    return Path(file).read_text("utf-8", errors="replace")


def _source_if_any(name: str) -> str:
    return source_of(name) if finders.find(name) else ""


def with_imports(scripts: Iterable[str], read: Callable[[str], str] = _source_if_any) -> list[str]:
    """These modules and all that they import, by their static names."""
    names = list(dict.fromkeys(scripts))
    for name in names:
        for target in RELATIVE_IMPORT.findall(read(name)):
            imported = posixpath.normpath(posixpath.join(posixpath.dirname(name), target))
            if imported not in names and not imported.startswith("../"):
                names.append(imported)
    return names


def missing_files(names: Iterable[str]) -> Iterator[str]:
    return (f"There is no static file {name}." for name in names if not finders.find(name))


def broken_templates(names: Iterable[str]) -> Iterator[str]:
    for name in names:
        try:
            get_template(name)
        except TemplateDoesNotExist:
            yield f"There is no template {name}."
        except TemplateSyntaxError as error:
            yield f"The template {name} is broken: {error}"

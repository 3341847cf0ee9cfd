"""The `zonekeeper` command: Django's own, with plain messages instead of tracebacks."""

import io
import os
import sys

from django.conf import settings
from django.core.exceptions import ImproperlyConfigured, ValidationError
from django.core.management import execute_from_command_line
from django.db import DatabaseError


def main() -> None:
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "game.settings")
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Users' names may hold letters that the terminal's encoding lacks.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        # Django would hide a broken setting behind "Unknown command".
        _ = settings.INSTALLED_APPS
        execute_from_command_line(["zonekeeper", *sys.argv[1:]])
    except KeyboardInterrupt:
        sys.exit(130)
    except (ImproperlyConfigured, ValidationError, DatabaseError, OSError) as error:
        if "--traceback" in sys.argv:
            raise
        sys.exit(_explain(error))


def _explain(error: Exception) -> str:
    if isinstance(error, ValidationError):
        return "\n".join(error.messages)
    if isinstance(error, DatabaseError):
        return f"The database cannot be used: {error}"
    return str(error)

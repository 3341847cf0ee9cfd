"""One backup, as a child of `serve`: python -m game.runtime.backup_child FILE [BASE]"""

import sys
from contextlib import suppress
from pathlib import Path

import psutil

from game.runtime.workers import end_with_parent


def main(path: Path, base: str = "") -> None:
    # Behind play, but not the lowest of all: on a busy machine it must still finish.
    with suppress(OSError, psutil.Error):
        psutil.Process().nice(psutil.BELOW_NORMAL_PRIORITY_CLASS if sys.platform == "win32" else 10)
    import django
    from django.core.management import CommandError
    from django.db import DatabaseError

    django.setup()
    from game.backups import writing

    try:
        writing.write(path, base)
    except (OSError, DatabaseError, CommandError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    end_with_parent()
    main(Path(sys.argv[1]), *sys.argv[2:])

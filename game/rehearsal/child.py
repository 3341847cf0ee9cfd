"""The process behind the admin's page: python -m game.rehearsal.child GAME_ID LOCK_FILE"""

import faulthandler
import os
import sys

from filelock import FileLock

from game.rehearsal.priority import give_way


def main(game_id: int) -> None:
    # Before the imports, which are much of a small rehearsal's work.
    give_way()
    import django
    from django.utils import translation

    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "game.settings")
    django.setup()
    from game.rehearsal import report, runs
    from world.models import Game

    # The web process that would end it may be gone. Sooner than that one, to log where it stood.
    faulthandler.dump_traceback_later(runs.GIVE_UP_SECONDS * 0.95, exit=True)
    run = runs.read(game_id)
    with translation.override(run["language"]):
        found = report.rehearse(
            Game.objects.get(pk=game_id),
            **run["asked"],
            on_percent=lambda percent: runs.write(game_id, {**run, "percent": percent}),
        )
    runs.write(game_id, {**run, "percent": 100, "report": found})


if __name__ == "__main__":
    with FileLock(sys.argv[2]):
        main(int(sys.argv[1]))

"""Celery as a child of `serve`: it ends when the server does, even if that is killed."""

import os
import sys
import threading

from game.celery import app


def _end_with_parent() -> None:
    # The parent never writes to this pipe, and the system closes it when the parent goes.
    os.read(sys.stdin.fileno(), 1)
    # Every task is a transaction, so none needs to be waited for.
    os._exit(0)


if __name__ == "__main__":
    threading.Thread(target=_end_with_parent, daemon=True).start()
    app.start(["--quiet", *sys.argv[1:]])

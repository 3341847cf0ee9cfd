"""Celery as a child of `serve`."""

import sys

from game.celery import app
from game.runtime.workers import end_with_parent

if __name__ == "__main__":
    end_with_parent()
    app.start(["--quiet", *sys.argv[1:]])

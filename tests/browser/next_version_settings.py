"""The server after an upgrade that changed one of the PDA's files."""

import os

from game.settings import *  # noqa: F403
from game.settings import STATICFILES_DIRS

STATICFILES_DIRS = [os.environ["NEXT_VERSION"], *STATICFILES_DIRS]

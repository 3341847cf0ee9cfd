"""The product's settings with the examples installed, for the type checker and the migrations check."""

from game.settings import *  # noqa: F403
from game.settings import INSTALLED_APPS

INSTALLED_APPS += ["examples.supply_drops"]

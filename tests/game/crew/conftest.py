import pytest

from tests.game.live.conftest import live  # noqa: F401
from tests.game.push.conftest import service, subscribe  # noqa: F401
from tests.support.crew import Crew


@pytest.fixture
def marshal(game):
    return Crew(game, "marshal")

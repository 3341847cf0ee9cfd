import pytest

from tests.support.factories import make_type


@pytest.fixture
def medkit(game):
    return make_type(game, "Medkit", value=30)


@pytest.fixture
def moonlight(game):
    return make_type(game, "Moonlight", value=101)

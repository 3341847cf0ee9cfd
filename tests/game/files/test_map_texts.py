"""A base map's name and attribution are kept as JSON, in which PostgreSQL takes no NUL or half character."""

import pytest
from django.core.exceptions import ValidationError

from game.files import formats
from tests.game.files.test_whole_game import changed, load
from tests.support import maps
from world.games.actions.base_maps import set_base_map


def with_map(game, folder, attribution):
    path = folder / "a.mbtiles"
    path.write_bytes(maps.mbtiles({(0, 0, 0): maps.plain("red")}, attribution=attribution))
    return set_base_map(game=game, source=path, name=path.name)


def test_a_nul_in_an_attribution_is_dropped(game, tmp_path):
    assert with_map(game, tmp_path, "The club\0").base_map["attribution"] == "The club"


@pytest.mark.parametrize("text", ["a\0", "\ud800", "x" * 301], ids=["nul", "half", "long"])
def test_a_whole_game_with_such_a_text_is_refused(game, other_game, tmp_path, text):
    content = formats.export(with_map(game, tmp_path, "The club"), "g.zip")
    with pytest.raises(ValidationError, match="base map is damaged"):
        load(other_game, changed(content, lambda document: document["base_map"].update(attribution=text)))

from datetime import UTC, datetime

from game.files.formats import read_files
from game.files.places.planning_choices import Choices
from world.engine.progress import SILENT
from world.files.text import File


def test_a_time_with_no_offset_is_in_the_games_zone(game):
    game.time_zone = "Asia/Tokyo"
    file = File("a.csv", b"lat,lng,starts_at\n50.1,9.1,2030/06/01 18:00:00")
    (point,) = read_files(game, [file], Choices(), SILENT)[1]["a.csv"].points
    assert point.settings["starts_at"] == datetime(2030, 6, 1, 9, tzinfo=UTC)

"""An import holds the game's lock, so it must not look things up again for each spawn."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from game.files import formats
from game.files.places.planning_choices import NO_CHOICES
from tests.support.factories import make_artifact, make_game
from world.files.text import File


def reads_of_an_import(source, slug):
    file, copy = File("g.zip", formats.export(source, "g.zip")), make_game(slug)
    with CaptureQueriesContext(connection) as queries:
        formats.import_files(copy, [file], NO_CHOICES, by="gm", dry_run=False)
    return sum(query["sql"].startswith("SELECT") for query in queries)


def test_more_artifacts_of_a_type_take_no_more_reads(game):
    make_artifact(game)
    few = reads_of_an_import(game, "few")
    for _more in range(10):
        make_artifact(game)
    assert reads_of_an_import(game, "many") <= few

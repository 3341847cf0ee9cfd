from game.live import changes
from game.live.changes import read_changes
from tests.support.factories import make_artifact, make_player, make_type


def test_it_reads_the_games_events_after_the_cursor(game, other_game):
    make_type(game)
    cursor = read_changes(game.pk, None).cursor
    artifact = make_artifact(game)
    make_artifact(other_game)
    found = read_changes(game.pk, cursor)
    assert (found.everything, found.ids_of("artifact")) == (False, {str(artifact.pk)})
    assert read_changes(game.pk, found.cursor).events == []


def test_no_cursor_or_one_from_before_a_restore_reads_everything(game):
    assert [read_changes(game.pk, cursor).everything for cursor in (None, 1, 2)] == [True, False, True]


def test_a_long_backlog_reads_everything(game, monkeypatch):
    monkeypatch.setattr(changes, "MAX_EVENTS", 2)
    for name in "ABC":
        make_player(game, name)
    assert [read_changes(game.pk, cursor).everything for cursor in (1, 2)] == [True, False]

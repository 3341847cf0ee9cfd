"""Here every batch is as short as can be, so that each point at which work gives way is used."""

from contextlib import contextmanager
from itertools import count

import pytest
from django.core.exceptions import ValidationError

from artifacts.models import Artifact
from game.audit import audit
from game.demo.seed import create_demo
from game.files import formats
from game.files.places import importing
from spawns.models import SpawnPoint
from tests.game.files.places.test_import import load, table
from tests.support.admin import Admin, list_of
from tests.support.areas import make_area
from tests.support.factories import history, make_artifact, make_game, make_player, north, pick_up
from tests.support.npcs import make_point
from world.actions import clearing
from world.engine import batches
from world.files.text import File
from world.games.actions import games, jobs
from world.games.actions.cloning import clone_game
from world.games.actions.erasing import erase_positions
from world.models import Attempt, Game, Job
from world.models.jobs import shown_games
from world.models.purposes import rows_in_game, tables, way_to_game


class Killed(BaseException):
    pass


@pytest.fixture(autouse=True)
def _short_batches(_fresh_process_state, monkeypatch):
    monkeypatch.setattr(batches, "BATCH_SECONDS", 0)
    monkeypatch.setattr(batches, "ROWS_A_STATEMENT", 2)
    monkeypatch.setattr(clearing, "FEW", 1)
    monkeypatch.setattr(importing, "ROWS_AT_ONCE", 1)


@pytest.fixture
def meanwhile(monkeypatch):
    """Does something once, while the lock is free after that many batches."""

    def arrange(act, *, after):
        gaps = count(1)
        monkeypatch.setattr(batches, "make_way", lambda _held: next(gaps) == after and act())

    return arrange


@pytest.fixture
def interrupted(meanwhile):
    def die():
        raise Killed

    @contextmanager
    def after(batch_count):
        meanwhile(die, after=batch_count)
        with pytest.raises(Killed):
            yield

    return after


@pytest.fixture
def played(game, player, clock):
    for step in range(4):
        pick_up(player, make_artifact(game, north(step)), clock)
    return game


def row_counts(game):
    return {model: rows_in_game(model, game.pk).count() for model in tables() if way_to_game(model)}


def test_an_interrupted_list_action_says_so_and_does_only_the_rest(game, interrupted):
    points, browser = [make_point(game, north(step)) for step in range(5)], Admin(game)
    with interrupted(2):
        browser.run_action("kill", *points)
    assert history(game, "npc.slain") == ["npc.slain"] * 2
    assert "“Kill the NPC” was interrupted after 2 of 5." in browser.text("/admin/")
    rest = {"_continue_job": Job.objects.get().pk}
    assert "Killed, with no reward paid: 3." in browser.post(list_of(SpawnPoint), rest, follow=True).text
    again = browser.post(list_of(SpawnPoint), rest, follow=True).text
    assert "already been" in again and "Killed," not in again and "was interrupted" not in again
    assert len(history(game, "npc.slain")) == 5 and audit(game.pk) == []


def test_only_its_own_gm_continues_or_dismisses_a_job(game, other_game, interrupted):
    browser, stranger = Admin(game), Admin(other_game, name="barkeep")
    with interrupted(1):
        browser.run_action("delete_selected", make_player(game), make_player(game, "Fang"), post="yes")
    job = Job.objects.get()
    stranger.post(job.page, {"_continue_job": job.pk})
    stranger.post("/admin/dismiss-job/", {"job": job.pk})
    assert "was interrupted" not in stranger.text("/admin/") and "was interrupted" in browser.text("/admin/")
    browser.post("/admin/dismiss-job/", {"job": job.pk})
    assert (game.players.count(), Job.objects.count()) == (1, 0)


def test_a_list_action_sees_what_happens_between_its_batches(game, meanwhile):
    points = [make_point(game, north(step)) for step in range(3)]
    meanwhile(lambda: SpawnPoint.objects.filter(enabled=True).first().delete(), after=1)
    assert "Disabled: 2." in Admin(game).run_action("disable", *points).text


def test_deleting_players_counts_their_history_and_takes_it_along(played, player):
    browser = Admin(played)
    question = browser.run_action("delete_selected", player).text
    assert f"Attempts: {Attempt.objects.count()}" in question
    browser.run_action("delete_selected", player, post="yes")
    assert (played.players.count(), Attempt.objects.count(), Job.objects.count()) == (0, 0, 0)
    assert audit(played.pk) == []


def test_the_server_finishes_an_interrupted_erasing(played, interrupted):
    with interrupted(3):
        erase_positions(game=played, by="gm")
    assert Attempt.objects.exists() and not history(played, "game.positions_erased")
    jobs.attend_to_jobs()
    assert (Attempt.objects.count(), Job.objects.count()) == (0, 0)
    assert played.events.get(kind="game.positions_erased").actor == "gm"


def test_a_game_that_is_being_deleted_is_gone_at_once(played, player_api, gm_api, other_game, interrupted):
    make_artifact(other_game)
    others = row_counts(other_game)
    with interrupted(1):
        games.delete_game(game=played)
    assert list(shown_games()) == [other_game]
    assert (player_api.get("me").status_code, gm_api.get("game").status_code) == (401, 401)
    namesake = make_game(played.slug)
    jobs.attend_to_jobs()
    assert set(Game.objects.all()) == {other_game, namesake} and row_counts(other_game) == others


@pytest.mark.slow
def test_a_clone_and_an_import_in_batches_are_whole_and_one_that_fails_leaves_nothing(db, interrupted):
    demo, empty = create_demo(), make_game("empty")
    with interrupted(3):
        clone_game(source=demo, name="Next", slug="next", starts_at=None)
    assert Game.objects.count() == 2
    clone, file = (
        clone_game(source=demo, name="Next", slug="next", starts_at=None),
        formats.export(demo, "a.zip"),
    )
    formats.import_files(empty, [File("a.zip", file)], by="gm")
    empty.refresh_from_db()
    assert formats.export(empty, "a.zip") == file
    assert Artifact.objects.filter(game=clone).count() == Artifact.objects.filter(game=demo).count()
    assert [audit(one.pk) for one in (clone, empty)] == [[], []]
    assert (Game.objects.count(), Job.objects.count()) == (3, 0)


def test_an_interrupted_import_shows_its_part_and_a_second_adds_the_rest(game, interrupted):
    file = table(*map(north, range(5)))
    with interrupted(2):
        load(game, file)
    jobs.attend_to_jobs()
    assert (Artifact.objects.count(), history(game, "import")) == (2, ["import.interrupted"])
    assert "Import it again" in Admin(game).text("/admin/")
    load(game, file)
    assert (Artifact.objects.count(), Job.objects.count()) == (5, 0)


def test_an_import_heeds_what_a_gm_does_between_its_batches(game, meanwhile):
    def place_the_last():
        with pytest.raises(ValidationError, match="Another import"):
            load(game, table(north(99)))
        make_artifact(game, north(4))

    meanwhile(place_the_last, after=1)
    load(game, table(*map(north, range(5))))
    assert Artifact.objects.count() == 5

    meanwhile(lambda: make_area(game, "no-go", -5, 45, 5, 55), after=1)
    with pytest.raises(batches.PartlyDone, match="no-go"):
        load(game, table(north(30), north(50)))
    assert Artifact.objects.count() == 6


def test_work_that_was_taken_for_dead_does_not_go_on(game, clock, meanwhile):
    def freeze():
        clock.shift(minutes=3)
        jobs.attend_to_jobs()

    meanwhile(freeze, after=1)
    with pytest.raises(batches.PartlyDone, match="stood still"):
        load(game, table(*map(north, range(3))))
    assert Artifact.objects.count() == 1

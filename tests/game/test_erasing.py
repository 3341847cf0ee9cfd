"""What erasing cannot do at once is named, and finished later. The bytes are searched with real servers."""

import errno

import pytest
from django.http import HttpResponse
from django.utils import timezone

from game.backups import automatic, erasing, writing
from tests.support.admin import Admin
from world.db import compacting
from world.engine.idempotency import Stub, is_erased
from world.models import LastPosition, Receipt

PAGE = "/admin/afterwards/"


@pytest.fixture(autouse=True)
def stick(settings, tmp_path, monkeypatch, clock):
    settings.DATA_DIR, settings.BACKUP_DIR = tmp_path / "data", tmp_path / "stick"
    settings.DATA_DIR.mkdir(), settings.BACKUP_DIR.mkdir()
    monkeypatch.setattr(writing, "write", lambda path: path.write_bytes(b"an archive"))
    monkeypatch.setattr(compacting, "drop_deleted", lambda models: None)
    return settings.BACKUP_DIR


def erase(gm):
    gm.post(PAGE, {"erase": "1", "sure": "on"})
    return gm.text(PAGE)


def no_room(path):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_stick_that_is_away_is_named_and_erased_when_it_is_back(game, stick):
    gm, old = Admin(game), automatic.back_up_now("old")
    pocket = stick.rename(stick.with_name("pocket"))
    page = erase(gm)
    assert f"Backups in {stick} may still hold" in page and "not yet everywhere" in page
    pocket.rename(stick)
    erasing.finish_if_owed(writing.write), erasing.finish_if_owed(writing.write)
    (fresh,) = stick.iterdir()
    assert fresh != old and "may still hold" not in gm.text(PAGE)


def test_old_backups_go_only_when_there_is_a_fresh_one(game, stick, clock, monkeypatch):
    old, write = automatic.back_up_now("old"), writing.write
    monkeypatch.setattr(writing, "write", no_room)
    assert "may still hold" in erase(Admin(game)) and old.exists()
    clock.shift(seconds=erasing.RETRY_SECONDS)
    erasing.finish_if_owed(write)
    assert not old.exists() and erasing.unreached(game) == []
    assert game.events.filter(kind="game.positions_erased").count() == 1


def test_erasing_is_finished_after_a_crash(game, player, monkeypatch):
    LastPosition.objects.create(player=player, latitude=1, longitude=1, accuracy=5, at=timezone.now())
    old = automatic.back_up_now("old")
    with monkeypatch.context() as broken, pytest.raises(TypeError):
        broken.setattr(erasing, "erase_positions", None)
        erasing.erase(game, "gm")
    erasing.finish_if_owed(writing.write)
    assert not old.exists() and not LastPosition.objects.exists()


def test_a_server_that_makes_no_backups_gets_none(game, stick, settings):
    settings.BACKUP_MINUTES = 0
    assert "positions are erased." in erase(Admin(game))
    assert list(stick.iterdir()) == []


def test_another_games_answers_stay_and_those_of_an_earlier_version_go(game, other_game):
    stubs = {game_id: Stub("someone", str(game_id)) for game_id in (game.pk, other_game.pk, None)}
    for game_id, stub in stubs.items():
        stub.keep(HttpResponse(), game_id=game_id)
    erasing.erase(game, "gm")
    assert [is_erased(Receipt.objects.get(pk=stub.id)) for stub in stubs.values()] == [True, False, True]

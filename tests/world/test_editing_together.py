from datetime import timedelta

import pytest

from artifacts.actions.defining_pools import save_pool
from artifacts.models import Artifact, Pool
from spawns.models import SpawnPoint
from tests.support.admin import Admin, list_of
from tests.support.clock import after
from tests.support.factories import history, make_artifact, make_type
from tests.support.npcs import make_point, make_template


@pytest.fixture
def admin(game, clock):
    return Admin(game)


def edit(admin, *rows, **typed):
    return admin.run_action("edit_selected", *rows, apply="1", **typed).content.decode()


def stored(row, *fields):
    return type(row).objects.values_list(*fields).get(pk=row.pk)


def test_the_list_leads_with_names(admin, game):
    make_artifact(game)
    page = admin.text(list_of(Artifact))
    assert page.index("field-type_name") < page.index("field-status") < page.index("field-short_id")


def test_only_the_filled_fields_of_the_selected_change(admin, game):
    one, two = (make_artifact(game, duration=timedelta(hours=n), name=f"Mill {n}") for n in (1, 2))
    other, flash = make_artifact(game), make_type(game, "Flash")
    pool = save_pool(pool=Pool(game=game), name="North", max_live=1)
    assert "Mill 2" in admin.run_action("edit_selected", one, two).content.decode()
    assert "Edited: 2." in edit(admin, one, two, preset="fast", type=flash.pk, pool=pool.pk)
    fields = ("defined_type", "respawn_enabled", "respawn_delay_minutes", "pool", "expires_at")
    assert stored(one, *fields) == (flash.pk, True, 5, pool.pk, after(hours=1))
    assert stored(two, *fields) == (flash.pk, True, 5, pool.pk, after(hours=2))
    assert stored(other, "respawn_enabled", "pool") == (False, None)

    edit(admin, one, preset="-", pool="-", duration_hours="3")
    assert stored(one, *fields) == (flash.pk, False, 5, None, after(hours=3))
    edit(admin, two, whole_event="on")
    assert stored(two, "timing", "expires_at", "pool") == ("event", None, pool.pk)


def test_one_that_refuses_stops_them_all(admin, game, clock):
    rows = []
    for hours in (900, 60, 900):
        rows.append(make_artifact(game, expires_at=after(hours=hours), name=f"Ends {hours}"))
        clock.shift(seconds=1)
    page = edit(admin, *rows, starts_at="2025-06-10T12:00", preset="slow")
    assert "Nothing was changed. Moonlight (Ends 60): The end must come after the start." in page
    assert 'value="2025-06-10T12:00"' in page
    assert not Artifact.objects.filter(respawn_enabled=True).exists()
    assert history(game, "artifact.edited") == []


def test_what_makes_no_sense_is_named(admin, game, other_game):
    one = make_artifact(game)
    assert "Fill in what you want to change." in edit(admin, one)
    assert "Choose only one" in edit(admin, one, whole_event="on", duration_hours="2")
    assert "Select a valid choice" in edit(admin, one, type=make_type(other_game).pk)


def test_npc_points(admin, game):
    points = [make_point(game, respawn_seconds=seconds, respawn_jitter_seconds=5) for seconds in (100, 200)]
    boar = make_template(game, name="Boar")
    edit(admin, *points, template=boar.pk, respawn_jitter_seconds="0")
    found = SpawnPoint.objects.values_list("template", "respawn_seconds", "respawn_jitter_seconds")
    assert set(found) == {(boar.pk, 100, 0), (boar.pk, 200, 0)}

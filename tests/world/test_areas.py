import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from tests.support.admin import Admin, errors, list_of, page_of
from tests.support.api import invalid_fields, ok, place_of
from tests.support.areas import make_area, ring
from tests.support.factories import HERE, make_artifact, make_player, north
from tests.support.npcs import make_point, make_template
from world.models import Area, Game
from world.models.areas import ground_of

CORNERS = {"top_left": "51, 30", "top_right": "51, 31", "bottom_right": "50, 31", "bottom_left": "50, 30"}


def test_placing_on_forbidden_ground_is_a_field_error(game, gm_api):
    make_area(game, "boundary", -100, -100, 100, 100), make_area(game, "no-go", -10, 40, 10, 60)
    artifact = gm_api.spawn()
    for place in (north(50), north(150)):
        assert invalid_fields(gm_api.try_spawn(place)) == {"latitude"}
        moved = gm_api.patch(f"artifacts/{artifact['id']}", originalLatitude=place.latitude)
        assert invalid_fields(moved) == {"originalLatitude"}
        point = gm_api.post("spawn-points", templateId=str(make_template(game).pk), **place._asdict())
        assert invalid_fields(point) == {"latitude"}


def test_a_new_area_redraws_what_is_upcoming_and_shows_what_stands_there(game, gm_api, player_api, clock):
    waiting = gm_api.spawn(respawnEnabled=True)
    player_api.pick_up(waiting, clock)
    before, standing = gm_api.reread(waiting), [make_artifact(game), make_point(game)]
    clear = make_artifact(game, north(500))
    make_area(game, "no-go", -60, -60, 60, 49)
    after = gm_api.reread(waiting)
    assert ground_of(game.pk).allows(place_of(after))
    assert after["nextRespawnAt"] == before["nextRespawnAt"]
    page = Admin(game).text(list_of(Area))
    assert [page_of(spawn) in page for spawn in (*standing, clear)] == [True, True, False]


@pytest.mark.parametrize(
    "coordinates",
    [
        [],
        [[]],
        [[[0, 0], [1, 1]]],
        [[[0, 0], [1, 1], [1, 0], [0, 1], [0, 0]]],
        [[[0, 0], [1, 95], [1, 0], [0, 0]]],
    ],
)
def test_a_bad_outline_is_refused(gm_api, coordinates):
    answer = gm_api.post("areas", kind="boundary", geometry={"type": "Polygon", "coordinates": coordinates})
    assert invalid_fields(answer) == {"geometry"}


def test_an_outline_inside_another_is_its_hole(game, gm_api):
    admin, add = Admin(game), f"{list_of(Area)}add/"
    for nothing in ("", "[]"):
        assert set(errors(admin.submit(add, rings=nothing))) == {"map"}
    admin.save(add, rings=json.dumps([ring(-9, -9, 9, 9), ring(-90, -90, 90, 90), ring(-9, 200, 9, 220)]))
    admin.save(page_of(Area.objects.get()))
    assert [ground_of(game.pk).allows(north(meters)) for meters in (0, 50, 150, 210)] == [
        False,
        True,
        False,
        True,
    ]
    assert ok(gm_api.get("areas"))["items"][0]["geometry"]["type"] == "MultiPolygon"


def picture(size=(40, 30)):
    content = io.BytesIO()
    Image.new("1", size).save(content, "PNG")
    return SimpleUploadedFile("field.png", content.getvalue())


def test_a_fitted_picture_reaches_this_games_players_only(game, other_game, player_api):
    Admin(game).save(page_of(game), map_picture=picture(), **CORNERS)
    shown = player_api.locate(HERE)["game"]["map"]["picture"]
    assert shown["corners"] == [[51, 30], [51, 31], [50, 31], [50, 30]]
    outsider = Client()
    outsider.get(make_player(other_game).join_path)
    assert [one.get(shown["url"]).status_code for one in (player_api.client, outsider, Client())] == [
        200,
        404,
        404,
    ]


@pytest.mark.parametrize(
    ("size", "corners", "field"),
    [
        ((40, 30), {}, "map"),
        ((40, 30), CORNERS | {"top_left": "49, 32"}, "map"),
        ((8000, 6000), CORNERS, "map_picture"),
    ],
)
def test_a_picture_that_cannot_be_used(game, size, corners, field):
    assert set(errors(Admin(game).submit(page_of(game), map_picture=picture(size), **corners))) == {field}
    assert not Game.objects.get().map_picture

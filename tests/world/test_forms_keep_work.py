from datetime import UTC, datetime, timedelta
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone
from PIL import Image

from artifacts.models import Artifact, ArtifactType, Pool
from collectibles.models import CollectibleItem, Room
from spawns.actions.placing import create_point, save_template
from spawns.models import NpcTemplate, SpawnPoint
from tests.support.admin import Admin, form_values, list_of, page_of, table_errors
from tests.support.areas import make_area
from tests.support.factories import HERE, give, make_artifact, make_quest, make_type, north
from world.games.actions.games import update_game
from world.models import Game, Schedule
from world.quests.actions.quests import save_quest
from world.quests.models import Quest
from world.quests.queries.objectives import Goal

NIGHT = {"name": "Night", "ranges-0-start": "22:00", "ranges-0-end": "06:00"}


@pytest.fixture
def admin(game, settings, tmp_path):
    settings.DATA_DIR = settings.MEDIA_ROOT = tmp_path
    return Admin(game)


def add(model):
    return f"{list_of(model)}add/"


def at(place):
    return {"latitude": f"{place.latitude:.8f}", "longitude": f"{place.longitude:.8f}"}


def warnings(admin):
    return [
        str(one) for one in admin.get("/admin/world/game/").context["messages"] if one.level_tag == "warning"
    ]


def make_point(game):
    template = save_template(template=NpcTemplate(game=game), name="Boar")
    return create_point(game=game, place=HERE, template=template, name="Old mill")


@pytest.mark.parametrize(
    ("model", "good", "wrong", "field"),
    [
        (Quest, {"title": "Hunt"}, {"objectives-0-count": "0"}, "count"),
        (Quest, {"title": "Hunt"}, {"objectives-0-item": ""}, "item"),
        (Schedule, NIGHT, {"ranges-0-end": ""}, "end"),
        (Schedule, NIGHT, {"ranges-0-delay_minutes": "0"}, "delay_minutes"),
        (Schedule, NIGHT, {"ranges-1-start": "23:00", "ranges-1-end": "01:00"}, "start"),
    ],
)
def test_a_wrong_row_has_its_error_and_can_be_put_right(admin, game, model, good, wrong, field):
    good = admin.open_form(add(model)) | good | {"objectives-0-item": make_type(game).pk}
    refused = admin.submit(add(model), good, **wrong)
    ((name, (error,)),) = [found for row in table_errors(refused) for found in row.items()]
    assert name == field and error in refused.text
    admin.save(add(model), form_values(refused.text), **{name: good[name] for name in wrong})
    assert model.objects.count() == 1


@pytest.mark.parametrize(("typed", "count"), [({}, 7), ({"objectives-0-count": "5"}, 5)])
def test_a_table_saved_by_another_gm_stands_unless_it_was_changed(admin, game, typed, count):
    quest = make_quest(game)
    opened = admin.open_form(page_of(quest))
    admin.save(page_of(quest), reward_xp="9", **{"objectives-0-count": "7"})
    admin.save(page_of(quest), opened, title="New", **typed)
    quest = Quest.objects.get()
    assert (quest.title, quest.reward_xp, quest.objectives.get().count) == ("New", 9, count)


@pytest.mark.parametrize("make", [make_artifact, make_point])
def test_a_move_by_another_gm_stands(admin, game, make):
    row = make(game)
    opened = admin.open_form(page_of(row))
    admin.save(page_of(row), **at(north(80)))
    moved = type(row).objects.values().get()
    admin.save(page_of(row), opened, name="By the well")
    assert type(row).objects.values().get() == moved | {"name": "By the well"}


def test_another_gms_settings_stand_through_a_refusal(admin, game):
    start = datetime(2099, 1, 1, 9, 0, 30, tzinfo=UTC)
    opened = admin.open_form(page_of(game))
    theirs = {"hold_seconds": 9, "practice": not game.practice, "time_zone": "Asia/Tokyo", "starts_at": start}
    update_game(game=game, **theirs)
    refused = admin.submit(page_of(game), opened, name="Raid", inventory_slots="-1")
    admin.save(page_of(game), form_values(refused.text), inventory_slots="4")
    assert Game.objects.filter(name="Raid", inventory_slots=4, **theirs).exists()


def test_a_pools_weights_and_members_are_merged(admin, game):
    one, other = make_artifact(game), make_artifact(game, type_name="Flash")
    admin.save(add(Pool), name="Wood")
    page = page_of(Pool.objects.get())
    opened = admin.open_form(page)
    admin.save(page, members=one.pk, **{f"types-{one.type_id}": "2"})
    admin.save(page, opened, members=other.pk, **{f"types-{other.type_id}": "3"})
    assert Pool.objects.get().types == {str(one.type_id): 2, str(other.type_id): 3}
    assert Pool.objects.get().artifacts.count() == 2


def test_a_picture_outlasts_refusals(admin, game):
    make_type(game, "Flash")
    picture = BytesIO()
    Image.new("RGB", (8, 8)).save(picture, "PNG")
    upload = SimpleUploadedFile("glow.png", picture.getvalue())
    refused = admin.submit(add(ArtifactType), name="Flash", picture=upload)
    refused = admin.submit(add(ArtifactType), form_values(refused.text), name="")
    assert "glow.png" in refused.text
    admin.save(add(ArtifactType), form_values(refused.text), name="Glow")
    assert ArtifactType.objects.get(name="Glow").picture.width == 8


def test_an_artifact_lasts_the_whole_event_by_default(admin, game):
    game = update_game(game=game, ends_at=timezone.now() + timedelta(days=3))
    admin.save(add(Artifact), type=make_type(game).pk, **at(HERE))
    assert (Artifact.objects.get().timing, Artifact.objects.get().expires_at) == ("event", game.ends_at)


@pytest.mark.parametrize("model", [ArtifactType, CollectibleItem, NpcTemplate, Pool])
def test_a_namesake_is_warned_of(admin, model):
    admin.save(add(model), name="Moonlight")
    assert not warnings(admin)
    admin.save(add(model), name="moonlight.")
    assert "already has “Moonlight”" in warnings(admin)[0]


def test_the_uses_of_what_cannot_be_deleted_are_named(admin, game, player):
    def uses(row):
        return " ".join(admin.get(f"{list_of(row)}{row.pk}/delete/").context["protected"])

    admin.save(add(Schedule), **NIGHT)
    artifact = make_artifact(game, name="Well", schedule=Schedule.objects.get())
    quest, point = make_quest(game), make_point(game)
    give(player, "Moonlight")
    hunt = save_quest(quest=Quest(game=game), goals=[Goal(point.template, 1)], title="Hunt")
    assert all(page_of(user) in uses(artifact.type) for user in (artifact, quest, player))
    assert all(page_of(user) in uses(point.template) for user in (SpawnPoint.objects.get(), hunt))
    assert "Well" in uses(Schedule.objects.get())


def test_a_pool_that_draws_a_type_is_named_before_it_goes(admin, game):
    kind = make_type(game)
    admin.save(add(Pool), name="Wood", **{f"types-{kind.pk}": "2"})
    assert "will have to do without: Pool: <a" in admin.text(f"{list_of(kind)}{kind.pk}/delete/")


@pytest.mark.parametrize(("meters", "warned"), [(0, False), (500, True)])
def test_a_rooms_circle_outside_the_boundary(admin, game, meters, warned):
    make_area(game, "boundary", -100, -100, 100, 100)
    admin.save(add(Room), number="1", name="Cellar", entry="circle", **at(north(meters)))
    assert any("outside the boundary" in text for text in warnings(admin)) == warned

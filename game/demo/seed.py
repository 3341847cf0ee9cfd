"""A small game to try everything on, with no internet."""

from django.core.files.base import ContentFile
from django.db import transaction

from artifacts.actions.placing import spawn_artifact
from artifacts.models import ArtifactType
from control_points.actions.editing import create_point as create_control_point
from game.demo import picture
from game.demo.picture import place_at
from game.demo.rooms import add_rooms
from game.demo.story import add_landmarks, add_story
from game.demo.tags import add_tags
from game.demo.zone import add_hazards, add_trader
from spawns.actions.placing import create_point, save_template
from spawns.models import NpcTemplate
from world.areas.actions import save_area
from world.games.actions.games import create_game, update_game
from world.items.actions import save_item
from world.models import Area, Game
from world.players.actions import create_player
from world.quests.actions.quests import save_quest
from world.quests.models import Quest
from world.quests.queries.objectives import Goal
from world.teams.actions import create_team

SLUG = "demo"


def ensure_demo() -> Game | None:
    """Made only on a server with no games."""
    return Game.objects.filter(slug=SLUG).first() if Game.objects.exists() else create_demo()


@transaction.atomic
def create_demo() -> Game:
    game = update_game(
        game=create_game(
            slug=SLUG,
            name="Demo: the old forest",
            practice=True,
            hold_seconds=3,
            bleed_out_seconds=60,
            treat_seconds=5,
            show_tiles=False,
            offline_pickups=True,
            currency_name="RU",
        ),
        map_picture=ContentFile(picture.draw_field(), name="field.webp"),
        map_corners=picture.corners(),
    )
    for name, team in (("Player One", "Stalkers"), ("Player Two", "Bandits")):
        create_player(game=game, name=name, team=create_team(game=game, name=team))
    _add_areas(game)
    _add_artifacts(game)
    _add_npcs(game)
    add_rooms(game)
    add_tags(game)
    add_story(game)
    add_landmarks(game)
    add_trader(game)
    add_hazards(game)
    create_control_point(game=game, name="Radio mast", **place_at(320, 420)._asdict())
    return game


def _add_artifacts(game: Game) -> None:
    moonlight = save_item(item=ArtifactType(game=game), name="Moonlight", rarity="rare", value=600)
    flash = save_item(item=ArtifactType(game=game), name="Flash", rarity="uncommon", value=250)
    droplet = save_item(item=ArtifactType(game=game), name="Droplet", rarity="common", value=100)
    for kind, note, spot in ((flash, "Old mill", (250, 235)), (droplet, "Lake shore", (560, 560))):
        spawn_artifact(
            game=game,
            type=kind,
            name=note,
            place=place_at(*spot),
            respawn_enabled=True,
            respawn_delay_minutes=1,
            respawn_radius_meters=30,
        )
    save_quest(
        quest=Quest(game=game),
        goals=[Goal(moonlight, 3)],
        title="Collect 3 Moonlight",
        description="None lies out yet. As the GM, spawn one in the admin, and watch it appear on this map.",
        reward_xp=100,
    )


def _add_npcs(game: Game) -> None:
    dog = save_template(template=NpcTemplate(game=game), name="Blind dog", hit_points=30, xp=10)
    boar = save_template(
        template=NpcTemplate(game=game),
        name="Boar",
        level=4,
        hit_points=60,
        xp=25,
        loot=ArtifactType.objects.get(game=game, name="Droplet"),
    )
    dogs = [(390, 500), (540, 380), (330, 330), (170, 560), (620, 250), (760, 400)]
    boars = [(220, 740), (430, 760), (760, 170), (120, 300)]
    for template, spots in ((dog, dogs), (boar, boars)):
        for spot in spots:
            create_point(
                game=game,
                template=template,
                place=place_at(*spot),
                respawn_seconds=45,
                respawn_jitter_seconds=15,
            )
    save_quest(quest=Quest(game=game), goals=[Goal(dog, 3)], title="Kill 3 blind dogs", reward_xp=50)


def _add_areas(game: Game) -> None:
    fence = [(60, 110), (420, 50), (840, 90), (860, 520), (830, 840), (380, 860), (70, 810), (40, 420)]
    for kind, name, spots in (
        ("boundary", "Fence", fence),
        ("no-go", "Deep water", picture.blob(*picture.LAKE, 36)),
    ):
        save_area(area=Area(game=game), kind=kind, name=name, geometry=picture.polygon(spots))

"""Three quests, of which each opens the next, and the places that a newcomer asks for."""

from artifacts.models import ArtifactType
from game.demo import picture
from landmarks.actions import create_landmark
from landmarks.models import Landmark
from world.areas.actions import save_area
from world.models import Area, Game
from world.quests.actions.quests import save_quest
from world.quests.models import Quest
from world.quests.queries.objectives import Goal

MILL_YARD = [(195.0, 165.0), (305.0, 165.0), (305.0, 275.0), (195.0, 275.0)]
LANDMARKS = (("Bar", Landmark.Symbol.BAR, (560, 440)), ("First aid", Landmark.Symbol.AID, (420, 380)))


def add_story(game: Game) -> None:
    outline = picture.polygon(MILL_YARD)
    yard = save_area(area=Area(game=game), kind=Area.Kind.QUEST, name="Mill yard", geometry=outline)
    scouting = save_quest(
        quest=Quest(game=game),
        goals=[Goal(yard, 1, "visit")],
        title="The lost courier, part 1",
        description="He was last seen by the old mill. Tap the map there, and wait a moment.",
        assigned=True,
        reward_xp=10,
    )
    search = save_quest(
        quest=Quest(game=game),
        goals=[Goal(ArtifactType.objects.get(game=game, name="Flash"), 1)],
        requires=[scouting],
        title="The lost courier, part 2",
        description="He is gone, but what he carried must lie near. Anyone of your team may find it.",
        assigned=True,
        shared=True,
        reward_xp=30,
    )
    save_quest(
        quest=Quest(game=game),
        goals=[Goal(None, 1, "confirm", text="Tell the barman what you found")],
        requires=[search],
        title="The lost courier, part 3",
        description="He pays only the first team. As the GM, tap this player on the console, and confirm.",
        assigned=True,
        shared=True,
        max_completions=1,
        reward_xp=100,
    )


def add_landmarks(game: Game) -> None:
    for name, symbol, spot in LANDMARKS:
        create_landmark(game=game, name=name, symbol=symbol, **picture.place_at(*spot)._asdict())

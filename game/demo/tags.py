from artifacts.models import ArtifactType
from tags.actions import make_tags
from world.items.actions import save_item
from world.models import Game
from world.quests.actions.quests import save_quest
from world.quests.models import Quest
from world.quests.queries.objectives import Goal


def add_tags(game: Game) -> None:
    shard = save_item(item=ArtifactType(game=game), name="Stone flower", rarity="uncommon", value=150)
    make_tags(game=game, count=3, item=shard, xp=10, note="Hide it anywhere")
    make_tags(game=game, mode="per-player", xp=5, text="Something glows by the old mill.", note="A clue")
    save_quest(
        quest=Quest(game=game),
        goals=[Goal(shard, 1)],
        title="Find a printed tag",
        description="As the GM, open Set-up, Tags, Print tags. Scan one off the screen, or type its code.",
        reward_xp=20,
    )

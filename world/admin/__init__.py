from world.admin import events, games, players, quests  # noqa: F401

from world.admin import areas, events, games, players, quests  # noqa: F401

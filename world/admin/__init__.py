from world.admin import areas, events, games, players, quests, schedules  # noqa: F401

from world.admin import areas, crew, events, games, phases, players, quests, schedules, teams  # noqa: F401

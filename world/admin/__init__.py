from world.admin import areas, crew, events, games, ledger, phases, players, quests, schedules, teams  # noqa: F401

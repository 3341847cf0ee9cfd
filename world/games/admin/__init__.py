from world.games.admin import events, games  # noqa: F401

from world.quests.admin import quests  # noqa: F401

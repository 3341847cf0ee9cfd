from collectibles.admin import evolution, rooms, spawns  # noqa: F401

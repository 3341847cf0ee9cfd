"""Death and return: lives, bases and loot."""

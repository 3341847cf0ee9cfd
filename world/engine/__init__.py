"""How a game changes: the lock, events, refusals, timers, and what the systems declare."""

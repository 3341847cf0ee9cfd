"""Players, their cards and check-in."""

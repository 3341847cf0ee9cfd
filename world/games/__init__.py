"""The game itself: its settings, start, end, reset, clones and history."""

"""Quests: objectives, progress and rewards."""

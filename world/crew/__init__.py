"""Marshals and others who help to run a game."""

"""Plays a whole day at a human pace, and says whether the server stayed flat."""

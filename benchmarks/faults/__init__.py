"""Plays a game while its processes are killed, and checks that nothing was lost or doubled."""

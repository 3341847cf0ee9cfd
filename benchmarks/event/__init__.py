"""Plays a whole event while all goes wrong, and checks the phones' own records against the server."""

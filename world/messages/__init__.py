"""The GMs' messages, sent at once or at a time."""

"""The bases of every admin page."""

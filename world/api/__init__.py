"""The bases of every route."""

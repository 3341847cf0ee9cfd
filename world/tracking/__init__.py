"""Where players are, and which fences they have crossed."""

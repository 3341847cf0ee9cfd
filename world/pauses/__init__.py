"""The pause and the cease-fire."""

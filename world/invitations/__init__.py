"""Links by which players add themselves."""

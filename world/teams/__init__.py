"""Teams, and who is in which."""

"""Who is ahead, and the teams' points."""

"""Who is asking, and for which game: sessions, badges, roles in use and wrong guesses."""

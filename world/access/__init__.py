"""Who is asking: tokens, sessions, links and wrong guesses."""

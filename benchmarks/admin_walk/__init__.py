"""How long a GM's pages and actions hold up play in a game with a long history."""

"""How a system shows itself: on pages, on the console and on the PDA."""

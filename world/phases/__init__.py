"""The chapters of the story, and the console's timeline."""

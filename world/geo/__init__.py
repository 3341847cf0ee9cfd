"""Places, ground, GPS fixes and where players were seen."""

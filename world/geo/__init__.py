"""Pure geometry: places, ground, fences and which GPS fixes to believe. No query."""

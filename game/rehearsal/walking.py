"""How long things take a simulated player. docs/reference/rehearsal.md states these figures."""

METERS_PER_SECOND = (0.9, 1.4)
DETOUR = 1.3
# No more than this many head for one thing; the rest see the crowd and choose another.
RIVALS = 3
DISCARD_SECONDS = 5

from collections import Counter
from collections.abc import Iterator

from django.db.models import Sum

from world.models import Game


def points_have_lines(game: Game) -> Iterator[str]:
    told: Counter[str] = Counter()
    for event in game.events_since_reset.filter(kind="points.given").iterator():
        told[event.subject_id] += event.data["amount"]
    for team in game.teams.annotate(given=Sum("points_lines__amount", default=0)):
        if team.given != (due := told[str(team.pk)]):
            yield f"The lines of {team} add up to {team.given} points, but the history says {due}."

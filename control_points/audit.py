from collections.abc import Iterator

from control_points.queries import points_in
from world.models import Game
from world.scores.queries import holders


def owners_follow_each_other(game: Game) -> Iterator[str]:
    owners: dict[str, str | None] = {}
    teams = {str(team.pk): team for team in game.teams.all()}
    changes = game.events_since_reset.filter(kind__in=["control_point.captured", "control_point.freed"])
    for event in changes.order_by("number").iterator():
        last = owners.get(event.subject_id)
        # A team that was deleted has left its points without an event.
        if event.data["was"] == event.data["team"] or (event.data["was"] != last and last in (None, *teams)):
            yield f"Event {event.number} takes {event.label} from a team that did not hold it."
        owners[event.subject_id] = event.data["team"]
    paid = holders(game)
    for point in points_in(game.pk):
        if point.owner != (told := teams.get(owners.get(str(point.pk)) or "")):
            yield f"{point} is held by {point.owner}, but the history says {told}."
        if paid.get(str(point.pk), point.owner_id) != point.owner_id:
            yield f"{point} pays a team that does not hold it."

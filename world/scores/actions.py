from contextlib import suppress
from datetime import datetime, timedelta
from uuid import UUID

from django.core.exceptions import ValidationError
from django.db.models import Exists, F, OuterRef
from django.utils import timezone
from django.utils.translation import gettext as _

from world.actions.editing import current
from world.actions.signals import Undone
from world.engine.lock import Lock, locked
from world.models import Event, Game, Standstill, Team
from world.scores.models import Holding, PastScores, PointsLine
from world.scores.queries import held_in, team_standings

MOST_POINTS = 1_000_000_000
# The chart's tick skips a game in which nothing has happened for so long.
QUIET = timedelta(minutes=2)


def give_points(lock: Lock, team: Team, amount: int, reason: str = "") -> None:
    """They add to the team's score under every ranking. A negative amount takes points away."""
    if amount:
        PointsLine.objects.create(team=team, at=lock.now, amount=amount, reason=reason[:200], actor=lock.by)
        lock.emit("points.given", team, amount=amount, reason=reason[:200])


def award_points(*, team: Team, amount: int, reason: str, by: str = "") -> None:
    """Also after the end, as for a penalty that is decided then."""
    if not 0 < abs(amount) <= MOST_POINTS:
        raise ValidationError({"amount": _("Give a number other than 0, of at most a billion.")})
    if not 0 < len(reason) <= 200:
        raise ValidationError({"reason": _("Say why, in at most 200 characters.")})
    with locked(team.game_id, by=by) as lock:
        give_points(lock, current(lock, team), amount, reason)


def set_holder(
    lock: Lock,
    key: str,
    team_id: UUID | None,
    *,
    name: str = "",
    per_minute: int = 0,
    since: datetime | None = None,
) -> None:
    """The team earns from then on, and whoever held it before is paid. `since` is on the timers' clock."""
    at, held = since or lock.timer_now, held_in(lock.game).filter(key=key).first()
    if held and (held.team_id, held.name, held.per_minute) == (team_id, name, per_minute):
        return
    if held and held.since:
        at = max(at, held.since)
        _book(lock, held, at, goes_on=False)
    if team_id:
        terms = {"game": lock.game, "name": name, "per_minute": per_minute, "since": at}
        Holding.objects.update_or_create(team_id=team_id, key=key, defaults=terms)


def book_holdings(lock: Lock) -> None:
    """When play stops, so that the lines add up to the scores."""
    # Last, since a capture that was due by then may still change a holder.
    lock.before_commit(_book_all, None)


def _book_all(lock: Lock, _nothing: None) -> None:
    for held in held_in(lock.game):
        _book(lock, held, lock.timer_now, goes_on=True)


def follow_undo(lock: Lock, undone: Undone) -> None:
    """A team that was deleted has earned nothing meanwhile."""
    for held in held_in(lock.game).filter(pk__in=undone.returned.get(Holding, ())):
        stops = Standstill.objects.filter(game=lock.game, since__lte=undone.since, until__gt=undone.since)
        _book(lock, held, min(undone.since, lock.timer_now, *(one.since for one in stops)), goes_on=False)


def move_holdings(lock: Lock, shift: timedelta) -> None:
    held_in(lock.game).update(since=F("since") + shift)


def _book(lock: Lock, held: Holding, until: datetime, *, goes_on: bool) -> None:
    points, held.remainder = held.earned(until)
    held.since = until if goes_on else None
    held.save()
    with lock.savepoint(by=""):
        give_points(lock, held.team, points, held.name)


def note_scores() -> None:
    """For the chart. It writes only where a score has changed."""
    now = timezone.now()
    last_event = Event.objects.filter(game=OuterRef("pk"), number=OuterRef("last_event_number"))
    is_active = Exists(last_event.filter(at__gte=now - QUIET))
    is_earning = Exists(Holding.objects.filter(game=OuterRef("pk"), since__isnull=False, game__ended_at=None))
    for game in Game.objects.filter(is_active | is_earning, Exists(Team.objects.filter(game=OuterRef("pk")))):
        scores = {str(one.team.pk): one.score for one in team_standings(game) if one.score}
        last = game.past_scores.order_by("-pk").values_list("scores", flat=True).first()
        if scores != (last or {}):
            with suppress(Game.DoesNotExist), locked(game.pk) as lock:
                if lock.game.reset_after_event == game.reset_after_event:
                    PastScores.objects.create(game=game, at=game.over_since(now) or now, scores=scores)

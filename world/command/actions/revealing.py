"""A GM shows a player or a team to others for a time."""

from datetime import timedelta

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from world.actions.editing import assign, current, require_story_on
from world.command.models import Reveal
from world.engine.lock import Lock, locked
from world.models import Game, Player, Team
from world.models.events import Recipients

# Every hub reads them all each second.
MOST_REVEALS = 50


def start_reveal(
    *,
    game: Game,
    to_team_ids: list[str],
    seconds: int,
    player: Player | None = None,
    team: Team | None = None,
    by: str = "",
) -> Reveal:
    shown = player or team
    if shown is None or (player and team):
        raise ValidationError({"player_id": _("Reveal either a player or a team.")})
    if not to_team_ids:
        raise ValidationError({"to_team_ids": _("Choose at least one team that will see them.")})
    if team and str(team.pk) in to_team_ids:
        raise ValidationError({"to_team_ids": _("A team cannot be revealed to itself.")})
    with locked(game.pk, by=by) as lock:
        require_story_on(lock)
        if Reveal.objects.filter(game=game, timer_at__gt=lock.timer_now).count() >= MOST_REVEALS:
            raise ValidationError(_("At most %d reveals can run at once.") % MOST_REVEALS)
        reveal = Reveal(game=lock.game, name=shown.name)
        assign(lock, reveal, {"player": player, "team": team, "to_team_ids": to_team_ids})
        reveal.set_deadlines(timer=lock.timer_now + timedelta(seconds=seconds))
        reveal.save()
        to = ", ".join(lock.game.teams.filter(pk__in=to_team_ids).values_list("name", flat=True))
        warning = gettext_noop("You are revealed: others see you on their map.")
        lock.emit(
            "reveal.started", reveal, recipients=_shown_by(reveal), notice=warning, to=to, seconds=seconds
        )
        news = gettext_noop("Your map shows other players for a while.")
        lock.emit("reveal.announced", reveal, recipients=Recipients.of_teams(to_team_ids), notice=news)
    return reveal


def end_reveal(*, reveal: Reveal, by: str = "") -> None:
    with locked(reveal.game_id, by=by) as lock:
        _end(lock, current(lock, reveal))


def settle(lock: Lock, reveal: Reveal) -> None:
    if reveal.timer_at and reveal.timer_at > lock.timer_now:
        reveal.set_deadlines(timer=reveal.timer_at)
        reveal.save()
    else:
        _end(lock, reveal)


def _end(lock: Lock, reveal: Reveal) -> None:
    lock.emit("reveal.ended", reveal, recipients=_shown_by(reveal))
    reveal.delete()


def _shown_by(reveal: Reveal) -> Recipients:
    players, teams = (frozenset([one] if one else []) for one in (reveal.player_id, reveal.team_id))
    return Recipients(players=players, teams=teams)

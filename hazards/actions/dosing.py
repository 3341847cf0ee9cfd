"""Turns believed steps into dose. A batch takes the lock once, and only if someone was in an anomaly."""

from collections.abc import Collection, Mapping
from datetime import datetime
from typing import NamedTuple
from uuid import UUID

from django.db.models import Max, QuerySet
from django.utils import timezone

from hazards.models import Hazard
from hazards.queries import Anomalies, visible_anomalies
from hazards.rules import share_let_through
from world.db import bulk
from world.db.compiled import compiled
from world.engine.lock import Lock, locked
from world.geo.belief import Track
from world.lives.actions.dying import die, die_then, tally_at
from world.lives.models import Life, Tally
from world.models import BagEntry, Game, Item, Player, Standstill
from world.models.standstills import CLOCK_SLACK
from world.rules import spans
from world.trails import signals as trails

DEADLY = 100
# Passing it is the one line that a rising dose leaves in the history.
HIGH = 75
MOST_SPANS = 50
DOSE_FIELDS = ("dose", "dosed_spans")


class Step(NamedTuple):
    since: datetime
    until: datetime
    shares: list[tuple[Hazard, float]]


def follow_steps(game: Game, anomalies: Anomalies, tracks: Mapping[UUID, list[Track]]) -> None:
    if not game.is_in_play(timezone.now()):
        return
    steps: dict[UUID, list[Step]] = {}
    for player_id, own in tracks.items():
        for track in own:
            shares = anomalies.shares(track.before, track.believed) if track.before else []
            # With the phone locked, no Geiger counter warns of a hidden one.
            shares = [pair for pair in shares if pair[0].visible or not track.believed.fix.from_tracker]
            if track.before and shares:
                steps.setdefault(player_id, []).append(Step(track.before.at, track.believed.at, shares))
    if steps:
        with locked(game.pk) as lock:
            if lock.game.is_in_play(lock.now) and not _hazards_changed(lock, game):
                running_since = Standstill.objects.filter(game=game).aggregate(last=Max("until"))["last"]
                _take(lock, steps, running_since)


def retrace(lock: Lock, player: Player, step: trails.Step) -> None:
    """Only in anomalies that were on the player's map."""
    anomalies, before, seen = lock.recall(visible_anomalies), step.track.before, step.track.believed
    if anomalies and before:
        known_by = step.heard_at if step.is_heard_at_known else step.heard_at + CLOCK_SLACK
        shares = [
            pair for pair in anomalies.shares(before, seen) if (pair[0].changed_at or known_by) <= known_by
        ]
        if shares and (tally := tally_at(lock, player, seen.at)):
            bag = _protective_items([player.pk])[player.pk]
            _add(lock, player, tally, [Step(before.at, seen.at, shares)], bag)
            tally.save(update_fields=DOSE_FIELDS if tally.pk else None)
            if tally.dose >= DEADLY:
                die_then(lock, player, cause=Life.Cause.DOSE)


def doses_in(game_id: int) -> dict[UUID, dict[str, int]]:
    """As `player.dose`. Only an action with an event brings a dose down, so 0 can be left out."""
    return {player_id: {"dose": int(dose)} for player_id, dose in _doses(game_id)}


@compiled
def _doses(game_id: int) -> QuerySet[Life, tuple[UUID, float]]:
    return Life.objects.filter(game_id=game_id, dose__gt=0).values_list("player_id", "dose")


def _hazards_changed(lock: Lock, as_judged: Game) -> bool:
    if lock.game.last_event_number == as_judged.last_event_number:
        return False
    return lock.game.events.filter(
        number__gt=as_judged.last_event_number, kind__startswith="hazard."
    ).exists()


def _take(lock: Lock, steps: Mapping[UUID, list[Step]], running_since: datetime | None) -> None:
    players = list(lock.game.players.filter(pk__in=steps))
    lives, bags = _lives_of(lock, players), _protective_items(steps)
    pairs = ((player, lives[player.pk]) for player in players)
    living = [(player, life) for player, life in pairs if life.alive and life.backlog != Life.Backlog.DEATH]
    for player, life in living:
        _add(lock, player, life, steps[player.pk], bags[player.pk], running_since)
    if living:
        fields = [field for field in Life._meta.fields if field.name in DOSE_FIELDS]
        bulk.save_all([life for _player, life in living], fields)
    for player, life in living:
        if life.dose >= DEADLY:
            die(lock, player, cause=Life.Cause.DOSE)


def _add(
    lock: Lock,
    player: Player,
    tally: Tally,
    steps: list[Step],
    bag: list[Item],
    running_since: datetime | None = None,
) -> None:
    before = tally.dose
    for step in steps:
        since = max(filter(None, (step.since, tally.dosed_until, running_since)))
        if since < step.until:
            rate = sum(
                one.dose_per_minute * share * share_let_through(bag, one.anomaly_type)
                for one, share in step.shares
                if one.is_for(player.team_id)
            )
            span = since.timestamp(), step.until.timestamp()
            tally.dose += rate * round(spans.seconds_outside(tally.dosed_spans, *span), 3) / 60
            tally.dosed_spans = spans.at_most(spans.joined(tally.dosed_spans, *span), MOST_SPANS)
    # Or many fractions might add up to a hair less than they should.
    tally.dose = min(round(tally.dose, 9), DEADLY)
    if before < HIGH <= tally.dose < DEADLY:
        lock.emit("dose.high", player, player=player)


def _lives_of(lock: Lock, players: Collection[Player]) -> dict[UUID, Life]:
    lives = {life.player_id: life for life in Life.objects.filter(player__in=players)}
    new = [Life(game=lock.game, player=player) for player in players if player.pk not in lives]
    return lives | {life.player_id: life for life in Life.objects.bulk_create(new)}


def _protective_items(player_ids: Collection[UUID]) -> dict[UUID, list[Item]]:
    """A reward that waits for a free slot is not carried yet."""
    carried = BagEntry.objects.filter(player__in=player_ids, slot__isnull=False)
    bags: dict[UUID, list[Item]] = {player_id: [] for player_id in player_ids}
    for entry in carried.exclude(item__resist_percent=0, item__protects={}).select_related("item"):
        bags[entry.player_id].append(entry.item)
    return bags

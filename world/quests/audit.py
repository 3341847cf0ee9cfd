"""What must hold of quests. Events carry the terms of their moment, since a GM may edit a quest later."""

from collections import Counter
from collections.abc import Iterator

from world.models import Event, Game
from world.quests.actions.rewards import finishes_in
from world.quests.models import QuestRun

STARTS = ("progress.accepted", "progress.begun")
PAID, TEAM_FINISHED = "progress.completed", "progress.team_completed"


def places(game: Game) -> Iterator[str]:
    taken: Counter[str] = Counter()
    for event in finishes_in(game).order_by("number"):
        taken[event.subject_id] += 1
        if taken[event.subject_id] > (limit := event.data.get("limit", taken[event.subject_id])):
            yield f"Event {event.number} finishes {event.label}, whose {limit} places were taken."
    for quest in game.quests.exclude(max_completions=None):
        if quest.places_taken != (told := taken[str(quest.pk)]):
            yield f"{quest} counts {quest.places_taken} places taken, but the history has {told}."


def each_paid_once(game: Game) -> Iterator[str]:
    paid: Counter[tuple[str, str]] = Counter()
    under_way = set()
    for event in _history(game):
        own, team = (str(event.player_id), event.subject_id), (event.data.get("team"), event.subject_id)
        if event.kind in STARTS:
            under_way.add(team if event.recipients.teams else own)
            continue
        if event.kind == PAID:
            paid[own] += 1
        if event.kind == PAID and "team" in event.data:
            if event.data["once"] and paid[own] > 1:
                yield f"Event {event.number} pays a member for {event.label} a second time."
        elif (run := own if event.kind == PAID else team) in under_way:
            under_way.remove(run)
        else:
            yield f"Event {event.number} finishes {event.label}, which was not under way."
    for row in QuestRun.objects.filter(player__game=game).select_related("player", "quest"):
        if row.completions != (times := paid[str(row.player_id), str(row.quest_id)]):
            yield f"{row.player} has finished {row.quest} {row.completions} times, but was paid for {times}."


def prerequisites(game: Game) -> Iterator[str]:
    finished = set()
    for event in _history(game):
        player, team = str(event.player_id), event.data.get("team")
        if event.kind not in STARTS:
            finished.add((player if event.kind == PAID else team, event.subject_id))
        elif any(not {(player, one), (team, one)} & finished for one in event.data.get("requires", ())):
            yield f"Event {event.number} starts {event.label} before a quest that it requires was finished."


def _history(game: Game) -> Iterator[Event]:
    return (
        game.events_since_reset.filter(kind__in=[*STARTS, PAID, TEAM_FINISHED]).order_by("number").iterator()
    )

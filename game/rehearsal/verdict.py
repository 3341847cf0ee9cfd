"""What a report comes to, and what to change, for the page and the terminal alike."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db import models
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from game.rehearsal.report import Report


class Outlook(models.TextChoices):
    """Of one quest, the worst first."""

    NEVER = "never", gettext_lazy("Nobody can finish this quest.")
    SHORT = "short", gettext_lazy("Not all players can finish this quest.")
    FLAWED = "flawed", gettext_lazy("This quest has a problem.")
    SLOW = "slow", gettext_lazy("There is enough for all, but time runs out.")
    UNKNOWN = "unknown", gettext_lazy("The rehearsal cannot tell whether this quest can be finished.")
    FINE = "fine", gettext_lazy("This quest works.")


class Change(NamedTuple):
    lines: list[str]
    # The one that it is about, if any.
    quest: Report | None = None


class Verdict(NamedTuple):
    # "bad", "doubtful" or "good".
    level: str
    headline: str
    changes: list[Change]


def outlook(quest: Report) -> Outlook:
    if not quest["feasible"]:
        return Outlook.NEVER if quest.get("neverForAnyone") else Outlook.SHORT
    if quest.get("problems"):
        return Outlook.FLAWED
    if quest.get("notSimulated"):
        return Outlook.UNKNOWN
    has_its_winners = "maxCompletions" in quest and quest["finishedByHour"][-1] >= quest["maxCompletions"]
    return Outlook.FINE if quest["completedShare"] == 1 or has_its_winners else Outlook.SLOW


def verdict(report: Report) -> Verdict:
    found, changes = {outlook(quest) for quest in report["quests"]}, list(_changes(report))
    if report.get("problems") or found & {Outlook.NEVER, Outlook.SHORT, Outlook.FLAWED}:
        return Verdict("bad", _("This game needs changes before you play it."), changes)
    if Outlook.SLOW in found:
        return Verdict("doubtful", _("This game can be played, but not everyone finishes in time."), changes)
    if not any(report["takenByHour"]):
        return Verdict(
            "doubtful",
            _("The rehearsal found nothing to pick up or fight, so it cannot judge this game."),
            changes,
        )
    if Outlook.UNKNOWN in found:
        return Verdict("doubtful", _("No problem was found, but try some quests yourself."), changes)
    return Verdict("good", _("This game works with this many players."), changes)


def _changes(report: Report) -> Iterator[Change]:
    """A quest's own `problems` are among the report's."""
    yield from (Change([line]) for line in report.get("problems", ()))
    for quest in sorted(report["quests"], key=lambda one: list(Outlook).index(outlook(one))):
        if outlook(quest) == Outlook.SLOW and not quest["advice"]:
            yield Change([_("Open it earlier, or shorten the quests that come before it.")], quest)
        elif outlook(quest) != Outlook.FINE and quest["advice"]:
            yield Change(quest["advice"], quest)
    if unknown := [quest["title"] for quest in report["quests"] if outlook(quest) == Outlook.UNKNOWN]:
        text = _(
            "Try these quests yourself, since the rehearsal plays only collecting and killing: %(names)s."
        )
        yield Change([text % {"names": "; ".join(unknown)}])
    idle, hours = len(report["deadHours"]), len(report["takenByHour"])
    if hours / 3 <= idle < hours:
        text = _("Nothing is picked up or killed in %(idle)d of the %(hours)d hours. Add quests or respawns.")
        yield Change([text % {"idle": idle, "hours": hours}])

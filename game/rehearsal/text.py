"""A report for the terminal."""

from collections.abc import Iterator
from itertools import groupby

from django.utils.translation import gettext as _

from game.rehearsal.report import Report
from game.rehearsal.verdict import outlook, verdict

LISTED = 50


def stretches(hours: list[int]) -> list[tuple[int, int]]:
    """Hours that follow each other, as (from, until)."""
    runs = [list(run) for _gap, run in groupby(enumerate(hours), lambda pair: pair[1] - pair[0])]
    return [(run[0][1], run[-1][1] + 1) for run in runs]


def remarks(quest: Report) -> Iterator[str]:
    """What its figures must be read with."""
    if teams := quest.get("teams"):
        yield _("Only for: %(teams)s.") % {"teams": ", ".join(teams)}
    if most := quest.get("maxCompletions"):
        yield _("Places for those who finish first: %(count)d.") % {"count": most}
    if unplayed := quest.get("notSimulated"):
        names = "; ".join(one["name"] for one in unplayed)
        text = _("The rehearsal cannot simulate these, so it counts nobody as finished: %(names)s.")
        yield text % {"names": names}
    if "simulatedShare" in quest:
        yield _("%(share)s of the players did all the rest.") % {"share": f"{quest['simulatedShare']:.0%}"}


def lines(report: Report) -> Iterator[str]:
    found = verdict(report)
    yield found.headline
    if found.changes:
        yield "\n" + _("What to change")
    for change in found.changes:
        about = f"{change.quest['title']}: " if change.quest else ""
        yield from (f"  {about}{line}" for line in change.lines)
    yield "\n" + _("Rehearsal of %(game)s. Players: %(players)d, hours: %(hours)g, seed: %(seed)d.") % report
    yield from report.get("assumptions", ())
    yield "\n" + (_("Quests") if report["quests"] else _("There are no quests."))
    for quest in report["quests"]:
        yield f"  {quest['title']}: {outlook(quest).label}"
        if not quest.get("notSimulated"):
            yield "    " + _("%(share)s finish") % {"share": f"{quest['completedShare']:.0%}"}
        if quest["completedShare"]:
            yield (
                "    "
                + _("First after %(firstHours)g h, median %(medianHours)g h, last %(lastHours)g h.") % quest
            )
        yield from (f"    {line}" for line in (*quest.get("problems", ()), *remarks(quest)))
    yield "\n" + _("Supply against demand")
    for row in report["supply"]:
        yield (
            "  "
            + _("%(name)s: %(demand)d needed, %(atMost)d possible in the whole game, %(taken)d taken") % row
        )
    dead = ", ".join(f"{first}–{last}" for first, last in stretches(report["deadHours"]))
    yield "\n" + _("Dead hours, counted from the start: %(hours)s") % {"hours": dead or _("none")}
    if "deaths" in report:
        yield _("Deaths in dangerous places: %(count)s") % {"count": report["deaths"]}
    yield "\n" + _("Spawns that nobody reaches: %(count)d") % {"count": len(report["unreached"])}
    yield from (f"  {spawn['name']}: {spawn['why']}" for spawn in report["unreached"][:LISTED])
    if len(report["unreached"]) > LISTED:
        yield "  " + _("--json lists them all.")

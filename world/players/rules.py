"""Who on a list is who, and what a player's details may hold."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from world.rules.names import name_key

REAL_NAME, PHONE, CONTACT, MEDICAL = USUAL_DETAILS = ("realName", "phone", "emergencyContact", "medical")
MAX_DETAILS, MAX_HEADING, MAX_TEXT = 50, 100, 2000
MAX_NAME = 100
_NUMBERED = re.compile(r" \(([2-9]|\d\d+)\)$")


@dataclass(frozen=True)
class Entrant:
    """A row of a list. Only `name`, `team` and `details` are kept; the rest tells people apart."""

    name: str
    team: str = ""
    details: Mapping[str, str] = field(default_factory=dict)
    callsign: str = ""
    real_name: str = ""
    email: str = ""
    phone: str = ""

    @cached_property
    def marks(self) -> tuple[str, str, str, str]:
        # The end of a number is the same with and without the country's code.
        digits = re.sub(r"\D", "", self.phone)[-8:]
        return name_key(self.callsign), name_key(self.real_name), name_key(self.email), digits


def people_among(rows: Sequence[Entrant]) -> tuple[list[Entrant], list[int]]:
    """Each person once, and for each row which of them it is."""
    people: list[Entrant] = []
    places, by_mark = [], defaultdict[str, dict[int, None]](dict)
    for row in rows:
        marks = list(filter(None, row.marks[:2]))
        alike = (at for mark in marks for at in by_mark[mark])
        at = max(alike, key=lambda at: _likeness(people[at].marks, row.marks), default=None)
        if at is None or _likeness(people[at].marks, row.marks) <= 0:
            at = len(people)
            people.append(row)
        else:
            people[at] = _joined(people[at], row)
        places.append(at)
        for mark in marks:
            by_mark[mark][at] = None
    return people, places


def _likeness(one: Sequence[str], other: Sequence[str]) -> int:
    """How many more of callsign, real name and address agree than differ."""
    callsign, real_name, email, phone = (
        0 if not (ours and theirs) else 1 if ours == theirs else -1
        for ours, theirs in zip(one, other, strict=True)
    )
    return callsign + real_name + (email or phone)


def _joined(first: Entrant, later: Entrant) -> Entrant:
    """A later row corrects the details, but no medical note is lost."""
    details = {**later.details, **first.details} | {key: text for key, text in later.details.items() if text}
    if (note := first.details.get(MEDICAL, "")) not in details.get(MEDICAL, ""):
        details[MEDICAL] = note if details[MEDICAL] in note else f"{note}; {details[MEDICAL]}"
    names = ("team", "callsign", "real_name", "email", "phone")
    filled = {name: getattr(first, name) or getattr(later, name) for name in names}
    return replace(first, name=filled["callsign"] or first.name, details=details, **filled)


def pair_up(people: Sequence[Entrant], present: Sequence[Entrant]) -> dict[int, int]:
    """Which of the game's players each person already is. No player stands for two people."""
    by_mark = defaultdict[str, list[int]](list)
    for at, player in enumerate(present):
        for mark in {name_key(player.name), shared_name(player.name), player.marks[1]} - {""}:
            by_mark[mark].append(at)
    ranked = []
    for index, person in enumerate(people):
        name = name_key(person.name)
        for at in {*by_mark[name], *by_mark[person.marks[1]]}:
            player = present[at]
            is_named = name in (name_key(player.name), shared_name(player.name))
            # A marshal may have corrected the number, so another one proves nothing.
            score = _likeness(("", person.marks[1], "", ""), player.marks)
            score += bool(person.marks[3]) and person.marks[3] == player.marks[3]
            score += 1 if is_named else -bool(person.callsign and name_key(player.name) != player.marks[1])
            if score > 0:
                is_elsewhere = name_key(person.team) != name_key(player.team)
                ranked.append((-score, is_elsewhere, index, len(player.name), player.name, at))
    pairs, taken = dict[int, int](), set()
    for _score, _elsewhere, index, *_name, at in sorted(ranked):
        if index not in pairs and at not in taken:
            pairs[index] = at
            taken.add(at)
    return pairs


def shared_name(name: str) -> str:
    """Equal for "Ghost" and "Ghost (2)"."""
    return name_key(_NUMBERED.sub("", name))


def free_names(wanted: Iterable[str], taken: Iterable[str]) -> list[str]:
    """A namesake gets a number. All players see the name, so a real name cannot tell them apart."""
    used, names, last = {name_key(name) for name in taken}, [], dict[str, int]()
    for name in wanted:
        free, key = name, name_key(name)
        while name_key(free) in used:
            last[key] = last.get(key, 1) + 1
            ending = f" ({last[key]})"
            free = name[: MAX_NAME - len(ending)] + ending
        used.add(name_key(free))
        names.append(free)
    return names


def changed_details(details: Mapping[str, str], changes: Mapping[str, str | None]) -> dict[str, str]:
    """None removes one. An empty one of the GM's own stays, as a box that is still to be ticked."""
    merged = {**details, **changes}
    kept = {key: text for key, text in merged.items() if text or (text == "" and key not in USUAL_DETAILS)}
    if len(kept) > MAX_DETAILS:
        raise ValidationError({"details": _("A player can have at most %d details.") % MAX_DETAILS})
    for key, text in kept.items():
        if not 0 < len(key) <= MAX_HEADING or len(text) > MAX_TEXT:
            problem = _(
                "“%(heading)s”: a detail has a heading of 1 to 100 characters, and a text of at most 2,000."
            )
            raise ValidationError({"details": problem % {"heading": key[:40]}})
    return kept

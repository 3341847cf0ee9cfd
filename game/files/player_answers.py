"""What people and ticket shops write in the cells of a list, in English, German and Ukrainian."""

import re

from world.rules.names import name_key

_NOTHING = re.compile(r"n a|none|")
_NO = r"no|nope|false|nein|falsch|ні|нет"
_YES = r"yes|y|x|1|true|ja|wahr|так|да"
_NO_ANSWER = re.compile(
    rf"{_NO}|na|nothing|not (applicable|yet|sure|known)|none (yet|known)|tb[adc]|unknown|undecided"
    r"|no (call ?sign|nick ?name|team|faction|preferences?|idea)( yet)?"
    r"|(i )?(dont|do not) (have( one| any)?|know|care|mind)"
    r"|(doesnt|does not) matter"
    r"|(noch |habe? )?kein(e[nrs]?|s)?( rufnamen?| team| fraktion| präferenz| angabe| ahnung)?"
    r"|k a|n v|entfällt|nichts|(ist )?(mir )?egal|weiss (ich )?(noch )?nicht"
    r"|(ще |поки )?(нема[єе]?|не маю|не знаю)( позивного| команди| переваги?)?|відсутн\w+|н [дз]"
    r"|без (різниці|команди|позивного|фракції|переваги?)|байдуже|все одно|не ?важливо|не має значення"
)
# Any of these could be somebody's callsign.
_ANY_TEAM = re.compile(
    r"(any|either|random|whichever)( team| side| faction| one)?( is fine)?|beliebig|zufällig|будь як\w+"
)
_VOID = re.compile(
    r"(\w+ )?(cancell?ed|expired|declined|refunded|rejected|denied|withdrawn|void(ed)?|not (attending|going)"
    r"|storniert|storno|abgelaufen|abgelehnt|abgesagt|(zurück)?erstattet"
    r"|(скасован|відмінен|анульован|прострочен|протермінован|відхилен|повернен|повернут)\w*"
    r"|(термін дії )?(минув|закінчився))\b"
)


def words(cell: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", re.sub("['’ʼ`]", "", name_key(cell[:200]))))


def is_blank(cell: str) -> bool:
    """Even as a name, where "No" and "Na" are somebody's."""
    return bool(_NOTHING.fullmatch(words(cell))) and bool(words(cell) or not cell.strip("-–—/?._ "))


def is_no_answer(cell: str) -> bool:
    return is_blank(cell) or bool(_NO_ANSWER.fullmatch(words(cell)))


def is_no_team(cell: str) -> bool:
    bare = cell.partition("(")[0] or cell
    return is_no_answer(bare) or bool(_ANY_TEAM.fullmatch(words(bare)))


def is_yes(cell: str) -> bool:
    return bool(re.fullmatch(_YES, words(cell)))


def is_yes_or_no(cell: str) -> bool:
    return len(cell) > 1 and bool(re.fullmatch(f"{_YES}|{_NO}", words(cell)))


def is_void(cell: str) -> bool:
    """Of a ticket that lets nobody in."""
    match = _VOID.match(words(cell))
    return match is not None and match[1] not in (
        "not ",
        "nicht ",
        "не ",
        "partially ",
        "teilweise ",
        "частково ",
    )

"""Quests that ask for more scans than their tag can give."""

from collections.abc import Iterator

from django.utils.translation import gettext as _

from tags.models import ScanTarget, Tag
from world.engine.flaws import Flaw
from world.models import Game


def too_few_scans(game: Game) -> Iterator[Flaw]:
    for target in ScanTarget.objects.filter(tag__game=game).select_related("tag", "objective__quest"):
        quest, tag = target.objective.quest, target.tag
        is_for_one = quest.max_completions == 1 or (quest.shared and len(quest.team_ids) == 1)
        if tag.mode == Tag.Mode.ONCE and not is_for_one:
            text = _(
                "%(tag)s counts only for the first to find it, so nobody else can finish “%(quest)s”. "
                "Let the tag count for every player, or give the quest one place."
            )
        elif quest.repeatable and not quest.shared:
            text = _("%(tag)s counts once for a player, so nobody can finish “%(quest)s” a second time.")
        else:
            continue
        yield Flaw(text % {"tag": tag, "quest": quest}, [quest, tag])

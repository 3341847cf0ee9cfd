"""The tags' claims, against each other and against the history."""

from collections import Counter
from collections.abc import Iterator

from tags.models import Tag, tags_of, with_claims
from world.models import Game


def claims_match_history(game: Game) -> Iterator[str]:
    finds = list(
        game.events_since_reset.filter(kind="tag.claimed").values_list("subject_id", "player_id", "label")
    )
    for (_tag, _player, label), count in Counter(finds).items():
        if count > 1:
            yield f"One player claimed {label} {count} times."
    told = Counter(tag_id for tag_id, _player, _label in finds)
    for tag in with_claims(tags_of(game)):
        claims = len(tag.claims.all())
        if tag.mode == Tag.Mode.ONCE and claims > 1:
            yield f"{tag} is for one winner, but has {claims}."
        if claims != told[str(tag.pk)]:
            yield f"{tag} has {claims} claims, but the history has {told[str(tag.pk)]}."

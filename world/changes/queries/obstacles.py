"""What later play and edits have put in the way of an undo. It only reads."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from functools import cached_property
from typing import Any
from uuid import UUID

from django.core.exceptions import ObjectDoesNotExist, ValidationError
from django.db import models
from django.db.models.deletion import get_candidate_relations_to_delete
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from world.engine import row_images
from world.engine.changes import edited_keys
from world.engine.row_images import Diff, Image, among, is_set_up, links, set_up_columns, target_of
from world.models import Change, ChangePart, ForTeams, Game, Player, Team
from world.models.purposes import Play, purpose_of, rows_in_game, set_up_models

# They follow from the other columns, and settling sets them again.
DEADLINES = frozenset({"timer_at", "calendar_at", "due_at"})
KEEPS_IT = (models.RESTRICT, models.PROTECT)


@dataclass
class Part:
    key: int
    diff: Diff
    timer_shift: timedelta
    # What `Survey.obstacles` found is to be written: whole rows, and columns with what they hold now.
    returning: dict[Any, dict[Any, Image]] = field(default_factory=dict)
    reverting: dict[Any, dict[Any, tuple[Image, Image]]] = field(default_factory=dict)


def parts_of(change: Change) -> list[Part]:
    """The last first, as they are undone."""
    stored = change.parts.order_by("-pk")
    return [Part(one.pk, row_images.unpack(one.rows), one.timer_shift) for one in stored]


class Survey:
    def __init__(self, game: Game, change: Change, parts: Sequence[Part]) -> None:
        self.game, self.change, self.parts = game, change, parts
        self.made: dict[Any, set[Any]] = defaultdict(set)
        self.lost: dict[Any, set[Any]] = defaultdict(set)
        self.updated: dict[Any, set[Any]] = defaultdict(set)
        for model, table in (pair for part in parts for pair in part.diff.items()):
            self.made[model].update(table.created)
            self.lost[model].update(table.deleted)
            self.updated[model].update(table.updated)
        self._edits = any(edited_keys(*pair) for part in parts for pair in part.diff.items())
        # Then a row whose state of play alone changed, as the next of a pool, was only a side effect.
        self._has_side_effects = self._edits or bool(self.updated[Player])

    def all_obstacles(self) -> Iterator[str]:
        """A row that several parts wrote is judged by the last of them."""
        judged: dict[Any, set[Any]] = defaultdict(set)
        for part in self.parts:
            yield from self.obstacles(part, judged)
            for model, table in part.diff.items():
                judged[model] |= table.keys()

    def obstacles(self, part: Part, skipped: dict[Any, set[Any]] | None = None) -> Iterator[str]:
        if any(table.deleted or table.updated for table in part.diff.values()):
            yield from self._upheavals()
        for model, table in part.diff.items():
            skip = skipped[model] if skipped is not None else ()
            yield from self._against_removing(model, _without(table.created, skip))
            yield from self._against_reverting(part, model, _without(table.updated, skip))
            yield from self._against_returning(part, model, _without(table.deleted, skip))

    def _upheavals(self) -> Iterator[str]:
        since = self.game.events.filter(number__gt=self.change.after_event)
        if since.filter(kind="game.reset").exists() or self.game.play_state == Game.PlayState.RESETTING:
            yield _("Play has been reset since.")
        if since.filter(kind="game.postponed").exists():
            yield _("The event has been moved to another start since.")

    def _against_removing(self, model: Any, created: dict[Any, str]) -> Iterator[str]:
        if not is_set_up(model):
            # An NPC that the change brought to life.
            for key in self._won(model, created):
                yield _("%(name)s has changed in play since.") % {"name": _name(model, key)}
            return
        now = row_images.digests(model, created)
        played = {key for key in now if isinstance(key, UUID) and str(key) in self._played}
        played.update(self._won(model, now))
        for key, user in self._users(model, now):
            if is_set_up(type(user)) or isinstance(user, Player):
                names = {"name": _name(model, key), "user": _named(user)}
                yield _("%(name)s is now used by %(user)s.") % names
            else:
                played.add(key)
        for key, digest in now.items():
            if key in played:
                yield _("%(name)s has been used in play since.") % {"name": _name(model, key)}
            elif digest != created[key]:
                yield _("%(name)s has been edited since.") % {"name": _name(model, key)}

    def _won(self, model: Any, keys: Collection[Any]) -> Iterator[Any]:
        """Those that name a player, as their killer or holder."""
        for name, link in links(model).items():
            if target_of(link) is Player and link.null:
                for rows in among(model._base_manager.exclude(**{name: None}), keys):
                    yield from rows.values_list("pk", flat=True)

    def forget_play(self) -> None:
        """After the lock was given up."""
        vars(self).pop("_played", None)

    @cached_property
    def _played(self) -> set[str]:
        deeds = self.game.events.filter(number__gt=self.change.after_event, player_id__isnull=False)
        return set(deeds.values_list("subject_id", flat=True).distinct())

    def _users(self, model: Any, keys: Collection[Any]) -> Iterator[tuple[Any, Any]]:
        """What points at these rows, and would be harmed if they went."""
        for relation in get_candidate_relations_to_delete(model._meta) if keys else ():
            link: Any = relation.remote_field
            user = link.model._meta.concrete_model
            rows, purpose = user._base_manager.all(), purpose_of(user)
            if not (is_set_up(user) or user is Player or link.remote_field.on_delete in KEEPS_IT):
                people = [name for name, one in links(user).items() if target_of(one) in (Player, Team)]
                if not (people and isinstance(purpose, Play) and purpose.returns):
                    continue
                rows = rows.exclude(*(models.Q(**{name: None}) for name in people))
            for some in among(rows, keys, link.attname):
                for own, key in some.values_list("pk", link.attname):
                    if own not in self.made[user] and own not in self.updated[user]:
                        yield key, user._base_manager.get(pk=own)
        for user in set_up_models() if keys else ():
            purpose = purpose_of(user)
            names = [name for name, label in purpose.weights.items() if label == model._meta.label]  # type: ignore[union-attr]
            if model is Team and issubclass(user, ForTeams):
                names.append("team_ids")
            texts = {str(key): key for key in keys} if names else {}
            for name in names:
                for own, named in rows_in_game(user, self.game.pk).values_list("pk", name):
                    for text in texts.keys() & set(named) if own not in self.made[user] else ():
                        yield texts[text], user._base_manager.get(pk=own)

    def _against_reverting(
        self, part: Part, model: Any, updated: dict[Any, tuple[Image, Image]]
    ) -> Iterator[str]:
        now, defining = row_images.read(model, updated), set_up_columns(model)
        reverting = part.reverting[model] = {}
        for key, (before, after) in updated.items():
            edited = defining & after.keys()
            if key not in now:
                if edited or (is_set_up(model) and not self._has_side_effects):
                    yield _("%(name)s has been deleted since.") % {"name": _named(model(**before))}
                continue
            left = before | after
            moved = {name for name in left if not _is_same(left[name], now[key][name], part.timer_shift)}
            played, had_effect = moved - defining - DEADLINES, after.keys() - defining - DEADLINES
            if any(now[key][name] != before[name] for name in moved & edited) or (moved and model is Player):
                yield _("%(name)s has been edited since.") % {"name": _name(model, key)}
            elif played and had_effect:
                is_link = not is_set_up(model) and after.keys() <= links(model).keys()
                if edited or not (is_link or (self._has_side_effects and is_set_up(model))):
                    yield _("%(name)s has changed in play since.") % {"name": _name(model, key)}
            elif self._edits or not self.updated[Player] or model is Player:
                names = edited | (before.keys() - defining if had_effect else set())
                reverting[key] = {name: before[name] for name in names}, now[key]
        yield from self._against_links(model, {key: old for key, (old, _now) in reverting.items()}, reverting)

    def _against_returning(self, part: Part, model: Any, deleted: dict[Any, Image]) -> Iterator[str]:
        returning = part.returning[model] = {key: dict(image) for key, image in deleted.items()}
        yield from self._against_links(model, returning, returning)
        if returning and is_set_up(model):
            twins = {key for key, image in returning.items() if self._was_imported_again(model, image)}
            for key in twins:
                yield _("%(name)s has been imported again since.") % {"name": _named(model(**deleted[key]))}
            for key in {*row_images.read(model, returning, ()), *self._clashing(model, returning)} - twins:
                text = _("Something else now has the name, number or code of %(name)s.")
                yield text % {"name": _named(model(**deleted[key]))}

    def _against_links(self, model: Any, images: dict[Any, Image], to_write: dict[Any, Any]) -> Iterator[str]:
        """Play that hung on what has gone since lets go of it, or else leaves `to_write`."""
        for name, link in links(model).items():
            target = target_of(link)
            wanted = {image.get(name) for image in images.values()} - {None} - self.lost[target]
            gone = wanted - row_images.read(target, wanted, ()).keys()
            for key, image in [pair for pair in images.items() if pair[1].get(name) in gone]:
                if name in set_up_columns(model) or (is_set_up(model) and not link.null) or model is Player:
                    yield self._lacks(model, key, image, target)
                elif link.null:
                    image[name] = None
                else:
                    to_write.pop(key, None)
        if any(image.get("team_ids") for image in images.values()):
            teams = {str(key) for key in (*self.game.teams.values_list("pk", flat=True), *self.lost[Team])}
            for key, image in images.items():
                if not teams.issuperset(image.get("team_ids", ())):
                    yield self._lacks(model, key, image, Team)

    def _lacks(self, model: Any, key: Any, image: Image, target: Any) -> str:
        row = model._base_manager.filter(pk=key).first() or model(**image)
        text = _("%(name)s needs something that has been deleted since (%(kind)s). Undo that first.")
        return text % {"name": _named(row), "kind": target._meta.verbose_name}

    def _clashing(self, model: Any, returning: dict[Any, Image]) -> Iterator[Any]:
        for rule in model._meta.constraints:
            if not (isinstance(rule, models.UniqueConstraint) and rule.fields):
                continue
            names = [model._meta.get_field(name).attname for name in rule.fields]
            wanted = {tuple(image[name] for name in names): key for key, image in returning.items()}
            rows = rows_in_game(model, self.game.pk).filter(rule.condition or models.Q())
            for some in among(rows, {values[-1] for values in wanted} - {None}, names[-1]):
                for own, *values in some.values_list("pk", *names):
                    if (key := wanted.get(tuple(values))) is not None and own not in self.made[model]:
                        try:
                            rule.validate(model, model(**returning[key]))
                        except ValidationError:
                            yield key

    def _was_imported_again(self, model: Any, image: Image) -> bool:
        if not (imported := self._imported_since.get(model)) or "game_id" not in image:
            return False
        key = imported.get(row_images.digest(model, image))
        return key is not None and model._base_manager.filter(pk=key).exists()

    @cached_property
    def _imported_since(self) -> dict[Any, dict[str, Any]]:
        found: dict[Any, dict[str, Any]] = defaultdict(dict)
        later = self.game.changes.filter(pk__gt=self.change.pk, kind=Change.Kind.IMPORT)
        for packed in ChangePart.objects.filter(change__in=later).values_list("rows", flat=True):
            for model, table in row_images.unpack(packed).items():
                found[model] |= {digest: key for key, digest in table.created.items()}
        return found


def _without(rows: dict[Any, Any], keys: Collection[Any]) -> dict[Any, Any]:
    return {key: one for key, one in rows.items() if key not in keys}


def _is_same(then: Any, now: Any, timer_shift: timedelta) -> bool:
    return then == now or (isinstance(then, datetime) and then + timer_shift == now)


def _name(model: Any, key: Any) -> str:
    row = model._base_manager.get(pk=key)
    # An NPC is known by its spawn point.
    for link in links(model).values() if not (is_set_up(model) or model is Player) else ():
        if not link.null and is_set_up(target_of(link)) and target_of(link) is not Game:
            return _named(getattr(row, link.name))
    return _named(row)


def _named(row: Any) -> str:
    kind = capfirst(row._meta.verbose_name)
    try:
        name = str(row)
    except (ObjectDoesNotExist, AttributeError):
        # It takes its name from a row that has gone too.
        name = getattr(row, "name", "")
    return f"{kind} “{name}”" if name else str(kind)

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils.translation import gettext_lazy as _

from world.models.games import Game
from world.models.players import Player
from world.models.purposes import Play


@dataclass(frozen=True)
class Recipients:
    """Who may hear an event: everyone, or these players and the members of these teams."""

    everyone: bool = False
    players: frozenset[UUID] = frozenset()
    teams: frozenset[UUID] = frozenset()

    @classmethod
    def of_teams(cls, team_ids: Iterable[str]) -> "Recipients":
        """For a row's `team_ids`, where none means everyone."""
        teams = frozenset(map(UUID, team_ids))
        return cls(everyone=not teams, teams=teams)

    @classmethod
    def with_team(cls, player: Player) -> "Recipients":
        return cls(players=frozenset([player.pk]), teams=frozenset(filter(None, [player.team_id])))

    def include(self, player_id: UUID, team_id: UUID | None) -> bool:
        return player_id in self or team_id in self.teams

    def __contains__(self, player_id: UUID) -> bool:
        return self.everyone or player_id in self.players

    def as_json(self) -> dict[str, Any]:
        named = {"everyone": self.everyone, "players": sorted(map(str, self.players))}
        return named | {"teams": sorted(map(str, self.teams))} if self.teams else named


EVERYONE = Recipients(everyone=True)


class Event(models.Model):
    """A line of history, and a sign to the hubs that its subject and its player have changed.

    It names things by value, not by foreign key, so that it outlives them.
    """

    purpose = Play(outlives_reset=True)

    game = models.ForeignKey(Game, models.CASCADE, related_name="events", db_index=False)
    number = models.BigIntegerField(_("number"))
    at = models.DateTimeField(_("time"))
    # "subject.verb", such as "artifact.picked_up".
    kind = models.CharField(_("what happened"), max_length=40)
    subject_id = models.CharField(max_length=40, blank=True)
    label = models.CharField(_("about"), max_length=200, blank=True)
    player_id = models.UUIDField(null=True)
    actor = models.CharField(_("by"), max_length=150, blank=True)
    data = models.JSONField(_("details"), default=dict, encoder=DjangoJSONEncoder)

    class Meta:
        verbose_name = _("event")
        verbose_name_plural = _("history")
        constraints = [models.UniqueConstraint(fields=["game", "number"], name="one_event_per_number")]
        # Or whoever asks for a rare kind reads the whole history, often under the lock.
        indexes = [models.Index(fields=["game", "kind", "number"], name="events_of_a_kind")]

    def __str__(self) -> str:
        return f"{self.number} {self.kind}"

    @property
    def subject(self) -> str:
        return self.kind.partition(".")[0]

    @property
    def recipients(self) -> Recipients:
        """Those whom `emit` named, else its player, else everyone."""
        if named := self.data.get("recipients"):
            players, teams = (frozenset(map(UUID, named.get(key, ()))) for key in ("players", "teams"))
            return Recipients(named["everyone"], players, teams)
        return Recipients(players=frozenset([self.player_id])) if self.player_id else EVERYONE

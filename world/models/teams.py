import uuid
from typing import Any
from uuid import UUID

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from world.models.games import Game
from world.models.purposes import Play, SetUp
from world.rules.names import name_key


class Team(models.Model):
    purpose = SetUp()

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="teams")
    name = models.CharField(_("name"), max_length=100)
    color = models.CharField(
        _("colour"),
        max_length=7,
        default="#1f77b4",
        validators=[RegexValidator(r"^#[0-9a-fA-F]{6}\Z", _("Give a colour such as #1f77b4."))],
    )

    class Meta:
        verbose_name = _("team")
        verbose_name_plural = _("teams")
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    def clean(self) -> None:
        others = Team.objects.filter(game_id=self.game_id).exclude(pk=self.pk)
        if name_key(self.name) in map(name_key, others.values_list("name", flat=True)):
            raise ValidationError({"name": _("This game already has a team called “%s”.") % self.name})


class TeamIds(models.JSONField):
    """Sorted ids of the game's teams, as text. A column, not a table, so that a marker costs no join."""

    def validate(self, value: Any, model_instance: Any) -> None:
        super().validate(value, model_instance)
        teams = Team.objects.filter(game_id=model_instance.game_id).values_list("pk", flat=True)
        if value and not set(value) <= set(map(str, teams)):
            raise ValidationError(_("This game has no such team."))


def admits(team_ids: Any, team_id: UUID | None) -> bool:
    """Whether what is for these teams is for a member of that one. None at all means everyone."""
    return not team_ids or str(team_id) in team_ids


class ForTeams(models.Model):
    """A row that only some teams may know of."""

    team_ids = TeamIds(
        _("only for these teams"), default=list, blank=True, help_text=_("With none ticked, for everyone.")
    )

    class Meta:
        abstract = True

    def is_for(self, team_id: UUID | None) -> bool:
        return admits(self.team_ids, team_id)


class TeamXp(models.Model):
    """The XP that one player won while in one team. It stays when they change sides or are deleted.

    A row with no player is also what the team won together, by a shared quest.
    """

    purpose = Play()

    team = models.ForeignKey(Team, models.CASCADE, related_name="xp_tallies", db_index=False)
    player = models.ForeignKey("world.Player", models.SET_NULL, null=True, related_name="+")
    xp = models.PositiveBigIntegerField()

    class Meta:
        db_table = "world_teampoints"
        constraints = [models.UniqueConstraint(fields=["team", "player"], name="one_tally_per_member")]

    def __str__(self) -> str:
        return f"{self.xp} XP"

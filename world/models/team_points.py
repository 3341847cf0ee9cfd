from django.db import models

from world.models.players import Player
from world.models.purposes import Play
from world.models.teams import Team


class TeamPoints(models.Model):
    """The XP that one player won while in one team. It stays when they change sides or are deleted.

    A row with no player is also what the team won together, by a shared quest.
    """

    purpose = Play()

    team = models.ForeignKey(Team, models.CASCADE, related_name="points", db_index=False)
    player = models.ForeignKey(Player, models.SET_NULL, null=True, related_name="team_points")
    xp = models.PositiveBigIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["team", "player"], name="one_tally_per_member")]

    def __str__(self) -> str:
        return f"{self.xp} XP"

import uuid

from django.core.validators import MaxLengthValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from world.models import ForTeams, Game, Player
from world.models.purposes import Play, SetUp

LONGEST_TEXT = 50_000


class Briefing(ForTeams):
    purpose = SetUp()

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    title = models.CharField(_("title"), max_length=100)
    text = models.TextField(
        _("text"),
        validators=[MaxLengthValidator(LONGEST_TEXT)],
        help_text=_("In Markdown: start a heading with # and a list's lines with -, and write **bold** so."),
    )

    class Meta:
        app_label = "world"
        verbose_name = _("briefing")
        verbose_name_plural = _("briefings")
        ordering = ("title", "id")

    def __str__(self) -> str:
        return self.title


class Confirmation(models.Model):
    purpose = Play(outlives_reset=True)

    briefing = models.ForeignKey(Briefing, models.CASCADE, related_name="confirmations", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")

    class Meta:
        app_label = "world"
        db_table = "world_briefingconfirmation"
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["briefing", "player"], name="briefed_once")]

    def __str__(self) -> str:
        return str(self.player)

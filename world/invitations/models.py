import uuid

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from world.models import Game, Player, Team
from world.models.players import LinkHolder
from world.models.purposes import Secret

MOST_USES = 5000


class Invitation(LinkHolder):
    purpose = Secret()

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    team = models.ForeignKey(
        Team, models.SET_NULL, null=True, blank=True, related_name="+", verbose_name=_("team")
    )
    needs_approval = models.BooleanField(
        _("a marshal lets each player in"),
        default=True,
        help_text=_("Without this, anyone who gets the link is in the game at once."),
    )
    max_uses = models.PositiveIntegerField(
        _("most players"),
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(MOST_USES)],
        help_text=_("Leave it empty for no limit."),
    )
    created_at = models.DateTimeField(auto_now_add=True)
    withdrawn = models.BooleanField(default=False, editable=False)

    class Meta:
        app_label = "world"
        default_permissions = ()
        ordering = ("created_at", "id")

    def __str__(self) -> str:
        return self.team.name if self.team else self.game.name

    @property
    def path(self) -> str | None:
        return None if self.withdrawn else self.link_to("invitation")

    @property
    def uses(self) -> int:
        """Those who wait hold their place."""
        return self.requests.exclude(state=JoinRequest.State.DECLINED).count()


class JoinRequest(models.Model):
    purpose = Secret()

    class State(models.TextChoices):
        WAITING = "waiting"
        APPROVED = "approved"
        DECLINED = "declined"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    invitation = models.ForeignKey(Invitation, models.CASCADE, related_name="requests")
    name = models.CharField(_("callsign"), max_length=100)
    # Of the secret in the asking browser's cookie. However often it asks, it makes one player.
    browser = models.CharField(max_length=64, editable=False)
    state = models.CharField(max_length=8, choices=State, default=State.WAITING, editable=False)
    player = models.ForeignKey(Player, models.CASCADE, null=True, related_name="+", editable=False)
    # Of the link that they were given. Once a GM replaces it, this request signs nobody in.
    link_fingerprint = models.CharField(max_length=64, editable=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        app_label = "world"
        default_permissions = ()
        verbose_name = _("request to join")
        verbose_name_plural = _("requests to join")
        ordering = ("created_at", "id")
        constraints = [
            models.UniqueConstraint(fields=["invitation", "browser"], name="one_request_a_browser")
        ]

    def __str__(self) -> str:
        return self.name


def waiting_in(game: Game) -> models.QuerySet[JoinRequest]:
    return JoinRequest.objects.filter(game=game, state=JoinRequest.State.WAITING)

import uuid

from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from world.access import tokens
from world.models.games import Game
from world.models.purposes import Play, Secret
from world.models.teams import Team

JOIN_CODE_LENGTH = 8


class LinkHolder(models.Model):
    """Someone who is let in by a secret link."""

    token_salt = models.CharField(max_length=64, editable=False)
    # Empty while access is revoked.
    token_fingerprint = models.CharField(max_length=64, db_index=True, editable=False)

    class Meta:
        abstract = True

    @property
    def token(self) -> str:
        return tokens.derive_token("link", self.token_salt)

    def issue_token(self) -> None:
        self.token_salt = tokens.new_token()
        self.token_fingerprint = tokens.fingerprint(self.token)

    def link_to(self, route: str) -> str | None:
        """None once revoked, or when the server's secret key is no longer the one that made the token."""
        works = tokens.fingerprint(self.token) == self.token_fingerprint
        return reverse(route, args=[self.token]) if works else None


class Player(LinkHolder):
    purpose = Play(outlives_reset=True)

    class Presence(models.TextChoices):
        EXPECTED = "expected", _("Expected")
        READY = "ready", _("Phone ready")
        ON_FIELD = "on-field", _("On the field")
        LEFT = "left", _("Has left")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    game = models.ForeignKey(Game, models.CASCADE, related_name="players")
    name = models.CharField(_("name"), max_length=100)
    team = models.ForeignKey(
        Team, models.SET_NULL, null=True, blank=True, related_name="players", verbose_name=_("team")
    )
    leader = models.BooleanField(
        _("leader"), default=False, help_text=_("Puts pins on their team's map, and writes to the team.")
    )
    xp = models.BigIntegerField(_("XP"), default=0, editable=False)
    # The sum of their ledger, which only `world.actions.money` writes.
    money = models.PositiveBigIntegerField(_("money"), default=0, editable=False)
    # Of the short code on their card.
    code_fingerprint = models.CharField(max_length=64, db_index=True, editable=False)
    # Messages from before this do not pop up.
    first_opened_at = models.DateTimeField(null=True, editable=False)
    attack_ready_at = models.DateTimeField(null=True, editable=False)
    presence = models.CharField(max_length=8, choices=Presence, default=Presence.EXPECTED, editable=False)
    # When someone last said where they are. Word of an earlier time changes nothing.
    presence_at = models.DateTimeField(null=True, editable=False)
    # Of the last "Are you OK?".
    asked_at = models.DateTimeField(null=True, editable=False)
    answered_at = models.DateTimeField(null=True, editable=False)
    # What they say they did before this does not count.
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name = _("player")
        verbose_name_plural = _("players")

    def __str__(self) -> str:
        return self.name

    @property
    def join_code(self) -> str:
        code = tokens.derive_code(self.token, JOIN_CODE_LENGTH)
        return f"{code[:4]}-{code[4:]}"

    def issue_token(self) -> None:
        super().issue_token()
        self.code_fingerprint = tokens.code_fingerprint(self.join_code)

    @property
    def join_path(self) -> str | None:
        return self.link_to("join")


class LastPosition(models.Model):
    """The believed one. Apart from `Player`, because it is written outside the game's lock."""

    purpose = Secret(whereabouts=True)

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="last_position")
    latitude = models.FloatField()
    longitude = models.FloatField()
    accuracy = models.FloatField()
    at = models.DateTimeField()
    from_tracker = models.BooleanField(default=False)
    # A later fix that is not believed yet. The player's own view is from there.
    doubted_latitude = models.FloatField(null=True)
    doubted_longitude = models.FloatField(null=True)
    doubted_accuracy = models.FloatField(null=True)
    doubted_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"{self.latitude}, {self.longitude}"


class PlayerDetails(models.Model):
    """For owners and marshals alone. Apart from `Player`, so that nothing reads them by accident."""

    purpose = Secret(personal=True)

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="details")
    # Texts by `realName`, `phone`, `emergencyContact`, `medical`, or a heading of the GM's own.
    values = models.JSONField(default=dict)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Details of {self.player}"

"""All of these are written outside the game's lock, and leave no events."""

from http import HTTPStatus
from urllib.parse import urlsplit

from django.db import models
from django.utils.translation import gettext as _

from world.models import Game, Player
from world.models.purposes import Play, Secret

ENDPOINT_LENGTH = 2000
REASON_LENGTH = 200
# The browser has ended its subscription.
ENDED = (HTTPStatus.NOT_FOUND, HTTPStatus.GONE)


class Subscription(models.Model):
    """One browser's address at its push service."""

    purpose = Secret()

    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    # Of the link that it was made with. It ends when the player's is another.
    token_fingerprint = models.CharField(max_length=64)
    endpoint = models.CharField(max_length=ENDPOINT_LENGTH, unique=True)
    p256dh = models.CharField(max_length=88)
    auth = models.CharField(max_length=24)
    language = models.CharField(max_length=35)
    # This server as the browser knows it. Not the sender's contact: a player chooses it.
    site = models.TextField()
    after_event = models.BigIntegerField()
    renewed_at = models.DateTimeField()
    paused_until = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Subscription {self.pk}"


class GmSubscription(models.Model):
    """A GM's browser that wants one game's alarms."""

    purpose = Secret()

    game = models.ForeignKey(Game, models.CASCADE, related_name="+", db_index=False)
    # The account or token that made it, as in `GameMaster`. It ends when that loses the game.
    credential = models.CharField(max_length=100)
    endpoint = models.CharField(max_length=ENDPOINT_LENGTH)
    p256dh = models.CharField(max_length=88)
    auth = models.CharField(max_length=24)
    language = models.CharField(max_length=35)
    after_event = models.BigIntegerField()
    renewed_at = models.DateTimeField()
    # Whose device it is, for the console's warning.
    name = models.CharField(max_length=200, default="")
    # The last push that failed, as in `Refusal`, until one gets through.
    failed_at = models.DateTimeField(null=True)
    status = models.PositiveSmallIntegerField(null=True)
    reason = models.CharField(max_length=REASON_LENGTH, default="")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["game", "endpoint"], name="one_gm_browser_per_game")]

    def __str__(self) -> str:
        return f"GM subscription {self.pk}"

    @property
    def has_ended(self) -> bool:
        return self.status in ENDED


class Delivery(models.Model):
    """A push that must arrive, to a player's browser or a GM's. It stays until it is taken or outdated."""

    purpose = Play(outlives_reset=True)

    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    to_player = models.ForeignKey(Subscription, models.CASCADE, null=True, related_name="+")
    to_gm = models.ForeignKey(GmSubscription, models.CASCADE, null=True, related_name="+")
    event_number = models.BigIntegerField()
    # A later push with the same tag replaces it, here as on the phone.
    tag = models.CharField(max_length=100)
    payload = models.TextField()
    tries = models.PositiveIntegerField(default=0)
    due_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.tag

    @property
    def subscription(self) -> Subscription | GmSubscription:
        subscription = self.to_gm or self.to_player
        assert subscription
        return subscription


class Cursor(models.Model):
    """The last of a game's events that a run has taken."""

    purpose = Play(outlives_reset=True)

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")
    number = models.BigIntegerField()

    def __str__(self) -> str:
        return str(self.number)


class Allowance(models.Model):
    """A player's bucket of pushes on one topic, kept as the time when it is full again."""

    purpose = Play(outlives_reset=True)

    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    topic = models.CharField(max_length=20)
    full_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "topic"], name="one_allowance_per_topic")]

    def __str__(self) -> str:
        return self.topic


class Presence(models.Model):
    """A web process has this player's PDA open and in view. It lapses, since the process may be killed."""

    purpose = Play()

    # Not a foreign key: a socket may outlive its player by a moment.
    player_id = models.UUIDField()
    process = models.UUIDField()
    until = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.player_id)


class Token(models.Model):
    """The `Authorization` header that is in use for one push service."""

    purpose = Secret()

    # Of the key, the service and the contact.
    fingerprint = models.CharField(max_length=64, primary_key=True)
    header = models.TextField()
    signed_at = models.DateTimeField()

    def __str__(self) -> str:
        return self.fingerprint


class Refusal(models.Model):
    """Why a service did not take the last push to a player. It goes when the service takes one."""

    purpose = Play(outlives_reset=True)

    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    service = models.CharField(max_length=ENDPOINT_LENGTH)
    at = models.DateTimeField()
    # Null when the service did not answer.
    status = models.PositiveSmallIntegerField(null=True)
    reason = models.CharField(max_length=REASON_LENGTH)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "service"], name="one_refusal_per_service")]

    def __str__(self) -> str:
        return describe_failure(self.service, self.status, self.reason)

    @property
    def advice(self) -> str:
        return server_advice(self.status, self.reason) or _(
            "Ask the player to turn notifications off and on again."
        )


def service_of(subscription: Subscription | GmSubscription) -> str:
    return urlsplit(subscription.endpoint).hostname or ""


def describe_failure(service: str, status: int | None, reason: str) -> str:
    if status is None:
        text = _("%(service)s could not be reached (%(answer)s).")
    else:
        text = _("%(service)s refused (%(answer)s).")
    return text % {"service": service, "answer": f"{status or ''} {reason}".strip()}


def server_advice(status: int | None, reason: str) -> str:
    """Empty if the fault lies with the browser's subscription."""
    if status is None:
        return _("Check that the server has the internet.")
    if reason == "BadJwtToken":
        return _(
            "Check the server's clock. If it is right, set ZONEKEEPER_PUSH_CONTACT to your e-mail "
            "address and restart the server."
        )
    if status == 429 or status >= 500:
        return _("The service is busy. Later notifications may get through.")
    return ""

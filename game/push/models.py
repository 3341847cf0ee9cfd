"""All of these are written outside the game's lock, and leave no events."""

from django.db import models

from world.models import Game, Player
from world.models.purposes import Play, Secret

ENDPOINT_LENGTH = 2000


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
    # This server as the browser knows it: the sender's contact, unless the settings name one.
    site = models.TextField()
    after_event = models.BigIntegerField()
    renewed_at = models.DateTimeField()
    paused_until = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Subscription {self.pk}"


class Cursor(models.Model):
    """The last of a game's events that a run has taken."""

    purpose = Play()

    game = models.OneToOneField(Game, models.CASCADE, primary_key=True, related_name="+")
    number = models.BigIntegerField()

    def __str__(self) -> str:
        return str(self.number)


class Allowance(models.Model):
    """A player's bucket of pushes on one topic, kept as the time when it is full again."""

    purpose = Play()

    player = models.ForeignKey(Player, models.CASCADE, related_name="+", db_index=False)
    topic = models.CharField(max_length=20)
    full_at = models.DateTimeField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["player", "topic"], name="one_allowance_per_topic")]

    def __str__(self) -> str:
        return self.topic


class Presence(models.Model):
    """A web process has a socket of this player open. It lapses, since the process may be killed."""

    purpose = Play()

    # Not a foreign key: a socket may outlive its player by a moment.
    player_id = models.UUIDField()
    process = models.UUIDField()
    until = models.DateTimeField()

    def __str__(self) -> str:
        return str(self.player_id)

import uuid
from datetime import timedelta
from hashlib import blake2b
from typing import NotRequired

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from typing_extensions import TypedDict

from world.models.games import Game
from world.models.players import Player
from world.models.purposes import Play, SetUp
from world.models.teams import ForTeams, Team
from world.models.timed import Timed

HEARD_LATELY = timedelta(hours=1)


class Sender(TypedDict):
    id: str
    name: str


class GmMessage(TypedDict):
    id: int
    text: str
    urgent: bool
    sentAt: str
    # Only on the message that called a cease-fire. Reading it confirms the cease-fire.
    ceaseFire: NotRequired[bool]
    # Only on a timed message that phones had stored: its `id` in their plan.
    plannedId: NotRequired[str]
    # Only on a leader's message to their team.
    sender: NotRequired[Sender]


def awaited_in(game_id: int) -> models.QuerySet[Player]:
    """Not those who are shut out or have left nor, once anyone has come, those who have not."""
    players, presence = Player.objects.filter(game_id=game_id), Player.Presence
    has_come = models.Q(presence__in=[presence.ON_FIELD, presence.LEFT])
    # A phone that was heard lately may be on the field with no GPS, and must not be missed in a cease-fire.
    lately = timezone.now() - HEARD_LATELY
    is_heard = models.Q(phone__saved_at__gte=lately) | models.Q(first_opened_at__gte=lately)
    here = players.filter(has_come | is_heard | ~models.Exists(players.filter(has_come)))
    return here.exclude(token_fingerprint="").exclude(presence=presence.LEFT)


class Message(ForTeams):
    """From a GM or a team's leader. It is stored, so that a PDA that had no signal still gets it."""

    purpose = Play(outlives_reset=True)

    game = models.ForeignKey(Game, models.CASCADE, related_name="+")
    # Null for everyone, or for the members of `team_ids`.
    player = models.ForeignKey(Player, models.CASCADE, null=True, blank=True, related_name="+")
    text = models.CharField(max_length=500)
    urgent = models.BooleanField(default=False)
    cease_fire = models.BooleanField(default=False, editable=False)
    planned_id = models.CharField(max_length=32, default="", editable=False)
    at = models.DateTimeField(editable=False)
    # A leader, by value, so that their words never come to look like a GM's.
    sender_id = models.UUIDField(null=True, editable=False)
    sender_name = models.CharField(max_length=100, default="", editable=False)

    class Meta:
        app_label = "world"
        default_permissions = ()

    def __str__(self) -> str:
        return self.text

    @classmethod
    def for_player(cls, player: Player) -> models.QuerySet["Message"]:
        """Newest first."""
        theirs = models.Q(player=None, team_ids=[]) | models.Q(player=player)
        if player.team_id:
            # As text, since SQLite cannot look into a JSON list.
            theirs |= models.Q(team_ids__icontains=str(player.team_id))
        return cls.objects.filter(theirs, game_id=player.game_id).order_by("-pk")

    @classmethod
    def to_all(cls, game_id: int) -> models.QuerySet["Message"]:
        """Newest first."""
        return cls.objects.filter(game_id=game_id, player=None, team_ids=[]).order_by("-pk")

    def unread_by(self) -> models.QuerySet[Player]:
        players = awaited_in(self.game_id)
        if self.player_id:
            players = players.filter(pk=self.player_id)
        if self.team_ids:
            players = players.filter(team__in=self.team_ids)
        return players.exclude(pk__in=self.reads.values("player_id"))

    def addressee(self) -> str | None:
        """The name of its player, or those of its teams. None for everyone."""
        if not self.team_ids:
            return self.player.name if self.player else None
        names = Team.objects.filter(pk__in=self.team_ids).values_list("name", flat=True)
        return ", ".join(names) or gettext("a deleted team")

    def describe(self) -> GmMessage:
        sent_at = DjangoJSONEncoder().default(self.at)
        described: GmMessage = {"id": self.pk, "text": self.text, "urgent": self.urgent, "sentAt": sent_at}
        if self.sender_id:
            described["sender"] = {"id": str(self.sender_id), "name": self.sender_name}
        if self.planned_id:
            described["plannedId"] = self.planned_id
        return {**described, "ceaseFire": True} if self.cease_fire else described


class MessageRead(models.Model):
    """A player has confirmed a message."""

    purpose = Play(outlives_reset=True)

    message = models.ForeignKey(Message, models.CASCADE, related_name="reads", db_index=False)
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    at = models.DateTimeField()

    class Meta:
        app_label = "world"
        default_permissions = ()
        constraints = [models.UniqueConstraint(fields=["message", "player"], name="one_read_per_player")]

    def __str__(self) -> str:
        return f"{self.message} ({self.player})"


class Reply(models.Model):
    """A player's answer to a GM's message. Only the crew reads it."""

    purpose = Play(outlives_reset=True)

    message = models.ForeignKey(Message, models.CASCADE, related_name="replies")
    player = models.ForeignKey(Player, models.CASCADE, related_name="+")
    text = models.CharField(max_length=500)
    at = models.DateTimeField(editable=False)

    class Meta:
        app_label = "world"
        default_permissions = ()
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.text


class Phone(models.Model):
    """Whether a message would reach a player's phone, and its battery. It is written outside the lock."""

    purpose = Play()

    player = models.OneToOneField(Player, models.CASCADE, primary_key=True, related_name="phone")
    reachable_until = models.DateTimeField()
    # Null where the browser does not tell.
    battery_percent = models.PositiveSmallIntegerField(null=True)
    charging = models.BooleanField(default=False)
    saved_at = models.DateTimeField()

    class Meta:
        app_label = "world"
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.player)


class TimedMessage(Timed, ForTeams):
    """A GM's message that is written beforehand."""

    purpose = SetUp()
    waits_for_resume = True

    class State(models.TextChoices):
        WAITING = "waiting", _("Waiting")
        SENT = "sent", _("Sent")
        # Its time had passed when it was cloned or imported, or a GM skipped it after a pause.
        MISSED = "missed", _("Not sent")

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    text = models.CharField(_("message"), max_length=500)
    at = models.DateTimeField(_("time"))
    urgent = models.BooleanField(_("urgent"), default=False)
    offline = models.BooleanField(
        _("also with no signal"),
        default=False,
        help_text=_("Phones store it beforehand, so a determined player could read it early."),
    )
    state = models.CharField(_("state"), max_length=8, choices=State, default=State.WAITING, editable=False)
    sent_at = models.DateTimeField(null=True, editable=False)

    class Meta(Timed.Meta):
        app_label = "world"
        verbose_name = _("timed message")
        verbose_name_plural = _("timed messages")
        ordering = ["at", "id"]

    def __str__(self) -> str:
        return self.text

    def planned_id(self, game: Game) -> str:
        """Names it on the phones. With new words, a new time or after a reset, it is another message."""
        times = [moment and moment.timestamp() for moment in (self.at, game.reset_at)]
        return blake2b(f"{self.pk} {times} {self.text}".encode(), digest_size=16).hexdigest()

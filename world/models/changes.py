from django.db import models

from world.models.games import Game
from world.models.purposes import Play

# So much is kept of a game, besides its newest change.
MOST_CHANGES, MOST_ROWS = 100, 100_000


class Change(models.Model):
    """A deletion, a bulk action or an import, with what it takes to undo it."""

    purpose = Play(outlives_reset=True)

    class Kind(models.TextChoices):
        DELETION = "deletion"
        ACTION = "action"
        IMPORT = "import"

    game = models.ForeignKey(Game, models.CASCADE, related_name="changes")
    kind = models.CharField(max_length=8, choices=Kind)
    at = models.DateTimeField()
    actor = models.CharField(max_length=150, blank=True)
    # The game's last event before it.
    after_event = models.BigIntegerField()
    # In the language of the GM who made it. With none, the label of `event_kind` names it.
    action = models.TextField(blank=True)
    event_kind = models.CharField(max_length=40, blank=True)
    # The first few things that it was about, as `{"id", "name"}`, and how many there were.
    subjects = models.JSONField(default=list)
    count = models.IntegerField(default=0)
    rows_kept = models.IntegerField(default=0)
    undone_at = models.DateTimeField(null=True)
    undone_by = models.CharField(max_length=150, blank=True)

    class Meta:
        default_permissions = ()
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.action or self.event_kind or self.kind


class ChangePart(models.Model):
    """What one transaction of a change wrote. It goes as it is undone."""

    purpose = Play(outlives_reset=True)

    change = models.ForeignKey(Change, models.CASCADE, related_name="parts")
    # As `world.engine.row_images.pack` writes them.
    rows = models.TextField()
    # By how much pauses and fast-forwards have moved the game's timers since.
    timer_shift = models.DurationField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"A part of change {self.change_id}"

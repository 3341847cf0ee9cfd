from django.db import models

from world.models.games import Game
from world.models.purposes import Play


class Job(models.Model):
    """Long work that has committed a part. It goes with the last part, so one that stays was interrupted."""

    purpose = Play(outlives_reset=True)

    class Kind(models.TextChoices):
        """What becomes of it then."""

        # The GM is told, and chooses.
        REPORTED = "reported"
        # Likewise, and maps read the game again, since its parts left no events.
        IMPORT = "import"
        # The server finishes it.
        ERASING = "erasing"
        # Its game is half made, scratch or on its way out. No GM sees it, and the server deletes it.
        HIDING = "hiding"

    game = models.ForeignKey(Game, models.CASCADE, related_name="jobs")
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.REPORTED)
    actor = models.CharField(max_length=150, blank=True)
    done = models.IntegerField(default=0)
    total = models.IntegerField(default=0)
    touched_at = models.DateTimeField()
    interrupted = models.BooleanField(default=False)
    # Both in the language of the GM who began it.
    title = models.TextField(blank=True)
    advice = models.TextField(blank=True)
    # Of a list action: its page's address, and the form that repeats it.
    page = models.TextField(blank=True)
    form = models.JSONField(default=dict)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.title or self.kind


def shown_games() -> models.QuerySet[Game]:
    return Game.objects.exclude(jobs__kind=Job.Kind.HIDING)

from django.db import models

from world.models.purposes import Secret


class WrongGuess(models.Model):
    """A wrong guess at a code. Kept in the database, so that every process counts the same."""

    purpose = Secret()

    guesser = models.CharField(max_length=100, db_index=True)
    expires_at = models.DateTimeField(db_index=True)

    class Meta:
        db_table = "world_strike"
        default_permissions = ()

    def __str__(self) -> str:
        return self.guesser

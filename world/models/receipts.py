from django.db import models

from world.models.purposes import Secret


class Receipt(models.Model):
    """The answer to a write, for whoever repeats it. Only their key opens it, and that is not kept."""

    purpose = Secret()

    # Keyed hashes: of the caller with their key, and of what they asked.
    id = models.CharField(primary_key=True, max_length=64)
    request = models.CharField(max_length=64)
    # Encrypted. Empty while an admin form is still being worked on.
    answer = models.TextField(blank=True)
    # Whose positions the answer may tell: 0 for nobody's, and null if that is not known.
    game_id = models.BigIntegerField(null=True)
    at = models.DateTimeField(db_index=True)

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return self.id

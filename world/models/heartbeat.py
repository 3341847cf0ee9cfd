from django.db import models

from world.models.purposes import Play


class Heartbeat(models.Model):
    """One row: when the scheduled tasks last ran."""

    purpose = Play()

    at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.at)

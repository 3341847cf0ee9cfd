from django.db import models


class Heartbeat(models.Model):
    """One row: when the scheduled tasks last ran."""

    at = models.DateTimeField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return str(self.at)

from django.conf import settings
from django.db import models

from world.models.purposes import Secret


class BackupKey(models.Model):
    """Backups are encrypted to its public half. Only the account's password unlocks the other."""

    purpose = Secret()

    user = models.OneToOneField(settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+")
    # The account's password hash when it was made. With another, the key is out of date.
    made_for = models.CharField(max_length=128)
    # Both in OpenSSH's formats.
    public = models.TextField()
    locked = models.TextField()

    class Meta:
        default_permissions = ()

    def __str__(self) -> str:
        return f"Backup key {self.pk}"

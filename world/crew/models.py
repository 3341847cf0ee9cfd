from django.db import models

from world.models.crew import CrewMember
from world.models.purposes import Secret


class CrewPosition(models.Model):
    """There is one only while the member shares it."""

    purpose = Secret(whereabouts=True)

    member = models.OneToOneField(CrewMember, models.CASCADE, primary_key=True, related_name="position")
    latitude = models.FloatField()
    longitude = models.FloatField()
    accuracy = models.FloatField()
    at = models.DateTimeField()

    class Meta:
        app_label = "world"

    def __str__(self) -> str:
        return f"{self.latitude}, {self.longitude}"

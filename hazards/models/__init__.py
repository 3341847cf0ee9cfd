from hazards.models.hazards import Hazard
from hazards.models.lives import BaseStay, Life, PastDeath

__all__ = ["BaseStay", "Hazard", "Life", "PastDeath"]

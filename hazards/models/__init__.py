from hazards.models.hazards import Hazard
from hazards.models.lives import Life

__all__ = ["Hazard", "Life"]

"""Respawn delays by the time of day."""

from django.apps import AppConfig


class TeamsConfig(AppConfig):
    name = "world.teams"
    label = "world_teams"

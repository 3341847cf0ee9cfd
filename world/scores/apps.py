from django.apps import AppConfig


class ScoresConfig(AppConfig):
    name = "world.scores"
    label = "world_scores"

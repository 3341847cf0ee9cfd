from django.apps import AppConfig


class GamesConfig(AppConfig):
    name = "world.games"
    label = "world_games"

from django.apps import AppConfig


class PlayersConfig(AppConfig):
    name = "world.players"
    label = "world_players"

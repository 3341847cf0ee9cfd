from django.apps import AppConfig


class MoneyConfig(AppConfig):
    name = "world.money"
    label = "world_money"

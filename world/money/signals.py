from world.engine.signals import Signal
from world.models import Game

# Whether a system brings money into this game, so that PDAs show a balance.
ask_uses_money = Signal[[Game], bool]()

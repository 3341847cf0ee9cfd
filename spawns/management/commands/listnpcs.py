from typing import Any

from django.core.management import CommandParser

from spawns.models import Npc
from world.management.base import GameCommand, add_game_option, find_game


class Command(GameCommand):
    help = "Lists a game's live NPCs with their spawn points, one a line."

    def add_arguments(self, parser: CommandParser) -> None:
        add_game_option(parser)

    def handle(self, *, game: str, **options: Any) -> None:
        npcs = Npc.objects.filter(point__game=find_game(game), alive=True).select_related("point__template")
        for npc in npcs.order_by("point__created_at"):
            point = npc.point
            self.stdout.write(
                f"NPC {npc.pk}  {point.template.name!r}  {npc.hit_points}/{npc.max_hit_points} HP  "
                f"point {point.pk}  {point.latitude:.6f}, {point.longitude:.6f}"
            )
        if not npcs.exists():
            self.stderr.write("No NPC is alive.")

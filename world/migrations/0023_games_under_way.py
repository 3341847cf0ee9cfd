from typing import Any

from django.db import migrations
from django.db.models import Q
from django.utils import timezone


def sort_games(apps: Any, schema_editor: Any) -> None:
    """A game that has players and no start ahead of it may be under way, and so is never reset by itself."""
    games = apps.get_model("world", "Game").objects
    ahead = Q(starts_at__gt=timezone.now())
    games.filter(ahead).update(awaits_start=True)
    games.filter(practice=True).update(play_state="practice")
    games.exclude(ahead).filter(players__isnull=False).update(play_state="real")
    # Its start may have been moved ahead after play, as between two days of an event.
    games.filter(ahead, practice=False, players__first_opened_at__isnull=False).update(play_state="real")


class Migration(migrations.Migration):
    dependencies = [("world", "0022_ages_of_earlier_players")]

    operations = [migrations.RunPython(sort_games, migrations.RunPython.noop)]

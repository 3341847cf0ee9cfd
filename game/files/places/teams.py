"""A file names teams, and a row holds their ids."""

from django.utils.translation import gettext as _

from game.files.places.values import BadValue
from world.files.checking import shown
from world.models import Game, Team
from world.rules.names import name_key


class TeamNames:
    def __init__(self, game: Game) -> None:
        self._names = {str(team.pk): team.name for team in Team.objects.filter(game=game)}
        self._ids = {name_key(name): team_id for team_id, name in self._names.items()}

    def __len__(self) -> int:
        return len(self._names)

    def write(self, team_ids: list[str]) -> str | None:
        return "; ".join(name for team_id, name in self._names.items() if team_id in team_ids) or None

    def read(self, text: str) -> list[str]:
        """Raises `BadValue` for an unknown name, since leaving it out could show the place to everyone."""
        return sorted(set(self._find(text, ";,")))

    def _find(self, text: str, separators: str) -> list[str]:
        # A name may itself hold a separator.
        if team_id := self._ids.get(name_key(text)):
            return [team_id]
        parts = [part for part in text.split(separators[0]) if part.strip()] if separators else []
        if not parts:
            words = {"name": shown(text.strip()), "known": ", ".join(self._names.values()) or "-"}
            raise BadValue(_("This game has no team %(name)s. Teams: %(known)s.") % words)
        return [team_id for part in parts for team_id in self._find(part, separators[1:])]

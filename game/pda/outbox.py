from game.pda.viewer import Viewer


class Outbox(dict[Viewer, list[str]]):
    """A step's messages but for markers. Most viewers are told the same as their team, and need no entry."""

    def __init__(self) -> None:
        self.shared: list[str] = []
        # Instead of `shared`, for the teams that are told something else.
        self.by_team: dict[str, list[str]] = {}
        # Those who may see other markers than before.
        self.looking: set[Viewer] = set()
        # Those who get a snapshot first.
        self.resync: set[Viewer] = set()

    def __missing__(self, viewer: Viewer) -> list[str]:
        own = self[viewer] = self.by_team.get(viewer.team, self.shared).copy()
        return own

    def messages_of(self, viewer: Viewer) -> list[str]:
        return self.get(viewer, self.by_team.get(viewer.team, self.shared))

    def tell_all(self, message: str) -> None:
        for messages in (self.shared, *self.by_team.values(), *self.values()):
            messages.append(message)

    def tell_team(self, team: str, message: str) -> None:
        self.by_team.setdefault(team, self.shared.copy()).append(message)
        for viewer, messages in self.items():
            if viewer.team == team:
                messages.append(message)

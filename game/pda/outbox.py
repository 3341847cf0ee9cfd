from game.pda.viewer import Viewer


class Outbox(dict[Viewer, list[str]]):
    """The messages for each viewer. Most are told the same as their team, and need no entry of their own."""

    def __init__(self, shared: list[str] | None = None) -> None:
        self.shared = shared or []
        # Instead of `shared`, for the teams that are told something else.
        self.by_team: dict[str, list[str]] = {}

    def __missing__(self, viewer: Viewer) -> list[str]:
        own = self[viewer] = self.by_team.get(viewer.team, self.shared).copy()
        return own

    def tell_all(self, message: str) -> None:
        for messages in (self.shared, *self.by_team.values(), *self.values()):
            messages.append(message)

    def tell_team(self, team: str, message: str) -> None:
        self.by_team.setdefault(team, self.shared.copy()).append(message)
        for viewer, messages in self.items():
            if viewer.team == team:
                messages.append(message)

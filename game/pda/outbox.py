from game.pda.viewer import Viewer


class Outbox(dict[Viewer, list[str]]):
    """The messages for each viewer. Most are told the same, and need no entry of their own."""

    def __init__(self, shared: list[str] | None = None) -> None:
        self.shared = shared or []

    def __missing__(self, viewer: Viewer) -> list[str]:
        own = self[viewer] = self.shared.copy()
        return own

    def tell_all(self, message: str) -> None:
        for messages in (self.shared, *self.values()):
            messages.append(message)

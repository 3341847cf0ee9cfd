"""What a phone was told of another team's artifact. One that the player was given is no secret."""

from collections.abc import Iterator

from benchmarks.faults.link import Row

LOOT_EVENTS = ("life.looted", "life.took_loot")


class Secrecy:
    def __init__(self, name: str) -> None:
        self.name = name
        # These are judged at the end, since a message may outrun the answer that explains it.
        self._in_bag: set[str] = set()
        self._named_as_loot = False

    def hear(self, messages: list[Row]) -> Iterator[str]:
        for message in messages:
            if self.name in str(message) and self.name in (rest := str(self._set_aside(message))):
                yield f"was told of {self.name}: {rest[:500]}"

    def unexplained(self, received: set[str]) -> Iterator[str]:
        """`received` are the entries of that artifact which the player was handed or has looted."""
        if stray := self._in_bag - received:
            yield f"was shown {len(stray)} of {self.name} in their bag, which nobody gave them"
        if self._named_as_loot and not received:
            yield f"was told of {self.name} as loot, but never held it"

    def _set_aside(self, message: Row) -> Row:
        """The message without its bag and its loot."""
        self._in_bag.update(entry["id"] for entry in message.get("inventory", ()) if self.name in str(entry))
        rest, loot = message | {"inventory": None}, None
        if message.get("event") in LOOT_EVENTS:
            rest, loot = {}, message
        elif death := message.get("player", {}).get("death"):
            rest["player"], loot = message["player"] | {"death": death | {"loot": None}}, death["loot"]
        self._named_as_loot |= self.name in str(loot)
        return rest

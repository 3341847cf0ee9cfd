"""Files that a system reads whole, in a format of its own."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from world.files.roles import Format
from world.files.summaries import Reading, Summary
from world.models import Game


class Config(NamedTuple):
    file: str
    format: Format
    content: Any
    reading: Reading | None = None


def load_all(game: Game, configs: Sequence[Config], *, by: str = "", dry_run: bool) -> Summary:
    """Each format gets its files together, in their order."""
    summary = Summary(readings=[config.reading for config in configs if config.reading])
    for one in dict.fromkeys(config.format for config in configs):
        contents = [config.content for config in configs if config.format is one]
        summary.include(one.load(game=game, configs=contents, by=by, dry_run=dry_run))
    return summary

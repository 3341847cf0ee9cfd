import re
import unicodedata

# Direction marks, joiners, soft hyphens, fillers and variation selectors.
_UNSEEN = re.compile(
    r"[\xad\u034f\u061c\u1160\u180e\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufe00-\ufe0f\ufeff]"
)


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing, width, invisible marks or a final full stop."""
    return " ".join(_UNSEEN.sub("", unicodedata.normalize("NFKC", name)).casefold().split()).rstrip(" .。")

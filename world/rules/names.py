import unicodedata


def name_key(name: str) -> str:
    """Equal for names that differ only in case, spacing, width or a final full stop."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(" .。")

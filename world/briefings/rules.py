from markdown_it import MarkdownIt

# A GM's HTML stays text, and the library drops links that would run code. A picture would need signal.
_MARKDOWN = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table").disable("image")


def to_html(text: str) -> str:
    return str(_MARKDOWN.render(text))

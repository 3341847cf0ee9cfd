"""Streams the records of an XML file, so that only one is in memory. Entities are refused."""

import re
from collections.abc import Callable, Collection
from typing import Any, NoReturn
from xml.etree.ElementTree import Element, SubElement
from xml.parsers import expat

from django.utils.translation import gettext as _

from game.files.places.collector import MAX_DEPTH, Collector, label
from game.files.places.wording import with_flag
from world.files.checking import shown
from world.files.text import File

MAX_ELEMENTS = 4_000_000
MAX_RECORD_ELEMENTS = 1_000_000
_DECLARED = re.compile(rb"""\s*<\?xml[^>]{0,80}encoding=["']((?:iso|windows|cp|koi|latin)[\w-]*)""", re.I)


def read_records(
    file: File, collector: Collector, root: str, tags: Collection[str], handle: Callable[[Element], None]
) -> None:
    """Calls `handle` with each element of those tags. Tags lose their namespace prefix."""
    declared = _DECLARED.match(file.content)
    whole = collector.decode(file, declared[1].decode() if declared else "", usual="utf-8")
    # Expat allows nothing before the declaration.
    text = whole.lstrip()
    lines_before = whole.count("\n", 0, len(whole) - len(text))
    if text.count("<") - text.count("</") > MAX_ELEMENTS:
        collector.refuse("", _("it has too many XML elements. Split it."))
    if collector.options.crs:
        note = _("This format is always in degrees, so the projected system is not used.")
        collector.note(with_flag(note, "--crs"))

    def refuse_doctype(_name: str, system: str | None, _public: Any, has_definitions: int) -> None:
        if system or has_definitions:
            collector.refuse("", _("it declares XML entities or a DTD, which are never read."))

    builder = _Builder(collector, root, tags, handle)
    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    parser.StartDoctypeDeclHandler = refuse_doctype
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.texts.append
    try:
        parser.Parse(text, True)
    except expat.ExpatError as error:
        collector.refuse(
            _("line %(number)s") % {"number": error.lineno + lines_before},
            _("this is not valid XML: %(cause)s.") % {"cause": expat.ErrorString(error.code)},
        )


class _Builder:
    def __init__(
        self, collector: Collector, root: str, tags: Collection[str], handle: Callable[[Element], None]
    ) -> None:
        self.collector, self.root, self.tags, self.handle = collector, root, tags, handle
        self.open: list[Element] = []
        self.texts: list[str] = []
        # The tags that are open around the records, each with the layer that it lies in.
        self.around: list[tuple[str, str]] = []
        self.depth = 0
        self.size = 0

    def start(self, name: str, attributes: dict[str, str]) -> None:
        tag = name.rpartition(":")[2] if ":" in name else name
        self.depth += 1
        if self.depth > MAX_DEPTH:
            self.collector.refuse_depth()
        if self.open:
            self.size += 1
            if self.size > MAX_RECORD_ELEMENTS:
                self.collector.refuse("", _("it has too many XML elements. Split it."))
            self._keep_text()
            self.open.append(SubElement(self.open[-1], tag, attributes))
            return
        self.texts.clear()
        if tag in self.tags:
            self.size = 0
            self.open.append(Element(tag, attributes))
            self.collector.layer = self._layer()
        elif self.depth == 1 and tag not in (self.root, "Document", "Folder"):
            self._refuse_root(tag)
        else:
            self.around.append((tag, self._layer()))

    def end(self, _name: str) -> None:
        self.depth -= 1
        if self.open:
            self._keep_text()
            element = self.open.pop()
            if not self.open:
                self.handle(element)
        elif self.around.pop()[0] == "name" and self._is_in_folder() and (name := label("".join(self.texts))):
            self.around[-1] = ("Folder", name)

    def _layer(self) -> str:
        return self.around[-1][1] if self.around else ""

    def _is_in_folder(self) -> bool:
        """The outermost document is the whole map; one inside it is a layer, as a folder is."""
        tag = self.around[-1][0] if self.around else ""
        return tag == "Folder" or (tag == "Document" and len(self.around) > 2)

    def _keep_text(self) -> None:
        """Only the text before an element's first child, which is all that these formats use."""
        if self.texts:
            element = self.open[-1]
            if not len(element):
                element.text = "".join(self.texts)
            self.texts.clear()

    def _refuse_root(self, tag: str) -> NoReturn:
        self.collector.refuse(
            "",
            _("this is not %(format)s: it starts with %(tag)s.")
            % {"format": self.root.upper(), "tag": shown(tag)},
        )

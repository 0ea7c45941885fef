"""Where each formula, table and block of code was written. A sheet is too long for its page to say that."""

import re

from bs4 import BeautifulSoup

from slidegen.deck.html.prose import TABLE_RULE
from slidegen.deck.values import PLACEHOLDER, Values
from slidegen.lecture.nodes import Code, Math
from slidegen.lecture.source import Source

_TABLE = re.compile(rf"(?m)^.*\|.*\n[ >]*{TABLE_RULE.pattern}$|<table\b")


def mark_lines(soup: BeautifulSoup, source: Source, start: int, values: Values) -> None:
    """Tables and code do not know their lines, so they are looked for from `start` on."""
    tables = (source.place(found.start()) for found in _TABLE.finditer(source.text, start))
    places = list(zip(soup.find_all("table"), tables, strict=False))
    for text in soup.find_all(string=PLACEHOLDER):
        if text.parent and text.parent is not soup and (held := PLACEHOLDER.search(text)):
            value, place = values[held]
            if isinstance(value, Code):
                place = source.place(max(source.text.find(value.text.partition("\n")[0], start), start))
            places.append((text.parent, value.place if isinstance(value, Math) else place))
    for element, place in places:
        element["data-line"] = f"{place.file}:{place.line}"

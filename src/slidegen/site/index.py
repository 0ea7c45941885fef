"""The site's front page."""

import json
import re
from collections.abc import Iterable
from itertools import groupby
from typing import Any
from urllib.parse import quote

from slidegen.deck.html.pages import Pages
from slidegen.deck.title import plain_text
from slidegen.lecture.header import Header
from slidegen.support.language import say


def _natural(name: str) -> list[tuple[int, int, str]]:
    """So that week2 comes before week10."""
    return [
        (0, int(part), "") if part.isdecimal() else (1, 0, part.casefold())
        for part in re.findall(r"\d+|\D+", name)
    ]


def _section(card: dict[str, Any]) -> str:
    folder: str = card["folder"]
    return folder.rpartition("/")[0]


def _to_read(card: dict[str, Any]) -> str:
    return f"{quote(card['folder'])}/{'index' if card.get('kind') == 'sheet' else 'read'}.html"


def index_files(cards: Iterable[dict[str, Any]], header: Header, pages: Pages) -> dict[str, bytes]:
    ordered = sorted(
        cards,
        key=lambda card: (_natural(_section(card)), _section(card), _natural(card["folder"]), card["folder"]),
    )
    sections = [(name, list(group)) for name, group in groupby(ordered, _section)]
    files = {".nojekyll": b""}  # or GitHub Pages hides every name that starts with _
    lectures = [
        {"folder": card["folder"], "title": card["title"], "address": _to_read(card)} for card in ordered
    ]
    files["lectures.js"] = f"slidegenLectures = {json.dumps(lectures)}".encode()  # for read.js
    title = plain_text(header.title, header) or say("Lectures")
    files["index.html"] = pages.render(
        "index.html", files, title=title, header=header, sections=sections
    ).encode()
    return files

"""What sheet.html is given besides a deck's context."""

import re
from typing import Any

from markupsafe import Markup

from slidegen.deck.deck import Deck
from slidegen.deck.title import TITLE_BLOCK, plain_text
from slidegen.support.language import say

# A sheet is its own reading view, but a course's own index may link to one for every lecture.
FORWARD = b'<!doctype html><meta http-equiv="refresh" content="0;url=index.html"><title>index.html</title>'


def _quoted(text: str) -> Markup:
    """As a string of CSS, which nothing in it can end."""
    return Markup('"' + re.sub(r"[^\w ]", lambda found: f"\\{ord(found[0]):x} ", text) + '"')


def context(deck: Deck, slides: list[dict[str, Any]], title: str) -> dict[str, Any]:
    # A page of room to write is nothing in the key.
    shown = [slide for slide in slides if slide["html"].strip()]
    sections = [
        slide | {"starts_page": slide["page"] != before["page"] and TITLE_BLOCK not in before["classes"]}
        for before, slide in zip(shown[:1] + shown, shown, strict=False)
    ]
    words = {
        "footer": plain_text(deck.header.footer, deck.header) or title,
        "key": say("Answer key") if deck.is_private else "",
        "solution": say("Solution"),
        "note": say("Note"),
    }
    return {
        "sections": sections,
        "key": words["key"],
        "css": {name: _quoted(text) for name, text in words.items()},
    }

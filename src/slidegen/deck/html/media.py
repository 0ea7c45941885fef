"""What is written as an image, but which a browser does not show as one: a PDF, a film or a sound."""

import base64
import io
import re

from bs4 import Tag

from slidegen.support.diagnostics import Problem
from slidegen.support.memo import remembered

_PLAYERS = {"video": "mp4|m4v|mov|webm|ogv|mkv", "audio": "mp3|m4a|aac|wav|ogg|oga|opus|flac"}
_PIXELS = (2160, 1400)  # twice the room on a slide, for sharp screens


def has_suffix(link: str, suffixes: str) -> bool:
    return bool(re.search(rf"(?i)\.(?:{suffixes})(?:[?#].*)?$", link))


def as_player(image: Tag, link: str) -> None:
    for player, suffixes in _PLAYERS.items():
        if has_suffix(link, suffixes):
            image.name, image.can_be_empty_element = player, False
            image.attrs |= {"controls": "", "preload": "metadata"}
            if description := image.attrs.pop("alt", ""):
                image["aria-label"] = description


@remembered
def _rendered(name: str, pdf: bytes, number: int) -> str:
    import pypdfium2

    try:
        with pypdfium2.PdfDocument(pdf) as document:
            if not 1 <= number <= len(document):
                raise Problem(f"{name} has no page {number}; its last is {len(document)}")
            page, png = document[number - 1], io.BytesIO()
            scale = min(most / side for most, side in zip(_PIXELS, page.get_size(), strict=True))
            page.render(scale=scale).to_pil().save(png, "png")
    except (pypdfium2.PdfiumError, ValueError, ZeroDivisionError) as error:
        raise Problem(f"cannot show {name}: it is damaged, locked by a password, or not a PDF") from error
    return base64.b64encode(png.getvalue()).decode()


def page_as_png(name: str, pdf: bytes, fragment: str) -> bytes:
    """The first page, or the one that #page=2 names."""
    page = re.search(r"page=(\d{1,9})", fragment)
    return base64.b64decode(_rendered(name, pdf, int(page[1]) if page else 1))

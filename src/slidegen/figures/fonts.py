"""Installed fonts for the letters that matplotlib's own lacks. A file has no browser to find them."""

import re
from contextlib import suppress
from functools import cache

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from slidegen.support.diagnostics import Problem
from slidegen.support.language import FORMULA

_OWN = "DejaVu Sans"


def _lacking(path: str, letters: frozenset[str]) -> frozenset[str]:
    with suppress(OSError, RuntimeError):  # a file that cannot be read has none of them
        font = FT2Font(path)
        if font.scalable and "lastresort" not in font.family_name.lower().replace(
            " ", ""
        ):  # that is all boxes
            return frozenset(letter for letter in letters if not font.get_char_index(ord(letter)))
    return letters


@cache
def _best_for(letters: frozenset[str]) -> str:
    """The file with most of them. matplotlib's own list of fonts would miss one that was just installed."""

    def rank(path: str) -> tuple[int, bool, bool, str]:
        is_styled = bool(re.search("(?i)bold|italic|oblique|light|thin|black|mono", path))
        return len(_lacking(path, letters)), is_styled, "sans" not in path.lower(), path

    return min(font_manager.findSystemFonts(), key=rank, default="")


def _family(path: str) -> str:
    if not any(font.fname == path for font in font_manager.fontManager.ttflist):
        font_manager.fontManager.addfont(path)
    if not path.lower().endswith(".ttf"):  # a PDF cannot hold other outlines as TrueType
        mpl.rcParams["pdf.fonttype"] = 3
    return FT2Font(path).family_name


def _families(label: str) -> list[str]:
    words, formulas = re.subn(FORMULA, "", label)
    letters = frozenset(letter for letter in words if letter.isprintable() and not letter.isspace())
    missing = _lacking(font_manager.findfont(_OWN), letters)
    # Beside a formula, matplotlib takes every letter from the first font.
    is_one_font = bool(missing and formulas)
    families, missing = ([], letters) if is_one_font else ([_OWN], missing)
    while missing:
        path = _best_for(missing)
        left = _lacking(path, missing)
        if left == missing or (left and is_one_font):
            advice = "install one, such as Noto Sans for that script"
            advice += ", or write the label without its formula" if is_one_font else ""
            wanted = "".join(sorted(letters if is_one_font else left))
            raise Problem(f"no installed font has '{wanted}', for the label '{label}'; {advice}")
        families, missing = [*families, _family(path)], left
    return families


def choose_fonts(figure: Artist) -> None:
    for text in figure.findobj(Text):
        if not text.get_text().isascii() and (families := _families(text.get_text())) != [_OWN]:
            text.set_fontfamily(families)

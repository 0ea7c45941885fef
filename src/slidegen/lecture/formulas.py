"""Where a formula ends, and whether a dollar sign starts one at all."""

import re

from slidegen.lecture import syntax
from slidegen.support import limits
from slidegen.support.sentinels import VALUE

_DOLLARS = re.compile(
    rf"\$((?:\\text\{{[^{{}}\n]*\}}|\\.|[^$`\\\n]|\\?{syntax.SOFT_BREAK}){{1,2000}}+)\$", re.MULTILINE
)
_SLIDE_END = re.compile(r"^(?:---|[ \t]*\?\?\?)[ \t]*$", re.MULTILINE)
_DIGIT = re.compile(f"[0-9{VALUE.opener}]")  # a value from Jinja counts as a digit: ${{ price }}


def _is_formula(inside: str, before: str, after: str) -> bool:
    """Whether the text between two dollar signs is math, and not what lies between two prices."""
    if _DIGIT.match(after) and "\\" not in inside and not inside.isalpha():
        return False
    if inside == inside.strip():
        # Not R's "df$x and df$y", nor "$5 or US$ 6".
        is_prose = (before.isalpha() and after.isalpha()) or re.fullmatch(r"\d[^\\^_=]* [A-Z]{2}", inside)
        return not (is_prose and " " in inside)
    if "\\" in inside:
        return True
    if _DIGIT.match(inside) or re.search(r"[A-Za-z]{3}", inside):
        return inside[0] == inside[-1] == " " and bool(re.search(r"[=^_]", inside))
    return bool(inside.strip())


def between_dollars(text: str, start: int) -> re.Match[str] | None:
    """The inline formula that opens at `start`, if one does. Its TeX is the first group."""
    pair = _DOLLARS.match(text, start)
    if pair and _is_formula(pair[1], text[start - 1 : start], text[pair.end() : pair.end() + 1]):
        return pair
    return None


def display_end(text: str, start: int, nested: str, closer: str) -> int:
    """Where its closer stands, or -1 if not on its slide. Each `nested` opener takes a closer of its own."""
    ahead = text[start : start + limits.BLOCK_CHARS]
    end = ahead.find(closer)
    while nested and end >= 0 and ahead.count(nested, 0, end) > ahead.count(closer, 0, end):
        end = ahead.find(closer, end + 1)
    return -1 if end < 0 or _SLIDE_END.search(ahead, 0, end) else start + end

"""Marks of a note, an answer or a draft that do not work as typed. As text, each would publish its secret."""

import re
from collections.abc import Iterable, Iterator

from slidegen.lecture.privacy import PRIVATE_WORDS, SOLUTION_WORDS

_YES, _NO = r"""["']?(?:true|yes|on)\b""", r"""["']?(?:false|no|off)\b"""
# A setting that is meant to keep a lecture off the site.
UNPUBLISHED = (
    rf"(?:drafts?|private|hidden|hide|unlisted|unpublished|wip)[ \t]*[:=][ \t]*{_YES}"
    rf"|(?:publish(?:ed)?|public|visible)[ \t]*[:=][ \t]*{_NO}"
    r"""|(?:status|visibility)[ \t]*[:=][ \t]*["']?(?:draft|hidden|private)\b"""
)
_LISTED = r"""[\w \t,.\[\]{}()"'-]{0,80}"""  # names of classes, in any brackets
_AS_CLASS = "write .solution[...], outside math, pictures and tags; to show these words, put them in `code`"
# What to say, and the slips to say it of.
_SLIPS = {
    "hides nothing here; put draft: true in the header, between two --- lines at the very top, "
    "or exclude: true on a slide's first line": [
        rf"""^[ \t]*(?:<!--[ \t]*)?(?:{UNPUBLISHED})["']?[ \t]*(?:-->|#.*)?$""",
    ],
    "works only on the first lines after --- or --, as class: solution or exclude: true": [
        rf"^[ \t]*class(?:es)?[ \t]*[:=]{_LISTED}?(?:\n[ \t]*- *)?\b(?:{PRIVATE_WORDS}|note)\b{_LISTED}$",
        rf"""^[ \t]*(?:exclud\w*|(?-i:{SOLUTION_WORDS}))[ \t]*[:=][ \t]*{_YES}["']?[ \t]*$""",
    ],
    f"hides nothing here; {_AS_CLASS}": [
        rf"\.(?<![\w./\\]\.)(?:(?:{PRIVATE_WORDS})\b(?![-./])|note[({{])",
        rf"\.(?:{PRIVATE_WORDS}) *\[",
        rf"\b(?:{SOLUTION_WORDS}|notes)\[(?!\^)",
        rf"\[/(?:{PRIVATE_WORDS})\]",
        rf"\{{\.note\b(?!-)|(?:\]|^[ \t]*#.{{0,200}} )\{{(?:{PRIVATE_WORDS}|note)\}}",
        r"\bvisibility=\W?hidden",
        rf"<!--\s*(?:_class|\.slide|\.element):.*\b(?:{PRIVATE_WORDS})\b",
        rf"""<[ \t]*(?:(?:div|span|aside)\b[^<>\n]{{0,200}}?\b)?(?:{PRIVATE_WORDS})\b(?=[^<>\n]*>|["'])""",
    ],
    "hides nothing; a line that is ::: notes or ::: solution starts it, and a line that is ::: ends it": [
        rf"::(?<![\w:]::):*[ \t]*[{{\[(]?\.?(?:{PRIVATE_WORDS}|note)\b",
    ],
    "is inside a formula or an element; close that first": [r"^[ \t]*\?{3}(?![ \t?]*[=&\\])"],
    "starts notes only at the start of a line; to show the marks, write \\???": [
        r"(?<=[^=|:\s] )\?{3} +[^\W\d]",
    ],
    "is no comment; a comment runs from <!-- to -->": [r"<!(?:-(?!-)|[—–]| +--)", r"<--.{0,500}?-->"],
    "is no comment; a comment runs from {# to #}": [
        r"(?<!\\text)\{#(?:[ \t]|[^\W\d][\w-]*:? +=? *[^\W_])[^=\n{}]{0,500}(?:\}|$)",
    ],
}


def slips_in(text: str, understood: Iterable[tuple[int, int]]) -> Iterator[tuple[int, str]]:
    """Where each is, and what to say. None is looked for in the `understood` stretches, such as code."""
    parts, position = [], 0
    for start, end in understood:
        parts += [text[position:start], re.sub(r".", "\0", text[start:end])]
        position = end
    text = "".join([*parts, text[position:]])
    for advice, patterns in _SLIPS.items():
        for match in re.finditer("|".join(patterns), text, re.IGNORECASE | re.MULTILINE):
            yield match.end() - 1, f"'{' '.join(match[0].split())[:60]}' {advice}"

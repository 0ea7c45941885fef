"""Decides which braces are Jinja's. TeX uses `{{`, `{%` and `{#` too, and must keep them."""

import re
from collections.abc import Collection

from slidegen.lecture.syntax import BRACE_COMMENT, VERBATIM
from slidegen.support import sentinels

VARIABLE, BLOCK, COMMENT = sentinels.JINJA_VARIABLE, sentinels.JINJA_BLOCK, sentinels.JINJA_COMMENT
AS_TYPED = {ord(VARIABLE): "{{", ord(BLOCK): "{%", ord(COMMENT): "{#"}

_TAGS = "for|vary|if|elif|else|set|include|import|from|macro|call|filter|with|raw|break|continue|end[a-z]+"
_OPENER = re.compile(
    r"(?P<line>^[ \t]*\{%(?P<tag>[ \t]*(?!include|raw|endraw)(?:"
    + _TAGS
    + r")\b(?s:(?!%\}).){0,2000}+(?<!-))%\}[ \t]*\n)"
    r"|(?P<block>\{%(?=[-+]|[ \t]|(?:" + _TAGS + r")\b))"
    rf"|(?P<comment>(?=\{{#-?\s|{BRACE_COMMENT})\{{#)"
    r"|\{\{(?=(?P<spaced>-?[ \t\n])|(?P<name>[^\W\d]\w*)(?P<after>\(|\.[^\W\d]\w|[.\[]| ?\|))",
    re.MULTILINE,
)
_REGION = re.compile(
    r"(?P<raw>\{%-? *raw *-?%\}(?s:.*?)(?:\{%(?P<raw_end>-? *endraw *-?%\})|\Z))|" + VERBATIM.pattern,
    re.MULTILINE,
)


def mark_jinja(text: str, objects: Collection[str], functions: Collection[str]) -> str:
    """Swap each opener that is Jinja's for a mark that the environment takes as its delimiter."""
    callable_names = {*functions, *re.findall(r"\{%-? *macro +(\w+)", text)}

    def swapped(part: str, *, in_code: bool) -> str:
        def swap(match: re.Match[str]) -> str:
            if match["line"]:
                # A tag alone on its line takes the line with it, so that a loop can write a table's rows.
                return f"{BLOCK}{match['tag']}\n%}}"
            if match["block"] or match["comment"]:
                return BLOCK if match["block"] else COMMENT
            if match["after"] == "(":  # in code, {{plot(x)}} is xaringan's line highlight
                is_jinja = match["name"] in callable_names and not in_code
            else:
                is_jinja = bool(match["spaced"]) or match["name"] in objects
                is_jinja |= not in_code and len(match["after"] or "") == 3  # {{name.word is never TeX
            return VARIABLE if is_jinja else match[0]

        return _OPENER.sub(swap, part)

    parts, position = [], 0
    for region in _REGION.finditer(text):
        if region["inline_code"]:  # read, so that `<!--` in it opens nothing, but like any other text
            continue
        parts.append(swapped(text[position : region.start()], in_code=False))
        if region["raw"]:
            closed = region["raw_end"]
            parts.append(
                BLOCK + (region[0][2 : -len(closed) - 2] + BLOCK + closed if closed else region[0][2:])
            )
        else:
            parts.append(region[0] if region["comment"] else swapped(region[0], in_code=True))
        position = region.end()
    return "".join([*parts, swapped(text[position:], in_code=False)])

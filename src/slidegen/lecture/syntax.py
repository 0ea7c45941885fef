"""Patterns for code and comments, inside which nothing else counts. Several passes must agree on them."""

import re

PROPERTIES = (
    *("class", "name", "layout", "template", "count", "exclude"),
    *("background-image", "background-size", "background-position", "background-color"),
)

# An unclosed fence or comment runs to the end of the text, so that no search for its end is made twice.
FENCE = (
    r"(?P<fence>(?:^(?P<indent>[ \t>]{0,80}+(?:(?:[-*+]|\d{1,9}[.)])[ \t]{1,4})?)|(?<=\[))"
    r"(?P<ticks>`{3,}+|~{3,}+)(?P<info>[^`\n]{0,2000})\n(?P<code>(?s:.*?))"
    r"(?:(?P<fence_end>^[ \t>]{0,80}+(?P=ticks)[`~]*[ \t]*(?=\]|$))|\Z))"
)
COMMENT = r"(?P<comment><!--(?s:.*?)(?:(?P<comment_end>--!?>)|\Z))"
# Jinja's, with no space needed. TeX's {#1} ends before any #}.
BRACE_COMMENT = r"\{#(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\}){0,5000}?(?<!\\)#\}"
NOTES = r"[ \t\xa0]{0,80}+(?:[?？]{3,}|\?\?[ \t]*$|\? \? \?)"
# A line end that stays within one paragraph of one step.
SOFT_BREAK = rf"\n(?![ \t]*(?:--|---|)[ \t]*$|{NOTES}|[ \t>]*(?:```|:::))"
INLINE_CODE = (
    r"(?P<inline_code>(?<![`\\])(?P<tick>`{1,9})(?!`)"
    rf"(?P<span>(?:[^\n]|{SOFT_BREAK}){{1,2000}}?)(?<!`)(?P=tick)(?!`))"
)
VERBATIM = re.compile(f"{FENCE}|{COMMENT}|{INLINE_CODE}", re.MULTILINE)


def fenced_code(match: re.Match[str]) -> str:
    """The code in a fence, without the indentation of the list or quotation around it."""
    indent = match["indent"] or ""
    margin = "[ \t>]" if ">" in indent else "[ \t]"
    return re.sub(rf"(?m)^{margin}{{0,{len(indent)}}}", "", match["code"]).removesuffix("\n")

"""What several passes must agree on: names, and patterns for the places where nothing else counts."""

import re

PROPERTIES = (
    *("class", "name", "layout", "template", "count", "exclude"),
    *("background-image", "background-size", "background-position", "background-color"),
)
_BLOCK_NAMES = """address article aside audio blockquote caption center col colgroup dd details div dl dt
fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hr iframe li link main meta nav ol p picture
pre script section source style summary table tbody td tfoot th thead tr track ul video"""
_INLINE_NAMES = """a abbr b big br button canvas cite code del em embed font i img input ins kbd label
mark object option q s samp select small span strike strong sub sup time tt u var wbr"""
BLOCK_TAGS = frozenset(_BLOCK_NAMES.split())
INLINE_TAGS = frozenset(_INLINE_NAMES.split())
# The commands of TeX that define a macro; and the start of any definition.
MACRO_COMMANDS = r"(?:new|renew|provide)command|[gex]?def|DeclareMathOperator"
TEX_DEFINITION = rf"\\(?:{MACRO_COMMANDS}|definecolor)\b"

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


def without_highlights(code: str) -> str:
    """A line inside {{ }} is shown highlighted, and runs without the braces."""
    return re.sub(r"(?m)^([^\S\n]*)\{\{(.+)\}\}[^\S\n]*$", r"\1\2", code)

"""Pandoc's `@key` and `[see @a, p. 3; -@b]`, which serve both for works and for labels."""

import re
from typing import NamedTuple

from slidegen.support.sentinels import STEP

KEY = r"\w++(?:[:.#$%&+?~/-]\w++)*+"
_AT = rf"(?<![^\W_]|[\\/@.+=])@(?:\{{(?P<braced>[^{{}}\s]+)\}}|(?P<key>{KEY})(?!@))"
_INSIDE = rf"(?:[^\[\]\n{STEP}]|\n(?!\n)){{1,1000}}+"
MENTION = re.compile(
    rf"\\@|\[{_INSIDE}\]\([^()\s]*+|https?://\S++"  # an escape, a link and an address are left as they are
    rf"|(?<!\\)\[(?=[^\[\]@]*+@)(?P<bracketed>{_INSIDE})\]"
    rf"|{_AT}(?: \[(?![^\[\]@]*+@)(?P<locator>{_INSIDE})\](?![(\[]))?"
)
_ITEM = re.compile(rf"(?s)(?P<prefix>.*?)(?P<bare>-?){_AT}(?P<suffix>.*)")


class Mention(NamedTuple):
    key: str
    prefix: str = ""
    suffix: str = ""
    is_bare: bool = False  # without the author, or the word before the number
    in_text: bool = False


def mentions_in(match: re.Match[str]) -> list[Mention]:
    if key := match["key"] or match["braced"]:
        return [Mention(key, suffix=match["locator"] or "", in_text=True)]
    mentions: list[Mention] = []
    for part in re.split(r";(?=[^;]*@)", match["bracketed"] or ""):
        if not (item := _ITEM.fullmatch(part.strip())):
            return []
        mentions.append(
            Mention(item["key"] or item["braced"], item["prefix"], item["suffix"], bool(item["bare"]))
        )
    return mentions

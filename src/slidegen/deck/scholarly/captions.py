"""A table with a `: Caption`, and a div named `fig-x` or `tbl-x`, become figures as those of chunks are."""

import re
from dataclasses import replace
from html import escape

from slidegen.deck.scholarly.flat import Flat, id_of
from slidegen.lecture.attributes import ATTRIBUTES, read_attributes
from slidegen.lecture.nodes import Group, Html, Node
from slidegen.lecture.tree import Nodes
from slidegen.support.diagnostics import Place
from slidegen.support.sentinels import STEP

_ROW = r"[^\n|]*+\|.*+(?:\n|\Z)"
_TABLE = rf"(?P<table>(?P<margin> *+){_ROW}(?=.*\|)[ |:]*+-[ |:-]*+\n(?:{_ROW})*+)"
_CAPTION = rf" *+(?:[Tt]able)?:[ \t]++(?P<caption>.++(?:\n(?! *(?:[-*+] |[#|]|{STEP}|$)).++)*+)"
_CAPTIONED = [
    re.compile(f"(?m)^{layout}") for layout in (rf"{_TABLE}\s*?{_CAPTION}", rf"{_CAPTION}\n\s*?^{_TABLE}")
]


def _figure(name: str, content: Nodes, caption: Nodes, place: Place, *, is_table: bool) -> Nodes:
    named = f' id="{escape(name)}"' if name else ""
    opener = Html(f'<figure{named} style="margin-block:.5em">', "figure", place)
    words = (Html("<figcaption>", "figcaption", place), *caption, Html("</figcaption>", "figcaption", place))
    return (opener, *(words + content if is_table else content + words), Html("</figure>", "figure", place))


def _of_div(node: Node, place: Place) -> Node:
    name = id_of(node)
    if not (isinstance(node, Group) and name.startswith(("fig-", "tbl-"))):
        return node
    flat = Flat(node.children)
    content, _, caption = re.sub(r"\n[ \t]+\n", "\n\n", flat.text).rstrip().rpartition("\n\n")
    if not content.strip() or flat.starts_block(caption) or caption.lstrip().startswith("|"):
        content, caption = flat.text, ""
    parts = flat.nodes(f"\n\n{content}\n\n"), flat.nodes(caption.strip())
    figure = _figure(name, *parts, place, is_table=name.startswith("tbl-"))
    return replace(node, children=("\n", *figure, "\n"), attributes=node.attributes._replace(id=""))


def with_captions(nodes: Nodes, place: Place) -> Nodes:
    flat = Flat([_of_div(node, place) for node in nodes])

    def figure(found: re.Match[str]) -> str:
        given = re.search(rf"{ATTRIBUTES}\s*$", found["caption"])
        name = read_attributes(given[0]).id if given else ""
        caption = flat.nodes(found["caption"][: given.start() if given else None].strip())
        table = flat.nodes(f"\n\n{found['table']}\n\n{found['margin']}")
        return f"{found['margin']}{flat.hold(*_figure(name, table, caption, place, is_table=True))}\n"

    text = flat.text
    for pattern in _CAPTIONED:
        text = pattern.sub(figure, text)
    return flat.nodes(text)

"""A slide's nodes as HTML, with placeholders still standing for math, code and values."""

import re
import textwrap
from collections.abc import Mapping, Sequence
from html import escape
from typing import NamedTuple

from slidegen.deck.html.divs import as_html
from slidegen.deck.html.prose import to_html
from slidegen.deck.values import PLACEHOLDER, Values, is_block
from slidegen.lecture.nodes import Code, ContentSlot, Group, Html, Image, Math, Node, Round, Step, Vary
from slidegen.lecture.syntax import BLOCK_TAGS
from slidegen.support.diagnostics import Log, Place
from slidegen.support.sentinels import PART, STEP

VARY_TAG, ROUND_TAG = "slide-vary", "slide-round"  # until vary.py lays them out
_ALONE = ("hr", "col", "link", "meta", "source", "track")
_BLOCK_IN_HTML = re.compile(rf"<(?:{'|'.join(BLOCK_TAGS)}|{VARY_TAG})[\s>]")


class _Part(NamedTuple):
    """HTML that Markdown must not look into."""

    html: str
    block: bool = False
    opens: bool = False
    closes: bool = False


class HtmlWriter:
    def __init__(
        self, values: Values, references: Mapping[str, str], log: Log, *, lazy_formulas: bool = False
    ) -> None:
        self.lazy_formulas = lazy_formulas
        self.values, self.references, self.log = values, references, log
        self.places: list[Place] = []  # an element's data-at is an index into this

    def _origin(self, place: Place) -> str:
        self.places.append(place)
        return f' data-at="{len(self.places) - 1}"'

    def _image(self, image: Image) -> str:
        alt, attributes = (
            image.attributes.get("fig-alt") or image.alt,
            f' title="{escape(image.title)}"' if image.title else "",
        )
        if scale := re.fullmatch(r":scale +([\d.]+)(%|px|em)?(?:, *(.*))?", alt.strip()):
            alt = scale[3] or ""
            attributes += f' style="width:{scale[1]}{scale[2] or "px"}"'
        elif macro := re.match(r":\w+", alt):
            error = self.log.error(image.place, f"unknown remark macro '{macro[0]}'; only :scale is built in")
            return self.values.hold(error, image.place)
        attributes += f' alt="{escape(alt)}"' if alt.strip() else ""
        attributes += as_html(image.attributes, image.attributes.classes)
        return f'<img{self._origin(image.place)} src="{escape(image.source)}"{attributes}>'

    def _group(self, group: Group, place: Place) -> _Part:
        inner = self.html(group.children, place)
        one_line = not any(isinstance(child, str) and "\n" in child for child in group.children)
        paragraph = re.fullmatch(r"(?s)<p>(.*)</p>", inner) if one_line else None
        content = paragraph[1] if paragraph else inner
        attributes = as_html(group.attributes, group.classes)
        if one_line and not _BLOCK_IN_HTML.search(content):
            # Markdown trims the spaces in .hi[word ], and the author meant them.
            first, last = (group.children or ("",))[0], (group.children or ("",))[-1]
            before = " " if isinstance(first, str) and first.startswith(" ") else ""
            after = " " if isinstance(last, str) and last.endswith(" ") else ""
            return _Part(f"<span{attributes}>{before}{content}{after}</span>")
        return _Part(f"<div{attributes}>{inner}</div>", block=True)

    def _vary(self, vary: Vary, place: Place) -> _Part:
        rounds = [
            f'<{ROUND_TAG} data-caption="{escape(inner.caption)}">'
            f"{self.html(inner.children, place)}</{ROUND_TAG}>"
            for inner in vary.children
            if isinstance(inner, Round)
        ]
        self.places.append(vary.place)
        attributes = f'data-vary-at="{len(self.places) - 1}" data-vary-rounds="{len(rounds)}"'
        return _Part(f"<{VARY_TAG} {attributes}>{''.join(rounds)}</{VARY_TAG}>", block=True)

    def _tag(self, node: Html) -> _Part:
        end = len(node.name) + 1
        html = node.text if node.closes else node.text[:end] + self._origin(node.place) + node.text[end:]
        whole = node.name in _ALONE or (
            not node.closes
            and node.text.count("<") > 1
            and node.text.lower().rstrip("> \n").endswith(node.name)
        )
        return _Part(html, node.name in BLOCK_TAGS, opens=not (node.closes or whole), closes=node.closes)

    def html(self, nodes: Sequence[Node], place: Place) -> str:
        parts: list[_Part] = []

        def set_aside(part: _Part) -> str:
            parts.append(part)
            return PART.of(len(parts) - 1)

        def with_blocks_aside(text: str) -> str:
            def aside(match: re.Match[str]) -> str:
                value, _ = self.values[match]
                tag = "p" if isinstance(value, Math) else "div"  # an author's CSS for p is meant for math too
                html = f'<{tag} class="slide-block">{match[0]}</{tag}>'
                return set_aside(_Part(html, block=True)) if is_block(value) else match[0]

            return PLACEHOLDER.sub(aside, text)

        def as_text(node: Node) -> str:
            match node:
                case str():
                    return with_blocks_aside(node)
                case Code() | Math():
                    return with_blocks_aside(self.values.hold(node, place))
                case Step():
                    return STEP
                case Image():
                    return set_aside(_Part(self._image(node)))
                case Html():
                    return set_aside(self._tag(node))
                case Vary():
                    return set_aside(self._vary(node, place))
                case Group():
                    return set_aside(self._group(node, place))
                case ContentSlot():
                    return ""

        text = "".join(map(as_text, nodes))
        if not text.strip():
            return ""
        text = textwrap.dedent(text) if text.startswith("\n") else text.lstrip(" \t")
        labels = dict.fromkeys(label.lower() for label in re.findall(r"\[([^\[\]]+)\]", text))
        text += "".join(f"\n\n{self.references[label]}" for label in labels if label in self.references)

        def starts_block(line: str) -> bool:
            match = PART.pattern.match(line)
            return match is not None and parts[int(match[1])].block

        def is_formula(line: str) -> bool:
            match = PART.pattern.match(line)
            return match is not None and parts[int(match[1])].html.startswith('<p class="slide-block">')

        # Inside raw HTML, indentation is the author's neatness and not a block of code.
        html = to_html(
            text,
            starts_block,
            is_formula,
            indented_code=not any(part.opens and part.block for part in parts),
            lazy_formulas=self.lazy_formulas,
        )
        html = re.sub(r"(?s)<p>(.*?)</p>", lambda paragraph: _split_at_blocks(paragraph[1], parts), html)
        return PART.pattern.sub(lambda match: parts[int(match[1])].html, html)


def _split_at_blocks(paragraph: str, parts: list[_Part]) -> str:
    """A paragraph cannot hold a block. Text right inside the author's own tag needs no paragraph."""
    blocks = [match for match in PART.pattern.finditer(paragraph) if parts[int(match[1])].block]
    pieces = []
    for before, after in zip([None, *blocks], [*blocks, None], strict=True):
        text = paragraph[before.end() if before else 0 : after.start() if after else None]
        is_bare = (before and parts[int(before[1])].opens) or (after and parts[int(after[1])].closes)
        if not text.replace(STEP, "").replace("<br>", "").strip():
            text, is_bare = text.replace("<br>", ""), True
        pieces += [text if is_bare else f"<p>{text.strip()}</p>", after[0] if after else ""]
    return "".join(pieces)

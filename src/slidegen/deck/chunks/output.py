"""What a chunk shows, and how its options lay that out: text for the lecture, or values to hold."""

import re
from dataclasses import dataclass, replace
from html import escape
from itertools import groupby
from typing import Any

from slidegen.deck.chunks.own_slides import OWN_SLIDE
from slidegen.figures.figure import Figure
from slidegen.figures.labels import INLINE_MATH
from slidegen.lecture.nodes import Code
from slidegen.rlang.vectors import elements
from slidegen.support.diagnostics import Diagnostic
from slidegen.support.sentinels import without_marks

ChunkOptions = dict[str, Any]
LOCATIONS = ("default", "fragment", "column", "column-fragment", "slide")


@dataclass(frozen=True)
class Drawing:
    """An image among a chunk's results. What it does not say itself, the chunk's options do."""

    link: str
    width: str = ""
    caption: str = ""
    alt: str = ""
    is_drawn: bool = True  # by the code, so it may shrink like our own figures


def source(code: str, language: str, options: ChunkOptions) -> Code:
    lines = options["code.line.numbers"]
    lines = "true" if lines is True else ",".join(map(str, elements(lines or None))).removesuffix(".0")
    return Code(code, language, attributes=f'code-line-numbers="{lines}"' if lines else "")


def listing(code: str, language: str, options: ChunkOptions) -> list[Any]:
    is_shown = options["echo"] and options["include"] and code.strip()
    return [source(code, language, options)] if is_shown else []


def console(text: str, prefix: str = "") -> list[Any]:
    lines = without_marks(text).rstrip("\n").split("\n")
    return [Code("\n".join(prefix + line for line in lines), "output")] if text.strip() else []


def remark(text: str, options: ChunkOptions) -> list[Any]:
    """A warning or an error, which `results` does not hide."""
    return console(text, f"{options['comment']} " if options["comment"] else "")


def printout(text: str, options: ChunkOptions) -> list[Any]:
    if options["results"] in ("hide", False) or not text.strip():
        return []
    return (
        [f"\n{without_marks(text).rstrip()}\n\n"] if options["results"] == "asis" else remark(text, options)
    )


def is_source(item: Any) -> bool:
    return isinstance(item, Code) and item.language != "output"


def _nth(option: Any, index: int) -> str:
    """An option may give each figure its own value."""
    values = elements(option or None)
    value = values[index % len(values)] if values else ""
    return f"{value:g}" if isinstance(value, float) else str(value)


def _caption(text: str) -> str:
    parts = INLINE_MATH.split(" ".join(text.split()))
    words = "".join(
        f"${part}$" if index % 2 else escape(part, quote=False) for index, part in enumerate(parts)
    )
    return f"<figcaption>{words}</figcaption>" if words else ""


def _figure(drawing: Drawing, index: int, options: ChunkOptions, label: str) -> str:
    sizes = {"width": drawing.width or _nth(options["out.width"], index)}
    sizes["height"] = _nth(options["out.height"], index)
    style = ";".join(f"{side}:{size}{'px' * size.isdigit()}" for side, size in sizes.items() if size)
    caption = drawing.caption or _nth(options["fig.cap"], index)
    alt = drawing.alt or _nth(options["fig.alt"], index) or caption
    tag = f'<img src="{escape(drawing.link)}" style="{escape(style)}"' + (
        f' alt="{escape(alt)}">' if alt else ">"
    )
    classes = escape(_nth(options["fig.align"], index) or "center") + " drawn" * drawing.is_drawn
    name = f' id="{escape(label)}"' if label else ""
    return f'<figure{name} class="{classes}">{tag}{_caption(caption)}</figure>'.replace("\n", " ")


def _side_by_side(cells: list[list[Any]], columns: int) -> list[Any]:
    style = f"display:grid;grid-template-columns:repeat({columns},minmax(0,1fr));gap:0 1em;align-items:start"
    # The class tells a figure its share of the width.
    opening = f'<div class="kol-1-{min(columns, 9)}" style="width:auto;float:none">'
    return [
        f'<div style="{style}">',
        *(part for cell in cells for part in (opening, "", *cell, "", "</div>")),
        "</div>",
    ]


def _results(items: list[Any], options: ChunkOptions, label: str, first: int) -> list[Any]:
    """Results with no code between them. `first` counts the chunk's figures before these."""
    figures = [item for item in items if isinstance(item, Drawing | Figure)]
    is_lone_drawing = len(items) == 1 and isinstance(items[0], Drawing) and label.startswith("fig-")
    caption = options["tbl.cap"] if label.startswith("tbl-") or not figures else None
    if label.startswith("fig-") and not is_lone_drawing and len(elements(options["fig.cap"])) < 2:
        caption = options["fig.cap"] or next((item.caption for item in figures), "")
        alt = options["fig.alt"] or caption
        options = options | {"fig.cap": options["fig.subcap"], "fig.alt": alt}
        items = [replace(item, caption="") if isinstance(item, Drawing | Figure) else item for item in items]
    shown = []
    for item in items:
        is_drawing = isinstance(item, Drawing)
        shown.append(_figure(item, first, options, label * is_lone_drawing) if is_drawing else item)
        first += is_drawing
    if len(shown) > 1 and (options["layout.ncol"] or options["layout.nrow"]):
        columns = options["layout.ncol"] or -(-len(shown) // options["layout.nrow"])
        shown = _side_by_side([[item] for item in shown], max(int(columns), 1))
    if is_lone_drawing or not (label or caption):
        return shown
    name = f' id="{escape(label)}"' if label else ""
    words = [_caption(_nth(caption, 0))]
    return [
        f"<figure{name}>",
        "",
        *([*shown, "", *words] if figures else [*words, "", *shown, ""]),
        "</figure>",
    ]


def _folded(code: list[Any], options: ChunkOptions) -> list[Any]:
    if not code or options["code.fold"] in (None, False, "none"):
        return code
    summary = escape(" ".join(str(options["code.summary"] or "Code").split()))
    return [
        f"<details{' open' * (options['code.fold'] == 'show')}><summary>{summary}</summary>",
        *code,
        "</details>",
    ]


def _located(code: list[Any], results: list[Any], location: str) -> list[Any]:
    if location == "slide" and results:
        return [*code, OWN_SLIDE, "", *results, "", "</div>"]
    if location.endswith("fragment") and results:
        results = ["<div><slide-step></slide-step>", "", *results, "", "</div>"]
    return _side_by_side([code, results], 2) if location.startswith("column") else [*code, *results]


def arranged(items: list[Any], options: ChunkOptions, label: str) -> list[Any]:
    """A chunk's code and results, in the order in which they came unless an option says otherwise."""
    faults = [item for item in items if isinstance(item, Diagnostic)]
    is_hidden = Drawing if options["fig.show"] == "hide" else ()
    items = [item for item in items if not isinstance(item, (Diagnostic, is_hidden))]
    label = label if re.fullmatch(r"(fig|tbl)-\S+", label) else ""
    code, results = list(filter(is_source, items)), [item for item in items if not is_source(item)]
    location = options["output.location"] if code and options["output.location"] != "default" else None
    is_apart = location or label or options["tbl.cap"] or options["layout.ncol"] or options["layout.nrow"]
    # Lines are highlighted by their numbers in the whole chunk.
    if is_apart or options["code.fold"] or options["code.line.numbers"] not in (None, True, False):
        code = _folded(
            [replace(code[0], text="\n".join(part.text for part in code))] if code else [], options
        )
        results = _results(results, options, label, 0) if results else []
        return _located(code, [*results, *faults], location or "")
    shown: list[Any] = []
    figures = 0
    for is_code, group in groupby(items, is_source):
        run = list(group)
        shown += run if is_code else _results(run, options, "", figures)
        figures += sum(isinstance(item, Drawing) for item in run)
    return [*shown, *faults]

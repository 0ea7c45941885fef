"""What a chunk shows, under its options: text for the lecture, or values to hold."""

from html import escape
from typing import Any

from slidegen.lecture.nodes import Code
from slidegen.support.sentinels import without_marks

ChunkOptions = dict[str, Any]


def listing(code: str, language: str, options: ChunkOptions) -> list[Any]:
    return [Code(code, language)] if options["echo"] and options["include"] and code.strip() else []


def printout(text: str, options: ChunkOptions) -> list[Any]:
    text = without_marks(text).rstrip("\n")
    if options["results"] in ("hide", False) or not text.strip():
        return []
    if options["results"] == "asis":
        return [f"\n{text}\n\n"]
    prefix = f"{options['comment']} " if options["comment"] else ""
    return [Code("\n".join(prefix + line for line in text.split("\n")), "output")]


def image(link: str, options: ChunkOptions, *, drawn: bool = False) -> list[Any]:
    if options["fig.show"] == "hide":
        return []
    given = {key: escape(str(value)) for key, value in options.items() if value}
    sizes = {
        side: given[f"out.{side}"].removesuffix(".0")
        for side in ("width", "height")
        if f"out.{side}" in given
    }
    style = ";".join(f"{side}:{size}{'px' if size.isdigit() else ''}" for side, size in sizes.items())
    alt = given.get("fig.alt") or given.get("fig.cap")
    tag = f'<img src="{escape(link)}" style="{style}"' + (f' alt="{alt}">' if alt else ">")
    caption = f"<figcaption>{given['fig.cap']}</figcaption>" if "fig.cap" in given else ""
    classes = given.get("fig.align", "center") + (" drawn" if drawn else "")
    return [f'<figure class="{classes}">{tag}{caption}</figure>'.replace("\n", " ")]

"""Quarto's revealjs format. Its header has been merged with its project's by `lecture/project.py`."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from html import escape
from itertools import count
from typing import ClassVar

from slidegen.lecture.dialects.base import Dialect, Held
from slidegen.lecture.nodes import Code, Group, Html, Math, Node, Property, Token
from slidegen.lecture.privacy import Classes
from slidegen.lecture.settings import FLAGS, Setting, Settings, inside
from slidegen.lecture.slides import Slide
from slidegen.lecture.source import Source
from slidegen.lecture.syntax import TEX_DEFINITION
from slidegen.lecture.tree import opening_heading, walk
from slidegen.support.diagnostics import Log
from slidegen.support.language import say
from slidegen.support.sentinels import VALUE

_CHUNK_KEYS = r"echo|eval|include|output|warning|error|message|(?:fig|code|out|output)-.*"
_DARK_THEMES = {"black", "blood", "dark", "dracula", "league", "moon", "night"}
_UNSUPPORTED = (
    "filters",
    "revealjs-plugins",
    "include-in-header",
    "include-before-body",
    "include-after-body",
)
_RATIOS = {"4:3": 4 / 3, "16:10": 1.6, "16:9": 16 / 9}


def formats(header: Settings) -> Settings:
    given = header.get("format")
    if given is None or isinstance(given.value, dict):
        return given.entries() if given else {}
    return {item.text(): replace(item, value=None) for item in given.items()}


def is_for_slides(format_name: str) -> bool:
    return "revealjs" in format_name


def _listed(setting: Setting | None) -> list[Setting]:
    return [] if setting is None else setting.value if isinstance(setting.value, list) else [setting]


def _chunk_defaults(header: Setting) -> Setting:
    given = header.entries()
    knitr = inside(inside(given.get("knitr")).get("opts_chunk"))
    options = {"echo": Setting("echo", "false", header.place)}
    options |= {key: entry for key, entry in given.items() if re.fullmatch(_CHUNK_KEYS, key)}
    options |= inside(given.get("execute")) | {key.replace(".", "-"): entry for key, entry in knitr.items()}
    return Setting("execute", options, header.place)


def _affiliations(authors: Setting | None) -> Iterator[Setting]:
    for author in map(inside, _listed(authors)):
        for item in _listed(author.get("affiliation") or author.get("affiliations")):
            if isinstance((name := inside(item).get("name", item)).value, str):
                yield name


def _as_words(markdown: str) -> str:
    return re.sub(r"!\[[^\]]*\]\([^)]*\)|\]\([^)]*\)|\{[.#][^}]*\}|<(?!http)[^<>]*>|[\[*<>]", "", markdown)


def _heading(slide: Slide) -> list[str | Math | Code]:
    """The words of a slide's first line, if that is a heading. A span may be private, and is left out."""
    return [node for node in opening_heading(slide.content)[1:] if isinstance(node, str | Math | Code)]


def _named(slides: list[Slide]) -> Iterator[Slide]:
    """As by Pandoc: after its heading, and with a number if that name is taken."""
    taken: set[str] = set()
    for slide in slides:
        if opening_heading(slide.content) and not slide.name:
            parts = (getattr(node, "tex", getattr(node, "text", node)) for node in _heading(slide))
            words = "-".join("".join(map(str, parts)).lower().split())
            stem = re.sub(r"[^\w.-]|^[\W\d_]+", "", words) or "section"
            names = (f"{stem}-{number}" if number else stem for number in count())
            name = Property("name", next(name for name in names if name not in taken), slide.place)
            slide = replace(slide, properties=slide.properties | {"name": name})
        taken.add(slide.name)
        yield slide


def _is_set_up(slide: Slide, values: Held) -> bool:
    """Nothing but macros, and chunks that show nothing or could not run."""
    nodes = [
        node
        for node in walk(slide.content + slide.notes)
        if not (isinstance(node, Group) or (isinstance(node, Math) and re.search(TEX_DEFINITION, node.tex)))
    ]
    text = "".join(node if isinstance(node, str) else "?" for node in nodes)
    return not (VALUE.pattern.sub("", text) if values.errors_in(text) else text).strip()


class Quarto(Dialect):
    name = "quarto"
    has_other_keys = True
    has_markdown_titles = True
    guarded_keys = ("draft", "solutions", "scenarios")
    inherits_from_project = True
    has_shortcodes = True
    chunk_options: ClassVar[Mapping[str, str]] = {"comment": '""', "warning": "FALSE"}
    has_frozen_results = True
    has_lazy_formulas = True
    adds_references_slide = False
    style_sheets = ("pandoc.css",)

    def __init__(
        self, slide_level: int = 2, slide_classes: tuple[str, ...] = (), contents: str | None = None
    ) -> None:
        """With `contents` there is a slide of them. That is its title, or empty for the usual one."""
        self.slide_level, self.slide_classes, self.contents = slide_level, slide_classes, contents

    def claims(self, header: Setting | None) -> bool:
        return header is not None and any(map(is_for_slides, formats(inside(header))))

    def configured(self, header: Setting) -> "Quarto":
        given = header.entries()
        is_on = {key for key, entry in given.items() if FLAGS.get(str(entry.value).lower())}
        is_dark = _DARK_THEMES & {str(theme.value) for theme in _listed(given.get("theme"))}
        looks = {"incremental": "incremental", "smaller": "smaller", "center": "middle"}
        title = given["toc-title"].text() if "toc-title" in given else ""
        return Quarto(
            int(given["slide-level"].choice("0123456")) if "slide-level" in given else 2,
            (*(look for key, look in looks.items() if key in is_on), *(["inverse"] if is_dark else [])),
            title if "toc" in is_on else None,
        )

    def settings(self, header: Setting) -> Settings:
        given, found = header.entries(), {"execute": _chunk_defaults(header)}
        if "authors" in given:
            found["author"] = given["authors"]
        if places := list(_affiliations(given.get("author") or given.get("authors"))):
            found["institute"] = replace(places[0], value=list({str(at.value): at for at in places}.values()))
        if "footer" in given:
            text = given["footer"].text()
            found["footer"] = replace(given["footer"], value="" if text == "false" else _as_words(text))
        if "logo" in given:
            logo = inside(given["logo"]).get("path", given["logo"])
            found["logo"] = replace(logo, value=None) if logo.value == "false" else logo
        if "date" in given and given["date"].value in ("today", "now", "last-modified"):
            found["date"] = replace(given["date"], value=None)  # equal input gives equal pages
        if all(key in given and str(given[key].value).isdigit() for key in ("width", "height")):
            shape = given["width"].number() / max(given["height"].number(), 1)
            nearest = min(_RATIOS, key=lambda name: abs(_RATIOS[name] - shape))
            found["ratio"] = given.get("ratio") or replace(given["width"], value=nearest)
        return found

    def unsupported(self, header: Setting) -> Iterator[tuple[Setting, str]]:
        given = header.entries()
        for theme in _listed(given.get("theme")):
            if re.search(r"\.s?css$", str(theme.value)):
                yield theme, f"the SCSS theme {theme.value} is not applied; a plain style sheet under css is"
        for key in filter(given.__contains__, _UNSUPPORTED):
            names = ", ".join(item.value for item in _listed(given[key]) if isinstance(item.value, str))
            yield given[key], f"{key} is not supported, and is left out" + (f": {names}" if names else "")

    def tokens(self, body: Source, classes: Classes, log: Log) -> list[Token]:
        from slidegen.lecture.dialects.quarto_scanner import QuartoScanner

        return list(QuartoScanner(body, classes, log, self.slide_level).tokens())

    def _contents(self, slides: list[Slide]) -> list[Slide]:
        """Of the sections that everyone sees."""
        public = [
            slide for slide in slides if _heading(slide) and not (slide.private or slide.flag("exclude"))
        ]
        listed = [slide for slide in public if "section-slide" in slide.classes] or public
        if self.contents is None or not listed:
            return []
        items = (node for slide in listed for node in ("- [", *_heading(slide), f"](#{slide.name})\n"))
        title = self.contents or Html(f"<span>{escape(say('Contents'))}</span>", "span", slides[0].place)
        content: tuple[Node, ...] = ("## ", title, "\n\n", *items)
        return [Slide(slides[0].place, ("nonincremental",), content=content, page=slides[0].page)]

    def trimmed(self, slides: list[Slide], values: Held) -> list[Slide]:
        """Set-up before the first heading makes no slide. Each slide gets its name in Quarto."""
        if slides and not slides[0].properties and _is_set_up(slides[0], values):
            slides = slides[1:]
        named = list(_named(slides))
        return [self._dressed(slide) for slide in (*self._contents(named), *named)]

    def _dressed(self, slide: Slide) -> Slide:
        is_coloured = "background-color" in slide.properties  # and so light or dark by itself
        shared = [name for name in self.slide_classes if not (name == "inverse" and is_coloured)]
        own = ["middle" if name == "center" else name for name in slide.classes]
        return replace(slide, classes=tuple(dict.fromkeys([*shared, *own])))

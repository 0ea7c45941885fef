"""The passes that turn a lecture into slides, in order."""

import re
from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from slidegen.bayes.scenario import Scenario
from slidegen.deck.chunks.knit import Knitter
from slidegen.deck.chunks.r_session import RSession
from slidegen.deck.html import tex
from slidegen.deck.html.filler import FigureUse, Leaves, error_html
from slidegen.deck.html.links import Assets, is_external
from slidegen.deck.html.pages import Pages
from slidegen.deck.html.slide import RenderedSlide, SlideRenderer
from slidegen.deck.html.writer import Markup
from slidegen.deck.jinja import environment as template
from slidegen.deck.title import metadata, title_slide
from slidegen.deck.values import Values
from slidegen.figures.curves.names import describe
from slidegen.lecture import edition
from slidegen.lecture.header import SIZES, Header
from slidegen.lecture.nodes import Mark, Math, Reference, Token
from slidegen.lecture.privacy import Classes
from slidegen.lecture.scanner import scan
from slidegen.lecture.slides import Slide, read_slides
from slidegen.lecture.source import Source
from slidegen.library import table
from slidegen.scenarios.reading import read_scenarios
from slidegen.support import limits
from slidegen.support.diagnostics import Diagnostic, Log, Place, Problem
from slidegen.support.files import Reader

_TAKEN_NAMES = ("params", "scenarios", "content", "inf", "true", "false", "none", "loop", "self")


@dataclass(frozen=True)
class Edition:
    """What a deck holds, beyond what every student sees."""

    private: bool = False  # notes and solutions
    errors_in_place: bool = False
    run_code: bool = False


@dataclass(frozen=True)
class Deck:
    header: Header
    slides: list[RenderedSlide]
    assets: Assets
    footer: str = ""
    sheets: Sequence[str] = ()
    figures: Sequence[FigureUse] = ()
    has_widgets: bool = False
    volatile: bool = False
    left_out: Counter[str] = field(default_factory=Counter)
    facts: dict[str, str] = field(default_factory=dict)  # so that a build can say what moved


def _style_sheets(header: Header, assets: Assets, log: Log) -> list[str]:
    sheets = []
    for setting in header.css:
        with log.catching(setting.place):
            link = setting.text()
            is_theme_name = link == "default" or (header.dialect == "xaringan" and "." not in link)
            if is_external(link):
                sheets.append(link)
                assets.links[link] = setting.place
            elif not is_theme_name:
                sheets.append(assets.address(assets.publish(link, setting.place)))
    return sheets


def _define_macros(tokens: Sequence[Token], header: Header, leaves: Leaves, log: Log) -> None:
    """A definition holds from where it is written, even in a slide that this edition leaves out."""
    for name, setting in header.macros.items():
        with log.catching(setting.place):
            # MathJax's way to give a macro with arguments is [body, count].
            leaves.macros["\\" + name.lstrip("\\")] = (setting.items() or [setting])[0].text()
    formulas = [token for token in tokens if isinstance(token, Math)]
    escaped = header.dialect == "remark" and any(tex.has_markdown_escapes(node.tex) for node in formulas)
    macros = leaves.macros
    for node in formulas:
        rest, defined = tex.take_definitions(tex.without_markdown_escapes(node.tex) if escaped else node.tex)
        for name, body in defined.items():
            with log.catching(node.place):
                if len(macros) >= limits.MACROS:
                    raise Problem(f"more than {limits.MACROS} macros")
                macros = macros | {name: leaves.values.in_tex(body)}
        leaves.formulas[node] = rest, macros


def _without_empty_ends(slides: list[Slide], header: Header) -> list[Slide]:
    """A loop that writes a `---` each round leaves one too many. In xaringan, a blank slide is meant."""
    if header.dialect != "xaringan":
        for end in (-1, 0):
            slide = slides[end] if slides else None
            if (
                slide
                and edition.is_blank(slide.content + slide.notes)
                and not (slide.properties or slide.classes)
            ):
                del slides[end]
    return slides


def _with_errors(slides: list[RenderedSlide], leaves: Leaves, log: Log) -> list[RenderedSlide]:
    """Errors that belong to no one spot go at the foot of the slide that holds their line."""
    starts = sorted((slide.place, index) for index, slide in enumerate(slides))
    for diagnostic in log:
        if diagnostic.severity == "error" and diagnostic not in leaves.drawn:
            before = bisect_right(starts, (diagnostic.place, len(slides))) - 1
            index = (
                starts[before][1] if before >= 0 and starts[before][0].file == diagnostic.place.file else 0
            )
            slides[index] = replace(slides[index], html=slides[index].html + leaves.error(diagnostic))
    return slides


def _facts(scenarios: dict[str, Scenario | Diagnostic], digits: int) -> dict[str, str]:
    return {
        f"{name}.{part.about.role}": str(part)
        if part.parameters
        else describe(part, digits).removeprefix(f"{part.about.role} with ")
        for name, scenario in scenarios.items()
        if isinstance(scenario, Scenario)
        for part in (scenario.prior, scenario.posterior)
    }


def error_deck(lecture: str, reader: Reader, log: Log) -> Deck:
    """What `--draft` shows when a fault leaves no slides to draw it on."""
    slide = RenderedSlide(
        Place(lecture, 1), "".join(error_html(found) for found in log if found.severity == "error")
    )
    return Deck(Header(), [slide], Assets(lecture, reader, log))


def _through_jinja(
    header: Header,
    body: Source,
    names: dict[str, Any],
    values: Values,
    reader: Reader,
    log: Log,
) -> Source:
    lecture = body.places[0].file
    has_own_scenarios = "scenarios" in header.places and header.places["scenarios"].file == lecture
    if lecture.lower().endswith(".rmd") and not has_own_scenarios:
        return body
    for name in header.scenarios.keys() & set(_TAKEN_NAMES):
        log.error(header.scenarios[name].place, f"'{name}' already means something; rename the scenario")
    scenarios = {"scenarios": {name: names[name] for name in header.scenarios}}
    return template.render(body, names | scenarios, table.for_jinja(header.digits), values, reader, log)


def _styled_classes(body: Source, assets: Assets, pages: Pages) -> set[str]:
    inline = re.findall(r"(?s)<style.*?(?:</style>|\Z)", body.text)
    css = "".join([assets.css_text, *map(pages.theme.text, ("theme.css", "custom.css")), *inline])
    return set(re.findall(r"\.([A-Za-z_][\w-]*)", css))


def compile_deck(
    header: Header, body: Source, options: Edition, reader: Reader, pages: Pages, log: Log
) -> Deck:
    start = body.places[0]
    values, assets = Values(header.digits), Assets(start.file, reader, log)
    leaves = Leaves(values, SIZES[header.ratio][0], partial(pages.render, "explore.html", assets.files), log)

    # Scenarios, then Jinja.
    scenarios = read_scenarios(header.scenarios, reader, start.file, log)
    names = {**scenarios, "params": header.params}
    body = _through_jinja(header, body, names, values, reader, log)

    # Chunks. The title slide joins here, because a xaringan header may hold inline R.
    title = title_slide(header, values)
    session = RSession(table.for_chunks(header.digits), names | {"metadata": metadata(header)})
    knitter = Knitter(start.file, session, values, reader, log)
    body = knitter.knit(Source.join([*title, body]), pages.theme.figure_style, run_code=options.run_code)

    # Tokens.
    sheets = _style_sheets(header, assets, log)
    classes = Classes(_styled_classes(body, assets, pages), header.excluded_classes)
    tokens = scan(body, classes, log)
    _define_macros(tokens, header, leaves, log)

    # Slides, and this edition's share of them.
    slides = read_slides(tokens, values.plain, classes, log)
    slides = slides[: bool(title)] + _without_empty_ends(slides[bool(title) :], header)
    slides = edition.apply_layouts(slides, log)
    hidden = edition.withheld(private=options.private, solutions=header.solutions)
    slides, left_out = edition.for_audience(slides, hidden)
    left_out["comment"] += sum(isinstance(token, Mark) and token.kind == "comment" for token in tokens)

    # HTML.
    references = {token.label: token.line for token in tokens if isinstance(token, Reference)}
    markup = Markup(values, references, log)
    renderer = SlideRenderer(body, markup, leaves, assets, log, lambda names: classes.kinds(names) & hidden)
    rendered = [renderer.render(slide) for slide in slides] or [RenderedSlide(start, "")]
    footer = leaves.text_with_math(header.footer, header.places.get("footer", start))
    return Deck(
        header,
        _with_errors(rendered, leaves, log) if options.errors_in_place else rendered,
        assets,
        footer,
        sheets,
        figures=leaves.figures,
        has_widgets=leaves.widgets > 0,
        volatile=knitter.volatile,
        left_out=left_out + renderer.left_out,
        facts=_facts(scenarios, header.digits),
    )

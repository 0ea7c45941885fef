"""The passes that turn a lecture into slides, in order."""

from collections import Counter
from functools import partial

from slidegen.bayes.notation import written_with
from slidegen.deck.chunks.own_slides import with_result_slides
from slidegen.deck.chunks.passes import knitted
from slidegen.deck.deck import Deck, Edition
from slidegen.deck.errors import with_errors
from slidegen.deck.expand import expanded
from slidegen.deck.facts import facts_of
from slidegen.deck.html.filler import Filler
from slidegen.deck.html.links import Assets
from slidegen.deck.html.macros import Macros
from slidegen.deck.html.pages import Pages
from slidegen.deck.html.slide import RenderedSlide, SlideRenderer
from slidegen.deck.html.writer import HtmlWriter
from slidegen.deck.scholarly.passes import edition_of
from slidegen.deck.styles import logo, style_sheets, styled_classes
from slidegen.deck.title import title_slide
from slidegen.deck.values import Values
from slidegen.lecture.edition import withheld
from slidegen.lecture.header import Header
from slidegen.lecture.privacy import Classes
from slidegen.lecture.source import Source
from slidegen.scenarios.reading import read_scenarios
from slidegen.support.diagnostics import Log
from slidegen.support.files import Reader


def compile_deck(
    header: Header, body: Source, edition: Edition, reader: Reader, pages: Pages, log: Log
) -> Deck:
    with written_with(header.notation):
        return _passes(header, body, edition, reader, pages, log)


def _passes(header: Header, body: Source, edition: Edition, reader: Reader, pages: Pages, log: Log) -> Deck:
    start = body.places[0]
    values, assets = Values(header.digits), Assets(start.file, reader, log)

    # Scenarios, then Jinja.
    scenarios = read_scenarios(header.scenarios, reader, start.file, log, header.params)
    names = {**scenarios, "params": header.params}
    body = expanded(body, header, names, values, reader, log)

    # Chunks. The title slide joins here, because a xaringan header may hold inline R.
    title = title_slide(header, values)
    body, volatile = knitted(
        Source.join([*title, body]),
        header,
        names,
        values,
        reader,
        log,
        lecture=start.file,
        style=pages.theme.figure_style,
        run_code=edition.run_code,
    )

    # The slide tree, and this edition's share of it.
    css = style_sheets(header, assets, log)
    classes = Classes(styled_classes(body, assets, pages), header.excluded_classes)
    tree = header.dialect.read(body, classes, values, log, has_title=bool(title))
    tree = tree._replace(slides=list(with_result_slides(tree.slides)))
    leaves_space = False
    if header.is_sheet:
        from slidegen.deck.sheet import sections

        tree = tree._replace(slides=sections.flowing(tree.slides, log))
        leaves_space = not sections.shows_answers(tree.slides, header, edition)
    tree, left_out = edition_of(tree, header, body, values, reader, log, private=edition.private)

    # HTML.
    macros = Macros(header.macros, tree.formulas, values, log)
    widget = partial(pages.render, "explore.html", assets.files)
    filler = Filler(values, macros, header.text_width, widget, log, leaves_space=leaves_space)
    writer = HtmlWriter(values, tree.references, log, lazy_formulas=header.dialect.has_lazy_formulas)
    hidden = withheld(private=edition.private, solutions=header.solutions)
    marks_lines = header.is_sheet and edition.errors_in_place
    renderer = SlideRenderer(body, writer, filler, assets, log, classes, hidden, marks_lines=marks_lines)
    rendered = [renderer.render(slide) for slide in tree.slides] or [RenderedSlide(start, "")]
    footer = logo(header, assets, log) + filler.text_with_math(
        header.footer, header.places.get("footer", start)
    )

    return Deck(
        header,
        with_errors(rendered, filler, log) if edition.errors_in_place else rendered,
        assets,
        footer=footer,
        style_sheets=css,
        figures=filler.figures,
        has_widgets=filler.widgets > 0,
        is_private=edition.private,
        volatile=volatile,
        left_out=left_out + renderer.left_out + Counter(comment=tree.comments),
        facts=facts_of(scenarios, header.digits),
    )

"""A compiled deck and its drawn figures, made into the files of the site."""

import json
import re
from collections.abc import Sequence
from functools import partial
from string import ascii_lowercase
from typing import Any

from markupsafe import Markup

from slidegen.deck.deck import Deck
from slidegen.deck.html.divs import DIV
from slidegen.deck.html.filler import error_html
from slidegen.deck.html.pages import Pages, size_rules
from slidegen.deck.html.steps import numbered
from slidegen.deck.html.vary import round_rules
from slidegen.deck.title import plain_text
from slidegen.figures import svg
from slidegen.lecture.header import SIZES
from slidegen.support.diagnostics import Diagnostic
from slidegen.support.files import page_folder
from slidegen.support.sentinels import FIGURE


def _thumbnail(deck: Deck, drawings: Sequence[str | Diagnostic]) -> str:
    """The first wide figure with several curves says most about a lecture."""
    drawn = [
        ((use.spec.compares, use.spec.size[0]), text)
        for use, text in zip(deck.figures, drawings, strict=True)
        if isinstance(text, str)
    ]
    if not drawn:
        return ""
    _, best = max(drawn, key=lambda pair: pair[0])
    return "assets/" + deck.assets.add("thumbnail.svg", svg.as_thumbnail(best).encode())


def _card(deck: Deck, drawings: Sequence[str | Diagnostic], *, has_pdf: bool) -> dict[str, Any]:
    header, folder = deck.header, page_folder(deck.assets.lecture)
    name = folder.rpartition("/")[2]
    return {
        "folder": folder,
        "title": plain_text(header.title, header) or name,
        "subtitle": plain_text(header.subtitle, header),
        "date": plain_text(header.date, header),
        "kind": header.kind,
        "paper": header.paper,
        "solutions": header.solutions,
        "thumbnail": _thumbnail(deck, drawings),
        "pdf": f"{folder}/{name}.pdf" if has_pdf else "",
    }


def _needed_styles(deck: Deck, *, has_vary: bool) -> list[str]:
    """The theme's style sheets that not every lecture loads."""
    parts = (deck.footer, *(slide.html for slide in deck.slides))
    is_used = {"pandoc.css": any(DIV in html or ' numbered"' in html for html in parts), "vary.css": has_vary}
    return list(dict.fromkeys([*deck.header.dialect.style_sheets, *filter(is_used.get, is_used)]))


def finish(
    deck: Deck, drawings: Sequence[str | Diagnostic], pages: Pages, *, has_pdf: bool
) -> tuple[dict[str, bytes], dict[str, Any]]:
    """Every file of the lecture, by its path in the site; and its card for the index."""
    header, assets = deck.header, deck.assets
    folder = page_folder(assets.lecture)

    def with_figures(html: str) -> Markup:
        def drawing(match: re.Match[str]) -> str:
            index = int(match[1])
            use, text = deck.figures[index], drawings[index]
            return (
                svg.placed(numbered(text, use.first_click), use.alt, index)
                if isinstance(text, str)
                else error_html(text)
            )

        return Markup(FIGURE.pattern.sub(drawing, html))

    first_named = {slide.name: slide for slide in reversed(deck.slides)}
    slides = [
        {
            "html": with_figures(slide.html),
            "notes": with_figures(slide.notes),
            "classes": " ".join(slide.classes),
            "style": slide.style,
            "name": slide.name if first_named[slide.name] is slide else "",
            "number": slide.number,
            "page": slide.page,
        }
        for slide in deck.slides
    ]
    classes = [
        name
        for slide in deck.slides
        for name in (*slide.classes, *re.findall(r"\b(?:font|width-|kol-)[\d-]+", slide.html))
    ]
    card = _card(deck, drawings, has_pdf=has_pdf)
    # What a vary needs gets in by ways that any course's own templates have.
    vary_rules = round_rules("".join(slide.html for slide in deck.slides))
    theme_file = partial(pages.asset, assets.files, assets.root)
    script = f'<script src="{theme_file("vary.js")}"></script>\n' if vary_rules else ""
    style_sheets = [*map(theme_file, _needed_styles(deck, has_vary=bool(vary_rules))), *deck.style_sheets]
    context = {
        "title": card["title"],
        "header": header,
        "slides": slides,
        "last_number": deck.slides[-1].number.rstrip(ascii_lowercase),
        "folder": folder,
        "footer": Markup(deck.footer),
        "size": SIZES[header.ratio],
        "sheets": style_sheets,
        "body_classes": " ".join(header.dialect.body_classes([str(item.value) for item in header.css])),
        "size_rules": Markup(size_rules(classes) + vary_rules),
        "has_notes": any(slide.notes for slide in deck.slides),  # for a course's own templates
        "figure_style": json.dumps(pages.theme.figure_style, separators=(",", ":"))
        if deck.has_widgets
        else "",
    }
    templates = {"read.html": "read.html", "index.html": "deck.html"}
    if header.is_sheet:
        from slidegen.deck.sheet import page as sheet

        context |= sheet.context(deck, slides, card["title"])
        templates = {"index.html": "sheet.html"}
        assets.files[f"{folder}/read.html"] = sheet.FORWARD
    for page, template in templates.items():
        html = pages.render(template, assets.files, assets.root, **context)
        end = html.rfind("</body>") if "</body>" in html else len(html)
        assets.files[f"{folder}/{page}"] = (html[:end] + script + html[end:]).encode()
    return assets.files, card

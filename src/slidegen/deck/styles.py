"""A lecture's own style sheets and logo."""

import re
from html import escape

from slidegen.deck.html.divs import DIV
from slidegen.deck.html.links import Assets, is_external
from slidegen.deck.html.pages import Pages
from slidegen.lecture.header import Header
from slidegen.lecture.source import Source
from slidegen.support.diagnostics import Log


def style_sheets(header: Header, assets: Assets, log: Log) -> list[str]:
    sheets = []
    for setting in header.css:
        with log.catching(setting.place):
            link = setting.text()
            if is_external(link):
                sheets.append(link)
                assets.links[link] = setting.place
            elif not header.dialect.is_theme(link):
                sheets.append(assets.address(assets.publish(link, setting.place)))
    return sheets


def logo(header: Header, assets: Assets, log: Log) -> str:
    """It stands before the footer's text."""
    if header.logo:
        with log.catching(place := header.places["logo"]):
            link = (
                header.logo
                if is_external(header.logo)
                else assets.address(assets.publish(header.logo, place))
            )
            return f'<img class="slide-logo" src="{escape(link)}" alt="" {DIV}>'
    return ""


def styled_classes(body: Source, assets: Assets, pages: Pages) -> set[str]:
    inline = re.findall(r"(?s)<style.*?(?:</style>|\Z)", body.text)
    css = "".join([assets.css_text, *map(pages.theme.text, ("theme.css", "custom.css")), *inline])
    return set(re.findall(r"\.([A-Za-z_][\w-]*)", css))

"""A lecture's own style sheets."""

import re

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


def styled_classes(body: Source, assets: Assets, pages: Pages) -> set[str]:
    inline = re.findall(r"(?s)<style.*?(?:</style>|\Z)", body.text)
    css = "".join([assets.css_text, *map(pages.theme.text, ("theme.css", "custom.css")), *inline])
    return set(re.findall(r"\.([A-Za-z_][\w-]*)", css))

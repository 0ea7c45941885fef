"""matplotlib's SVG, made small and fit to stand inside a page."""

import re
from html import escape

_FONT = re.compile(r"font-family: [^;\"]*;? ?")


def _timed(group: re.Match[str]) -> str:
    """One that leaves is hidden. Only a deck's styles show it, until the empty step in front of it comes."""
    step, until = int(group[1]), int(group[2])
    opening = f'<g data-step="{step}"' if step else "<g"
    return f'<g class="leaving" data-step="{until}"></g>{opening} display="none"' if until else opening


def _tighten(tag: re.Match[str]) -> str:
    text = re.sub(r"\s+", " ", tag[0])
    text = re.sub(r'^<g id="step-(\d+)-(\d+)-\d+"', _timed, text)
    text = re.sub(r'^<g id="[^"]*"', "<g", text)
    text = re.sub(r' transform="rotate\(-?0 [^"]*"', "", _FONT.sub("", text))
    # A tenth of a pixel is finer than any projector.
    return re.sub(
        r' (?:d|x|y|transform|width|height)="[^"]*"',
        lambda attribute: re.sub(
            r"\d+\.\d{2,}", lambda number: f"{float(number[0]):.1f}", attribute[0]
        ).replace(" L ", "L"),
        text,
    )


def for_inlining(svg: str) -> str:
    svg = svg[svg.index("<svg") :]
    # The style sheet that matplotlib adds would apply to the whole page.
    svg = re.sub(r"(?s)<metadata>.*?</metadata>|<style.*?</style>|<!--.*?-->", "", svg)
    svg = re.sub(r">\s*\n\s*<", "><", re.sub(r"<[^>]+>", _tighten, svg)).strip()
    while (shorter := re.sub(r"<g/>|<g></g>|<defs></defs>", "", svg)) != svg:
        svg = shorter
    return re.sub(r'^<svg[^>]*( viewBox="[^"]*")[^>]*>', r'<svg\1 stroke-linejoin="round">', svg)


def placed(svg: str, alt: str, serial: int) -> str:
    """With a description, and with ids that no other figure on the page has."""
    svg = re.sub(r'( id="|url\(#|href="#)(?=[mp][0-9a-f]{10})', rf"\1f{serial}", svg)
    return svg.replace("<svg", f'<svg role="img" aria-label="{escape(alt)}"', 1)


def as_thumbnail(svg: str) -> str:
    namespaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return svg.replace("<svg", f'<svg {namespaces} font-family="sans-serif"', 1)

"""One slide, from nodes to finished HTML."""

import re
import warnings
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from bs4 import BeautifulSoup, Tag
from bs4.element import PreformattedString

from slidegen.deck.html import columns, divs, steps
from slidegen.deck.html.filler import Filler
from slidegen.deck.html.foot import following_marks
from slidegen.deck.html.lines import mark_lines
from slidegen.deck.html.links import Assets, is_external
from slidegen.deck.html.media import as_player
from slidegen.deck.html.vary import VaryRenderer
from slidegen.deck.html.writer import HtmlWriter
from slidegen.deck.values import PLACEHOLDER, Picture, is_block
from slidegen.lecture.nodes import Code, Math, Node
from slidegen.lecture.privacy import Classes
from slidegen.lecture.slides import Slide
from slidegen.lecture.source import Source
from slidegen.support import limits
from slidegen.support.diagnostics import Log, Place, Problem
from slidegen.support.sentinels import FINISHED, STEP

_FILE_ATTRIBUTES = ("src", "poster", "data-src")
_READ_ATTRIBUTES = ("alt", "title", "aria-label", "data-caption")
_NEAR = 20_000  # characters after a slide's start in which to look for a link's line


class RenderedSlide(NamedTuple):
    place: Place
    html: str
    notes: str = ""
    classes: tuple[str, ...] = ()
    style: str = ""
    name: str = ""
    number: str = "1"
    page: int = 0


def _as_tabs(soup: BeautifulSoup, panelset: Tag) -> None:
    """Each panel after the first is a step, so that a clicker goes through them."""
    panels = panelset.find_all(class_="panel", recursive=False)
    labels = [panel.find(class_="panel-name") for panel in panels]
    names = [
        label.extract().get_text().strip() if label else str(index + 1) for index, label in enumerate(labels)
    ]
    for index, panel in enumerate(panels):
        strip = soup.new_tag("div", attrs={"class": "panel-tabs"})
        for other, name in enumerate(names):
            current = {"aria-current": "true"} if other == index else {}
            strip.append(soup.new_tag("button", attrs={"type": "button", **current}, string=name))
        panel.insert(0, strip)
        if index:
            panel.insert_before(soup.new_tag(steps.MARK))


def _inert(text: str, element: str) -> str:
    """A value inside <script> or <style> can be a number or a word there, and nothing more."""
    pattern = "\\u{:04x}" if element == "script" else "\\{:06x}"
    return re.sub(r"[^\w .,#%+-]", lambda match: pattern.format(ord(match[0])), text)


class SlideRenderer:
    def __init__(
        self,
        source: Source,
        writer: HtmlWriter,
        filler: Filler,
        assets: Assets,
        log: Log,
        classes: Classes,
        withheld: frozenset[str],
        *,
        marks_lines: bool,
    ) -> None:
        """`withheld` are the kinds of private part that this edition leaves out."""
        self.source, self.writer, self.filler, self.assets, self.log = source, writer, filler, assets, log
        self.values = filler.values
        self.classes, self.withheld = classes, withheld
        self.varys = VaryRenderer(filler)
        self.left_out: Counter[str] = Counter()
        self.marks_lines = marks_lines  # on what may prove too wide, so that `check` can say where it is
        self._offsets: dict[Place, int] = {}
        offset = 0
        for line, place in zip(source.text.split("\n"), source.places, strict=True):
            self._offsets.setdefault(place, offset)
            offset += len(line) + 1

    def _place_of(self, element: Tag, slide: Place) -> Place:
        if (origin := str(element.get("data-at", ""))).isdecimal() and int(origin) < len(self.writer.places):
            return self.writer.places[int(origin)]
        start = self._offsets.get(slide, 0)
        link = str(element.get("href") or element.get("src") or "")
        found = self.source.text.find(link, start, start + _NEAR) if link else -1
        return self.source.place(found) if found >= 0 else slide

    def _plain(self, text: str, *, is_read: bool = False) -> str:
        def spelt(match: re.Match[str]) -> str:
            value, _ = self.values[match]
            spell = self.values.for_reader if is_read else self.values.plain
            return spell(
                value.tex if isinstance(value, Math) else value.text if isinstance(value, Code) else match[0]
            )

        return PLACEHOLDER.sub(spelt, text).replace(STEP, "")

    def _address(self, element: Tag, name: str, written: str, place: Place) -> str:
        held = PLACEHOLDER.fullmatch(written)
        if held and isinstance(picture := self.values[held][0], Picture):
            return self.assets.address(self.assets.add(f"figure{picture.suffix}", picture.data))
        if errors := self.values.errors_in(written):
            raise Problem(errors[0].message, errors[0].place)
        link = self._plain(written).strip()
        if PLACEHOLDER.search(written) and re.match(
            r"(?i)(javascript|vbscript|data):", re.sub(r"[\x00-\x20]", "", link)
        ):
            raise Problem("a value cannot be a script's address")
        if name == "href" and element.name == "a":
            link = self.assets.link(link, place)
        elif not is_external(link):
            publish = self.assets.picture if element.name == "img" else self.assets.publish
            link = self.assets.address(publish(link, place))
        self.assets.links.setdefault(link[:300], place)
        return link

    def _resolve(self, element: Tag, slide: Place) -> None:
        """Fill in the values in an element's attributes, and publish the files that they name."""
        place = self._place_of(element, slide)
        element.attrs.pop("data-at", None)
        try:
            for name, value in list(element.attrs.items()):
                written = " ".join(value) if isinstance(value, list) else value
                if name in (*_FILE_ATTRIBUTES, "href", "xlink:href") or (name, element.name) == (
                    "data",
                    "object",
                ):
                    element[name] = self._address(element, name, written, place)
                elif name == "srcset" and "data:" not in written:
                    options = (option.strip().partition(" ") for option in written.split(","))
                    element[name] = ", ".join(
                        f"{self._address(element, name, link, place)} {size}" for link, _, size in options
                    )
                elif name == "style":
                    element[name] = self.assets.in_css(self._plain(written), place)
                elif PLACEHOLDER.search(written):
                    is_code = name.startswith("on") or name == "srcdoc"
                    code = PLACEHOLDER.sub(lambda match: _inert(self._plain(match[0]), "script"), written)
                    element[name] = (
                        code if is_code else self._plain(written, is_read=name in _READ_ATTRIBUTES)
                    )
            if element.name in ("script", "style") and element.string:
                text = PLACEHOLDER.sub(
                    lambda match: _inert(self._plain(match[0]), element.name), element.string
                )
                if element.name == "style":
                    text = self.assets.in_css(text, place)
                    self.assets.css_text += text
                element.string = text
        except Problem as problem:
            element.insert_before(self.values.hold(self.log.add(problem.at(place)), place))
            element.unwrap()
            return
        if element.name == "img":
            as_player(element, str(element.get("src")))
        # Media wait for their slide. In the reading view they wait for the reader.
        if element.name in ("video", "audio") and element.attrs.pop("autoplay", None) is not None:
            element["data-autoplay"] = ""
        if element.name == "iframe":
            element.attrs.setdefault("loading", "lazy")
        if element.name == "img" and not element.has_attr("alt"):
            self.log.warning(place, "this image has no alt text; describe it in ![...](), alt= or fig.alt=")
            element["alt"] = ""

    def _tidy(self, soup: BeautifulSoup) -> None:
        depths = {id(soup): 0}
        for node in list(soup.descendants):
            depths[id(node)] = depths[id(node.parent)] + 1
            if depths[id(node)] > 3 * limits.NESTING:
                raise Problem(f"HTML is nested more than {3 * limits.NESTING} deep; is a tag left open?")
        for comment in [node for node in soup.descendants if isinstance(node, PreformattedString)]:
            comment.extract()
        for element in soup.find_all(True):
            if element.decomposed:
                continue
            classes = [self._plain(name) for name in element.get_attribute_list("class")]
            if kinds := self.classes.kinds(classes) & self.withheld:  # in a drawing, which is not scanned
                self.left_out[max(kinds)] += 1
                element.decompose()
            elif "panelset" in classes:
                _as_tabs(soup, element)
            elif element.name == "li":  # every item was laid out loose; its first paragraph need not be one
                first = next((child for child in element.children if str(child).strip()), None)
                if isinstance(first, Tag) and first.name == "p" and not first.attrs:
                    first.unwrap()

    def _html(self, nodes: Sequence[Node], place: Place, classes: tuple[str, ...] = ()) -> str:
        html = self.writer.html(nodes, place).replace(STEP, f"<{steps.MARK}></{steps.MARK}>")
        if not html:
            return ""
        with warnings.catch_warnings(action="ignore"):
            soup = BeautifulSoup(html, "html.parser")
        if divs.DIV in html:
            divs.lay_out(soup)
        self._tidy(soup)
        if "pull-right" in html:
            columns.pair_columns(soup)
        if "incremental" in classes or "incremental" in html:
            divs.step_lists(soup, classes)
        for element in soup.find_all(True):
            if element.attrs or element.name == "img":
                self._resolve(element, place)
        if self.marks_lines:
            mark_lines(soup, self.source, self._offsets.get(place, 0), self.values)
        self.varys.lay_out(soup, self.writer.places)
        finished: list[str] = []

        def fill_block(element: Tag, clicks: int | None) -> int:
            can_hold = element.name in ("div", "p") or element.has_attr("data-round")
            held = PLACEHOLDER.fullmatch(element.string or "") if can_hold else None
            if not held or not is_block(self.values[held][0]) or element.find(True):
                return 0
            spot = str(element.attrs.pop("data-spot", ""))
            html, inside = self.filler.render(
                *self.values[held], clicks, columns.share_of_width(element), spot
            )
            finished.append(html)
            element.string = FINISHED.of(len(finished) - 1)
            # It was a formula that only defines macros, or a space that this edition does not leave.
            if not html and not element.has_attr("data-round"):
                element.extract()
            return inside

        with following_marks(soup):
            steps.Stepper(soup, fill_block).run()
        return FINISHED.pattern.sub(lambda match: finished[int(match[1])], self.filler.fill(soup.decode()))

    def _background(self, slide: Slide) -> str:
        rules = []
        for key, given in slide.properties.items():
            if key.startswith("background-"):
                value = given.value.rstrip("; ")
                if key == "background-image" and "(" not in value and value != "none":
                    value = f"url({value})"
                if ";" in re.sub(r"\(.*\)", "", value):
                    self.log.error(given.place, f"{key} takes one value, without a semicolon")
                else:
                    rules.append(f"{key}:{self.assets.in_css(value, given.place)}")
        return ";".join(rules)

    def render(self, slide: Slide) -> RenderedSlide:
        try:
            html, notes = (
                self._html(slide.content, slide.place, slide.classes),
                self._html(slide.notes, slide.place),
            )
        except Problem as problem:
            html = notes = ""
            self.log.add(problem.at(slide.place))
        style = self._background(slide)
        return RenderedSlide(
            slide.place, html, notes, slide.classes, style, slide.name, slide.number, slide.page
        )

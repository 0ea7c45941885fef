"""A vary's HTML: its rounds in one spot, under a slider. docs/vary.md says how it behaves."""

import re
from collections.abc import Iterator, Sequence
from html import escape
from itertools import count

from bs4 import BeautifulSoup, Tag
from bs4.element import PageElement

from slidegen.deck.html import steps
from slidegen.deck.html.filler import Filler
from slidegen.deck.html.rounds import Stacker, leading_headings, stack_of
from slidegen.deck.html.writer import ROUND_TAG, VARY_TAG
from slidegen.deck.values import PLACEHOLDER
from slidegen.figures.figure import Figure
from slidegen.figures.labels import INLINE_MATH, without_tex
from slidegen.lecture.nodes import Math
from slidegen.library.results import Table
from slidegen.support.diagnostics import Place, Problem
from slidegen.support.language import say

# The thumb is drawn by a layer for each round, so it is right in a printed page or a thumbnail too.
# The range over it is unseen. The radios are the control with scripts off.
_SLIDER = """<span class="vary-track" style="--last:{last}">\
<input type="range" max="{last}" value="0" aria-label="{round}"><span class="vary-radios">{radios}</span>\
</span><button type="button" class="vary-play" aria-label="{play}" aria-pressed="false"></button>"""


def round_rules(html: str) -> str:
    """CSS that shows the checked radio's round while scripts are off, or nothing if there is no vary."""
    rounds = max(map(int, re.findall(r'<div [^<>]*data-vary-rounds="(\d\d?)"', html)), default=0)
    selectors = ",".join(
        f'.vary:has(.vary-radios>[value="{number}"]:checked) [data-round="{number}"]'
        for number in range(rounds)
    )
    return f"@media screen and (scripting:none){{{selectors}{{visibility:inherit}}}}" if rounds else ""


def _parsed(html: str) -> list[PageElement]:
    return list(BeautifulSoup(html, "html.parser").contents)


def _set_footnotes_apart(soup: BeautifulSoup, element: Tag) -> None:
    """Stacked with its paragraph, each round's would be a footnote of its own, and lift the one before."""
    for note in reversed(element.find_all("span", class_="footnote")):
        if note.parent and note.parent.name == "p" and len(note.parent.contents) > 1:
            note.parent.insert_after(paragraph := soup.new_tag("p"))
            paragraph.append(note)


class VaryRenderer:
    def __init__(self, filler: Filler) -> None:
        self.filler, self.values = filler, filler.values
        self._stacks = count()

    def _blocks(self, element: PageElement, kind: type) -> Iterator[Tag]:
        """The elements that each hold a value of this kind, and nothing else."""
        for inner in (element, *element.find_all(True)) if isinstance(element, Tag) else ():
            held = PLACEHOLDER.fullmatch(str(inner.contents[0])) if len(inner.contents) == 1 else None
            if held and isinstance(self.values[held][0], kind):
                yield inner

    def _open_tables(self, element: Tag) -> None:
        """So that they are stacked cell by cell, and their columns stay put."""
        for holder in list(self._blocks(element, Table)):
            held = PLACEHOLDER.fullmatch(holder.get_text())
            assert held
            holder.clear()
            holder.extend(_parsed(self.filler.table(*self.values[held])))

    def _label(self, caption: str, place: Place) -> list[str]:
        return [
            self.values.hold(Math(part, False, place), place) if index % 2 else part
            for index, part in enumerate(INLINE_MATH.split(caption))
        ]

    def _bar(self, soup: BeautifulSoup, captions: Sequence[str], place: Place) -> Tag:
        bar = soup.new_tag(
            "form", attrs={"class": "vary-bar", "autocomplete": "off", "data-prevent-swipe": ""}
        )
        bar.append(stack_of(soup, [self._label(caption, place) for caption in captions]))
        if len(captions) > 1:
            radios = "".join(
                f'<input type="radio" name="round" value="{number}"{"" if number else " checked"} '
                f'aria-label="{escape(without_tex(caption))}">'
                for number, caption in enumerate(captions)
            )
            words = {"round": escape(say("Round")), "play": escape(say("Play"))}
            track, play = _parsed(_SLIDER.format(last=len(captions) - 1, radios=radios, **words))
            thumbs = stack_of(soup, [()] * len(captions))
            for number, thumb in enumerate(thumbs.find_all(True)):
                thumb["style"] = f"--at:{number}"
            assert isinstance(track, Tag)
            track.insert(0, thumbs)
            bar.extend([track, play])
        return bar

    def _name_spots(self, vary: Tag) -> None:
        """The figures of one spot share their axes."""
        for stack in vary.find_all(class_="vary-stack"):
            serial = next(self._stacks)
            for layer in stack.find_all(True, recursive=False):
                for order, holder in enumerate(self._blocks(layer, Figure)):
                    holder["data-spot"] = f"{serial}-{order}"

    def _lay_out(self, soup: BeautifulSoup, vary: Tag, place: Place) -> None:
        rounds = vary.find_all(ROUND_TAG, recursive=False)
        if len(rounds) != int(str(vary["data-vary-rounds"])):
            raise Problem("a tag that opens before this vary closes inside it", place)
        if vary.find(class_="panelset"):
            raise Problem("a vary cannot hold a panel set; put the vary inside a panel", place)
        self._open_tables(vary)
        _set_footnotes_apart(soup, vary)
        captions = [str(element["data-caption"]) for element in rounds]
        Stacker(soup, lambda part: any(self._blocks(part, Figure))).merge(rounds)
        vary.clear()
        vary.extend(list(rounds[0].contents))
        vary.name, vary.attrs = "div", {"class": "vary", "data-vary-rounds": str(len(rounds))}
        vary.insert(leading_headings(vary), self._bar(soup, captions, place))
        self._name_spots(vary)

    def lay_out(self, soup: BeautifulSoup, places: Sequence[Place]) -> None:
        """Every vary of a slide. `places` are the writer's."""
        varys = soup.find_all(VARY_TAG, attrs={"data-vary-at": True})
        for vary in varys:
            # The first round is built up click by click, and the others come whole.
            for later in vary.find_all(ROUND_TAG, recursive=False)[1:]:
                for mark in later.find_all(steps.MARK):
                    mark.decompose()
        if varys:
            steps.lift_marks(soup)
        for vary in reversed(varys):
            self._lay_out(soup, vary, places[int(str(vary["data-vary-at"]))])

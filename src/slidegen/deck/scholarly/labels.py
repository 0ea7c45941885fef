"""Numbers for labelled equations, figures and tables, and the references to them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from slidegen.deck.scholarly.flat import Flat, id_of, link, place_of, slug, span, throughout
from slidegen.deck.scholarly.mentions import MENTION, Mention, mentions_in
from slidegen.deck.values import Values
from slidegen.lecture.attributes import NONE
from slidegen.lecture.edition import letters
from slidegen.lecture.nodes import Exercise, Html, Math, Node
from slidegen.lecture.slides import Slide
from slidegen.lecture.source import Source
from slidegen.lecture.tree import Nodes, walk
from slidegen.support.diagnostics import Log, Place, did_you_mean
from slidegen.support.language import say

_KINDS = {"eq": "Equation", "fig": "Figure", "tbl": "Table", "sec": "Slide"}
_LABEL = re.compile(r"\\label\s*\{([^{}]*)\}")
_REFERENCE = re.compile(r"(?<!\\)\\(eq)?ref\s*\{([^{}]*)\}")
_OWN_TAG = re.compile(r"\\tag\*?\s*\{([^{}]*)\}")
_TAGS_ROWS = re.compile(r"\\begin\{(?:align|alignat|gather)\*?\}")


class _Label(NamedTuple):
    name: str
    kind: str
    anchor: str
    number: str = ""  # until it is given one, only that of a slide or of the author's own \tag


def _written_labels(formula: Math) -> Iterator[tuple[str, str]]:
    """Each name, and the author's own tag for it. Several cannot share a formula that has one tag."""
    if formula.attributes.id.startswith("eq-"):
        yield formula.attributes.id, "".join(_OWN_TAG.findall(formula.tex)[:1])
    tex = re.sub(r"(?m)(?:^|\s)%.*", "", formula.tex)
    for row in tex.split("\\\\") if _TAGS_ROWS.search(tex) else [tex]:
        yield from ((name, "".join(_OWN_TAG.findall(row)[:1])) for name in _LABEL.findall(row))


class Labels:
    def __init__(self, body: Source, values: Values, log: Log, *, is_sheet: bool) -> None:
        self.body, self.values, self.log, self.is_sheet = body, values, log, is_sheet
        self.kinds = _KINDS | ({"exr": "Exercise"} if is_sheet else {})
        self.known: dict[str, _Label] = {}
        self.shown: set[str] = set()
        self.anchored: set[str] = set()
        self.formulas: dict[Math, Math] = {}  # each as it was written, and as it is with its numbers

    def _of(self, node: Node) -> list[_Label]:
        if isinstance(node, Math):
            found = [(self.values.plain(name), tag) for name, tag in _written_labels(node) if node.display]
            anchor = f"eq-{slug(found[0][0].removeprefix('eq-'))}" if found else ""
            return [_Label(name, "eq", anchor, tag) for name, tag in found]
        name = self.values.plain(id_of(node))
        if name and isinstance(node, Exercise):
            return [_Label(name, "exr", name, node.number)]
        return [_Label(name, name[:3], name)] if name.startswith(("fig-", "tbl-")) else []

    def _in(self, slides: Sequence[Slide]) -> Iterator[_Label]:
        for slide in slides:
            if slide.name and not self.is_sheet:
                yield _Label(slide.name, "sec", slide.name, slide.number)
            for node in walk(slide.content + slide.notes):
                yield from self._of(node)

    def number(self, instructors: Sequence[Slide], students: Sequence[Slide]) -> None:
        """As with slides, what only the instructor has is 2a, 2b and so on."""
        counts: Counter[str] = Counter()
        extras: Counter[str] = Counter()
        for label in self._in(students):
            if label.name not in self.known:
                counts[label.kind] += not label.number
                self.known[label.name] = label._replace(number=label.number or str(counts[label.kind]))
        last: dict[str, str] = {}
        for label in self._in(instructors):
            if label.number:
                self.known.setdefault(label.name, label)
            elif label.name not in self.known:
                extras[before := f"{label.kind} {last.get(label.kind, 0)}"] += 1
                self.known[label.name] = label._replace(number=before.split()[1] + letters(extras[before]))
            elif self.known[label.name].number.isdecimal():
                last[label.kind] = self.known[label.name].number

    def _word(self, label: _Label) -> str:
        return say(self.kinds[label.kind])

    def _target(self, name: str, place: Place) -> _Label:
        if name not in self.known and self.is_sheet and name.startswith("sec-"):
            self.log.error(place, f"the sections of a sheet have no numbers; write [a link](#{name})")
        elif name not in self.known:
            self.log.error(place, f"nothing has the label '{name}'{did_you_mean(name, self.known)}")
        elif name not in self.shown:
            self.log.warning(place, f"'{name}' labels something private, so this reference leads nowhere")
        return self.known.get(name, _Label(name, "eq", "", "?"))

    def _link(self, label: _Label, text: str, place: Place) -> Html:
        return link(text, label.anchor, place) if label.name in self.shown else span(text, place)

    def _reference(self, found: re.Match[str], place: Place) -> tuple[_Label, str]:
        label = self._target(self.values.plain(found[2]), place)
        return label, f"({label.number})" if found[1] else label.number

    def _formula(self, formula: Math) -> Nodes:
        place, labels = formula.place, self._of(formula)
        if not formula.display and (alone := _REFERENCE.fullmatch(formula.tex.strip())):
            return (self._link(*self._reference(alone, place), place),)
        if not (labels or _REFERENCE.search(formula.tex)):
            return (formula,)
        numbers = {label.name: self.known[label.name].number for label in labels if not label.number}
        # KaTeX has one tag for a formula, or for each row of an align.
        tag = r"\tag{%s}" if len(numbers) == 1 or _TAGS_ROWS.search(formula.tex) else r"\qquad\text{(%s)}"

        def tagged(name: str) -> str:
            return tag % numbers[name] if name in numbers else ""

        tex = _LABEL.sub(lambda found: tagged(self.values.plain(found[1])), formula.tex)
        tex = _REFERENCE.sub(lambda found: rf"\text{{{self._reference(found, place)[1]}}}", tex)
        if own := tagged(self.values.plain(formula.attributes.id)):
            tex = re.sub(
                r"(?=\\end\{(?:align|gather|equation)\*?\}\s*\Z)|\Z", lambda _: f"\n{own}", tex, count=1
            )
        numbered = self.formulas.setdefault(formula, replace(formula, tex=tex, attributes=NONE))
        if not labels or labels[0].anchor in self.anchored:
            return (numbered,)
        self.anchored.add(labels[0].anchor)
        opener = Html(f'<div class="slide-block" id="{labels[0].anchor}">', "div", place)
        return opener, numbered, Html("</div>", "div", place)

    def _numbered(self, nodes: Nodes) -> Iterator[Node]:
        waiting: list[list[_Label]] = []  # for each open figure, its label
        for node, following in zip(nodes, (*nodes[1:], None), strict=False):
            yield from self._formula(node) if isinstance(node, Math) else (node,)
            if isinstance(node, Html) and node.name == "figure":
                waiting = waiting[:-1] if node.closes else [*waiting, self._of(node)]
            elif isinstance(node, Html) and node.name == "figcaption" and waiting and waiting[-1]:
                label = self.known[waiting[-1].pop().name]
                is_empty = isinstance(following, Html) and following.name == "figcaption"
                yield span(f"{self._word(label)} {label.number}{'' if is_empty else ': '}", node.place)

    def _resolved(self, slide: Slide, nodes: Nodes) -> Nodes:
        flat = Flat(tuple(self._numbered(nodes)))

        def reference(found: re.Match[str]) -> str:
            place = place_of(found[0], slide, self.body)
            return flat.hold(self._link(*self._reference(found, place), place))

        def named(mention: Mention) -> str:
            place = place_of(mention.key, slide, self.body)
            label = self._target(mention.key[0].lower() + mention.key[1:], place)
            text = (
                label.number
                if mention.is_bare or mention.prefix
                else f"{self._word(label)}\xa0{label.number}"
            )
            suffix = f" [{mention.suffix}]" if mention.in_text and mention.suffix else mention.suffix
            return mention.prefix + flat.hold(self._link(label, text, place)) + suffix

        def mentioned(found: re.Match[str]) -> str:
            mentions = mentions_in(found)
            starts = tuple(f"{kind}-" for kind in self.kinds)
            is_ours = mentions and all(mention.key.lower().startswith(starts) for mention in mentions)
            return ", ".join(map(named, mentions)) if is_ours else found[0]

        return flat.nodes(MENTION.sub(mentioned, _REFERENCE.sub(reference, flat.text)))

    def applied(self, slides: Sequence[Slide]) -> list[Slide]:
        self.shown = {label.name for label in self._in(slides)}
        return [throughout(slide, partial(self._resolved, slide)) for slide in slides]

"""Pandoc's citations, in one edition's slides. So a work that only a private part cites is not listed."""

import re
from collections.abc import Sequence
from functools import partial

from slidegen.deck.scholarly import bibtex
from slidegen.deck.scholarly.author_date import AuthorDate
from slidegen.deck.scholarly.flat import Flat, link, place_of, span, throughout
from slidegen.deck.scholarly.mentions import KEY, MENTION, Mention, mentions_in
from slidegen.deck.scholarly.reference_list import anchor, with_references
from slidegen.lecture.header import Header
from slidegen.lecture.slides import Slide
from slidegen.lecture.source import Source
from slidegen.lecture.tree import Nodes
from slidegen.support.diagnostics import Log, Place, Problem, did_you_mean
from slidegen.support.files import Reader, decode


class _Library:
    def __init__(self, header: Header, lecture: str, reader: Reader, log: Log) -> None:
        self.log = log
        self.sources: dict[str, tuple[str, dict[str, str]]] = {}
        self.broken: dict[str, Place] = {}
        self.cited: dict[str, bibtex.Work] = {}
        self.unread = len(header.bibliography)
        for setting in header.bibliography:
            with log.catching(setting.place):
                if not setting.text().lower().endswith((".bib", ".bibtex")):
                    raise Problem(f"{setting.text()} is not a .bib file; export the bibliography as BibTeX")
                name, data = reader.find(setting.text(), setting.place.file, lecture)
                found = bibtex.contents(decode(data))
                self.sources = found["sources"] | self.sources
                self.broken |= {key: Place(name, line) for key, line in found["broken"].items()}
                self.unread -= 1

    def cite(self, key: str) -> bool:
        if key in self.sources and key not in self.cited:
            kind, fields = self.sources[key]
            parent = self.sources.get(fields.get("crossref", ""), ("", {}))[1]
            inherited = {"booktitle": parent.get("title", "")} | parent
            self.cited[key] = bibtex.work(kind, inherited | fields)
        return key in self.cited

    def refuse(self, key: str, place: Place) -> None:
        if key in self.broken:
            self.log.error(
                place, f"the entry '{key}' at {self.broken[key]} cannot be read; check its braces and commas"
            )
        elif not self.unread:  # which has been reported, and explains every key
            hint = did_you_mean(key, self.sources, 0.75) or f"; for the text itself, write \\@{key}"
            self.log.error(place, f"the bibliography has no '{key}'{hint}")


def _written(mentions: list[Mention], style: AuthorDate, flat: Flat, place: Place) -> str:
    def linked(text: str, key: str) -> str:
        return flat.hold(link(text, anchor(key), place))

    text, previous = "", ""
    for mention in mentions:
        names, year = style.names(mention.key), style.year(mention.key)
        if mention.in_text:
            suffix = f", {mention.suffix.lstrip(', ')}" if mention.suffix else ""
            return f"{flat.hold(span(names, place))} ({linked(year, mention.key)}{suffix})"
        is_same_author = names == previous and not mention.prefix
        text += (", " if is_same_author else "; ") if text else ""
        cited = year if mention.is_bare or is_same_author else f"{names} {year}"
        text += mention.prefix + linked(cited, mention.key) + mention.suffix
        previous = "" if mention.suffix else names
    return f"({text})"


def with_citations(
    slides: Sequence[Slide], header: Header, body: Source, reader: Reader, log: Log
) -> list[Slide]:
    library = _Library(header, body.places[0].file, reader, log)
    if header.csl:
        log.warning(header.places["csl"], "csl is not supported; works are cited by author and date")

    def collect(slide: Slide, nodes: Nodes) -> Nodes:
        for match in MENTION.finditer(Flat(nodes).text):
            for mention in mentions_in(match):
                if not library.cite(mention.key):
                    library.refuse(mention.key, place_of(mention.key, slide, body))
        return nodes

    def write(slide: Slide, nodes: Nodes) -> Nodes:
        def citation(match: re.Match[str]) -> str:
            mentions = mentions_in(match)
            if mentions and all(mention.key in library.cited for mention in mentions):
                return _written(mentions, style, flat, slide.place)
            return "@" if match[0] == "\\@" else match[0]

        flat = Flat(nodes)
        return flat.nodes(MENTION.sub(citation, flat.text))

    for slide in slides:
        throughout(slide, partial(collect, slide))
    for key in library.sources if "@*" in header.nocite else re.findall(f"@({KEY})", header.nocite):
        if not library.cite(key):
            library.refuse(key, header.places["nocite"])
    style = AuthorDate(library.cited)
    return with_references([throughout(slide, partial(write, slide)) for slide in slides], style, header)

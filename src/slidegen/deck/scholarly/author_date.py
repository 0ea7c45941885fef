"""How a work is cited and listed: by author and date, after the Chicago manual, as Pandoc does."""

import re
import unicodedata
from collections.abc import Mapping
from html import escape
from itertools import groupby
from string import ascii_lowercase

from slidegen.deck.scholarly.bibtex import Work
from slidegen.support.language import say

_MOST_CITED, _MOST_LISTED, _LISTED_OF_MANY = 2, 6, 3
_WHOLE_WORKS = ("book", "booklet", "manual", "proceedings", "techreport", "report", "software")


def _sentence(html: str) -> str:
    return html if not html or re.search(r"[.?!](?:”|</i>)?$", html) else f"{html}."


class AuthorDate:
    def __init__(self, works: Mapping[str, Work]) -> None:
        self.works = works
        self.order = sorted(works, key=self._sort_key)
        self._letters: dict[str, str] = {}
        for _, group in groupby(sorted(self.order, key=self._as_cited), self._as_cited):
            if len(alike := list(group)) > 1:
                self._letters |= dict(zip(alike, ascii_lowercase, strict=False))

    def _people(self, key: str) -> list[list[str]]:
        return self.works[key]["author"] or self.works[key]["editor"]

    def _as_cited(self, key: str) -> tuple[str, str]:
        return self.names(key), self.works[key]["fields"]["year"]

    def _sort_key(self, key: str) -> list[str]:
        fields = self.works[key]["fields"]
        names = " ".join(map(" ".join, self._people(key))) or fields["title"]
        return [
            re.sub(r"[^\w ]", "", unicodedata.normalize("NFKD", text.casefold()))
            for text in (names, fields["year"], fields["title"])
        ]

    def _series(self, names: list[str], most: int, of_many: int, comma: str = "") -> str:
        if len(names) > most or names[-1] == "others":
            shown = [name for name in names[:of_many] if name != "others"]
            return f"{', '.join(shown)}{comma} {say('et al.')}"
        *others, last = names
        return f"{', '.join(others)}{comma} {say('and')} {last}" if others else last

    def names(self, key: str) -> str:
        families = [family for family, _, _ in self._people(key)]
        return (
            self._series(families, _MOST_CITED, 1) if families else self.works[key]["fields"]["title"] or key
        )

    def year(self, key: str) -> str:
        return (self.works[key]["fields"]["year"] or say("n.d.")) + self._letters.get(key, "")

    def _in_full(self, people: list[list[str]], *, first_inverted: bool) -> str:
        names = [" ".join(filter(None, (given, family, suffix))) for family, given, suffix in people]
        if first_inverted:
            names[0] = ", ".join(filter(None, people[0]))
        return escape(
            self._series(names, _MOST_LISTED, _LISTED_OF_MANY, "," * (first_inverted or len(names) > 2))
        )

    def entry(self, key: str) -> str:
        """As HTML."""
        work = self.works[key]
        fields = {name: escape(text) for name, text in work["fields"].items()}
        title, container = fields["title"], fields["journal"] or fields["booktitle"]
        if title:
            title = f"<i>{title}</i>" if work["kind"] in _WHOLE_WORKS else f"“{_sentence(title)}”"
        if container:
            container = f"<i>{container}</i>" + f" {fields['volume']}".rstrip()
            container += f" ({fields['number']})" if fields["number"] else ""
            if work["author"] and work["editor"] and not fields["journal"]:
                editors = self._in_full(work["editor"], first_inverted=False)
                container += f", {escape(say('edited by'))} {editors}"
            container += f"{':' if fields['volume'] else ','} {fields['pages']}" if fields["pages"] else ""
        edition = fields["edition"]
        if edition.isdecimal():
            edition += (
                "th" if edition[-2:-1] == "1" else {"1": "st", "2": "nd", "3": "rd"}.get(edition[-1], "th")
            )
        if edition and not re.search(r"(?i)\bed|\s", edition):
            edition += f" {escape(say('ed.'))}"
        doi = re.sub(r"(?i)^(?:https?://(?:dx\.)?doi\.org/|doi:)", "", fields["doi"])
        address = f"https://doi.org/{doi}" if doi else fields["url"]
        link = f'<a href="{address}">{address}</a>' if re.match(r"https?://", address) else ""
        year, people = escape(self.year(key)), self._people(key)
        start = [self._in_full(people, first_inverted=True), year, title] if people else [title, year]
        parts = [*start, container, edition, "" if fields["journal"] else fields["publisher"]]
        return " ".join(filter(None, [*map(_sentence, parts), link]))

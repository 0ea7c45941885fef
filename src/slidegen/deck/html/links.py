"""Files that a page refers to. Each is published once, under a name that holds its hash."""

import posixpath
import re
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from urllib.parse import quote, unquote

from slidegen.deck.html.embedded import rewrite_page
from slidegen.deck.html.media import has_suffix, page_as_png
from slidegen.lecture.project import is_slides
from slidegen.support import limits
from slidegen.support.diagnostics import Log, Place, Problem
from slidegen.support.files import (
    LECTURE_SUFFIXES,
    SETTINGS_NAMES,
    Missing,
    Reader,
    decode,
    digest,
    is_paperwork,
    is_quartos,
    page_folder,
)

_EXTERNAL = re.compile(r"(?i)(?!file:)[a-z][\w+.-]+:|//|#|$")
# Any kind of Markdown or knitr source, and an editor's copy of one.
_SOURCE = re.compile(r"\.(?:[rq]?md|r?markdown|mdown|mkd|rnw)(?:[~#]|\.(?:bak|orig|old|txt))?$")
_CSS_LINK = re.compile(
    r"""/\*(?s:.*?)(?:\*/|\Z)|(?P<import>@import\s*(?:url\(\s*)?(?P<mark>["']?)(?P<sheet>(?<=["'])[^"'\n]+|[^"'()\n;]+)(?P=mark)(?:\s*\))?)"""
    r"""|url\(\s*(?:"(?P<double>[^"\n]*)"|'(?P<single>[^'\n]*)'|(?P<bare>[^()"'\n]*?))\s*\)"""
)


def is_external(link: str) -> bool:
    return bool(_EXTERNAL.match(link))


def asset_name(name: str, data: bytes) -> str:
    stem, suffix = posixpath.splitext(posixpath.basename(name))
    stem = re.sub(
        r"[^A-Za-z0-9]+", "-", unicodedata.normalize("NFKD", stem).encode("ascii", "ignore").decode()
    )
    return f"{stem.strip('-')[:40] or 'file'}-{digest(data)[:10]}{re.sub(r'[^.a-z0-9]', '', suffix.lower())}"


def rewrite_css(css: str, new_link: Callable[[str, int, bool], str]) -> str:
    """`new_link` gets each link, its line counted from 0, and whether it is an @import. Comments go."""

    line = position = 0

    def replace(match: re.Match[str]) -> str:
        nonlocal line, position
        line, position = line + css.count("\n", position, match.start()), match.start()
        if match[0].startswith("/*"):
            return match[0] if match[0].startswith("/*!") else ""
        link = (match["sheet"] or match["double"] or match["single"] or match["bare"] or "").strip()
        address = new_link(link, line, bool(match["import"]))
        if address == link:
            return match[0]
        return f"@import url({address})" if match["import"] else f"url({address})"

    return _CSS_LINK.sub(replace, css)


class Assets:
    """What one lecture puts in the site's `assets` folder."""

    def __init__(self, lecture: str, reader: Reader, log: Log) -> None:
        self.lecture, self.reader, self.log = lecture, reader, log
        self.files: dict[str, bytes] = {}
        self.root = "../" * (page_folder(lecture).count("/") + 1)
        self.css_text = ""  # all of the lecture's own CSS, for the classes it defines
        self.links: dict[str, Place] = {}  # each address in the pages, and where it was written
        self._published: dict[tuple[str, str], str] = {}
        self._open: list[str] = []

    def add(self, name: str, data: bytes) -> str:
        """Returns the file's name within the folder."""
        hashed = asset_name(name, data)
        self.files[f"assets/{hashed}"] = data
        return hashed

    def address(self, hashed: str) -> str:
        return f"{self.root}assets/{hashed}"

    def _find(self, link: str, place: Place) -> tuple[str, bytes, str]:
        """A link may be written as an address, with %20 and a #fragment, or as the file's plain name."""
        path, fragment = re.match(r"([^?#]*)(?:\?[^#]*)?(.*)", link, re.DOTALL).groups()  # type: ignore[union-attr]
        try:
            return *self.reader.find(unquote(path), place.file, self.lecture), quote(fragment, safe="#=/&,")
        except Missing:
            if link == unquote(path):
                raise
            return *self.reader.find(link, place.file, self.lecture), ""

    def publish(self, link: str, place: Place) -> str:
        if (link, place.file) not in self._published:
            name, data, fragment = self._find(link, place)
            real = self.reader.tree.locate(name).name.lower()
            if _SOURCE.search(real) or real in SETTINGS_NAMES:
                raise Problem(
                    f"{name} is a source file, which may hold notes and answers, so it is not published"
                )
            if real.endswith(".css"):
                data = self._sheet(name, data)
            elif real.endswith((".html", ".htm")):
                data = self._page(name, data)
            self._published[link, place.file] = self.add(name, data) + fragment
        return self._published[link, place.file]

    def picture(self, link: str, place: Place) -> str:
        """As `publish`, for where a picture must stand: of a PDF, only an image of the page is published."""
        if not has_suffix(link, "pdf"):
            return self.publish(link, place)
        name, data, fragment = self._find(link, place)
        return self.add(f"{name[:-4]}.png", page_as_png(name, data, fragment))

    @contextmanager
    def _opened(self, name: str) -> Iterator[None]:
        if name in self._open or len(self._open) >= limits.INCLUDE_DEPTH:
            raise Problem(f"files load each other in a circle, or more than {limits.INCLUDE_DEPTH} deep")
        self._open.append(name)
        try:
            yield
        finally:
            self._open.pop()

    def _sheet(self, name: str, data: bytes) -> bytes:
        with self._opened(name):
            css = self.in_css(decode(data), Place(name, 1), prefix="", unused_is_harmless=True)
        self.css_text += css
        return css.encode()

    def _page(self, name: str, data: bytes) -> bytes:
        def new_link(link: str, line: int) -> str:
            try:
                return link if is_external(link) else f"../assets/{self.publish(link, Place(name, line))}"
            except Problem as problem:
                self.log.warning(Place(name, line), problem.message)
                return link

        def new_css(css: str, start: int) -> str:
            return rewrite_css(css, lambda link, line, _: new_link(link, start + line))

        # Its styles are not the lecture's, whose classes decide what is private.
        own_css = self.css_text
        with self._opened(name):
            page = rewrite_page(data, new_link, new_css)
        self.css_text = own_css
        return page

    def in_css(
        self, css: str, start: Place, *, prefix: str | None = None, unused_is_harmless: bool = False
    ) -> str:
        def new_link(link: str, line: int, is_import: bool) -> str:
            place = Place(start.file, start.line + line)
            if is_external(link):
                self.links.setdefault(link[:300], place)
                return link
            try:
                hashed = self.picture(link, place)
            except Problem as problem:
                # A shared style sheet often names pictures for classes that this lecture does not use.
                harmless = unused_is_harmless and isinstance(problem, Missing) and not is_import
                (self.log.warning if harmless else self.log.error)(place, problem.message)
                return "data:,"
            return self.address(hashed) if prefix is None else prefix + hashed

        return rewrite_css(css, new_link)

    def link(self, link: str, place: Place) -> str:
        """The address for a hyperlink: another lecture's slides, or a file to download."""
        if is_external(link) or link.startswith("/"):
            return link
        path, mark, fragment = link.partition("#")
        try:
            if not path.lower().endswith(LECTURE_SUFFIXES):
                if re.fullmatch(r"\.\.?|[^.]*|index\.html|read\.html", posixpath.basename(path)):
                    return link  # a page of the site; `check` follows it
                return self.address(self.publish(link, place))
            name, _, _ = self._find(path, place)
        except Missing as missing:
            self.log.warning(place, f"broken link: {missing.message}")
            return link
        if is_paperwork(name) or (is_quartos(name) and not is_slides(name, self.reader)):
            self.log.warning(place, f"broken link: {name} is not a lecture, so it has no page")
            return link
        if "/_" in f"/{name}" or name.startswith("content/") != self.lecture.startswith("content/"):
            raise Problem(f"{name} is not a lecture, so it has no page to link to")
        return f"{self.root}{quote(page_folder(name))}/index.html{mark}{fragment}"

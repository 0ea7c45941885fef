"""Quarto's `{{< include >}}` and its other shortcodes."""

import re
from collections.abc import Callable, Iterator
from html import escape

from slidegen.deck.values import Values
from slidegen.lecture.header import Header, split_header
from slidegen.lecture.project import read_file
from slidegen.lecture.settings import Settings
from slidegen.lecture.source import Source
from slidegen.lecture.syntax import VERBATIM
from slidegen.support import limits
from slidegen.support.diagnostics import Log, Place, Problem, unknown
from slidegen.support.files import Reader, decode

_SHORTCODE = re.compile(
    r"\{(?P<shown>\{\{<.{0,500}?>\}\})\}|\{\{<\s*(?P<name>[\w-]+)(?P<rest>(?s:.{0,500}?))>\}\}"
)
_FIRST = re.compile(r"""\s*(?:"([^"]*)"|'([^']*)'|(\S*))""")
_PLAYERS = {
    r"(?:youtu\.be/|youtube\.com/(?:watch\?v=|embed/))([\w-]+)": "https://www.youtube-nocookie.com/embed/{}",
    r"vimeo\.com/(?:video/)?(\d+)": "https://player.vimeo.com/video/{}",
}


def _looked_up(path: str, settings: Settings) -> str:
    *above, last = path.split(".")
    for key in above:
        settings = settings[key].entries() if key in settings else {}
    if last not in settings:
        raise Problem(unknown("key", path, settings))
    return ", ".join(item.text() for item in settings[last].items())


def _video(link: str) -> str:
    for pattern, player in _PLAYERS.items():
        if found := re.search(pattern, link):
            address = player.format(found[1])
            return f'<iframe src="{address}" title="video" width="800" height="450" allowfullscreen></iframe>'
    return f'<video src="{escape(link)}" controls></video>'


class Shortcodes:
    def __init__(
        self,
        header: Header,
        render: Callable[[Source], Source] | None,
        values: Values,
        reader: Reader,
        log: Log,
    ) -> None:
        """`render` is what the lecture's text goes through first, and so each included file's."""
        self.header, self.render, self.values, self.reader, self.log = header, render, values, reader, log
        self.lecture = ""
        self.size = 0
        self.unsupported: set[str] = set()

    def _include(self, link: str, place: Place, depth: int, *, is_code: bool) -> Source:
        file, data = self.reader.include(link, self.lecture, place.file)
        self.size += len(data) + 10_000
        if depth >= limits.INCLUDE_DEPTH or self.size > limits.TEMPLATE_CHARS:
            raise Problem(f"too many includes, or over {limits.INCLUDE_DEPTH} deep; does one include itself?")
        header, body = split_header(decode(data).removesuffix("\n"), file)
        if header and (draft := header.entries().get("draft")) and draft.flag():
            raise draft.problem("an included file cannot be a draft; put its include inside ::: hidden")
        return body if is_code else self.expanded(body, depth + 1)

    def _text(self, name: str, argument: str, place: Place) -> str:
        match name:
            case "meta":
                return self.values.hold(_looked_up(argument, self.header.as_given), place)
            case "var":
                top = (self.reader.folders_to_project(self.lecture) or [""])[-1]
                file = self.reader.yaml_in(top, "_variables")
                return self.values.hold(
                    _looked_up(argument, read_file(self.reader, file) if file else {}), place
                )
            case "video":
                return _video(argument)
            case "pagebreak" if self.header.is_sheet:
                return "---"
            case "kbd":
                return f"<kbd>{escape(argument)}</kbd>"
        if name not in ("pagebreak", *self.unsupported):
            self.unsupported.add(name)
            self.log.warning(place, f"the shortcode {name} is not supported, and is left out")
        return ""

    def _parts(self, source: Source, depth: int) -> Iterator[Source]:
        position, regions = 0, VERBATIM.finditer(source.text)
        region = next(regions, None)
        for match in _SHORTCODE.finditer(source.text):
            while region and region.end() <= match.start():
                region = next(regions, None)
            within = region if region and region.start() < match.start() else None
            if within and not within["fence"]:
                continue
            yield source.cut(position, match.start())
            position, place = match.end(), source.place(match.start())
            first = _FIRST.match(match["rest"] or "")
            argument = "".join(first.groups("")) if first else ""
            with self.log.catching(place):
                if match["name"] == "include":
                    yield self._include(argument, place, depth, is_code=bool(within))
                else:
                    yield Source.at(match["shown"] or self._text(match["name"], argument, place), place)
        yield source.cut(position, len(source.text))

    def expanded(self, source: Source, depth: int = 0) -> Source:
        self.lecture = self.lecture or source.places[0].file
        return Source.join(self._parts(self.render(source) if self.render else source, depth))

"""Where Quarto's Markdown differs: headings and rules start slides, and `. . .` is a step."""

import re
from collections.abc import Iterator

from slidegen.lecture.attributes import read_attributes
from slidegen.lecture.nodes import Heading, Html, Mark, Step, Token
from slidegen.lecture.patterns import token_pattern
from slidegen.lecture.privacy import Classes
from slidegen.lecture.scanner import Scanner
from slidegen.lecture.source import Source
from slidegen.support.diagnostics import Log, Place
from slidegen.support.sentinels import ALL

_SEPARATOR = r"^ {0,3}(?:(?P<rule>[-*_])(?:[ \t]*(?P=rule)){2,}|\. \. \.)[ \t\xa0]*$\n?"
_OWN = (
    r"(?P<line_break>\\$)",
    r"(?P<hard_space>\\ )",
    r"""(?P<literal>\\[%&"':;,/=~^])""",
    # Quarto leaves TeX out of the prose, and these have no words in them.
    r"(?P<spacing>\\(?:(?:usepackage|[vh]space\*?)\{[^{}\n]*\}|(?:pause|(?:big|med|small)skip|newpage|[vh]fill|"
    r"centering|noindent|tiny|small|(?:script|footnote|normal)size)\b))",
    r"(?P<script>(?P<level>[~^])(?<![\[~/].)(?P<scripted>[^\s~^\[\]$`*<]{1,40})(?P=level)(?!~))",
)
# The first alternatives are what a dash must be left alone in: a table's rule, and an address.
_DASH = re.compile(r"^[ \t|:+-]+$|://\S+|^\(\S+\)|(?<![-<])(-{2,3})(?![->])", re.MULTILINE)
_ENDS_BLOCK = re.compile(rf"$|[:`~*_-]{{3}}|[#|]|\. \. \.|.*[>{ALL}]$")
_HEADING_NEXT = re.compile(r"\s*\n(#+) ")
_KNOWN = re.compile(r"callout|panel|column|fragment|(?:non)?incremental|aside|box|question|exercise")


def _with_dashes(text: str) -> str:
    return _DASH.sub(lambda match: {"--": "–", "---": "—"}.get(match[1], match[0]), text)


class QuartoScanner(Scanner):
    pattern = token_pattern(_SEPARATOR, *_OWN)
    captions_images = True

    def __init__(self, source: Source, classes: Classes, log: Log, slide_level: int) -> None:
        super().__init__(source, classes, log)
        self.slide_level = slide_level
        # The title slide is written as slidegen's own, and ends at a rule.
        self.title_end = self.text.find("\n---\n") + 1 if self.text.startswith("class: ") else -1

    def tokens(self) -> Iterator[Token]:
        for token in super().tokens():
            yield _with_dashes(token) if isinstance(token, str) and "--" in token else token

    def starts_slide(self, match: re.Match[str], place: Place) -> bool:
        if match.start() < self.title_end or len(match[0]) > self.slide_level:
            return False
        above = self.text[self.text.rfind("\n", 0, max(match.start() - 1, 0)) + 1 : match.start()]
        if not (ends_block := _ENDS_BLOCK.match(above.strip())):
            self.log.warning(place, "this heading starts no slide, since there is no blank line before it")
        return bool(ends_block)

    def on_colons(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        """To Quarto, a div that opens with a slide's heading is a slide, unless its class means something."""
        heading, names = (
            _HEADING_NEXT.match(self.text, match.end()),
            read_attributes(match["attributes"]).classes,
        )
        is_plain = names and not any(_KNOWN.match(name) or self.classes.kind(name) for name in names)
        if heading and len(heading[1]) <= self.slide_level and is_plain and "note" not in names:
            yield Heading(self.slide_level, "", place, starts_slide=True)
        yield from super().on_colons(match, place)

    def on_separator(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        if not match["rule"]:
            yield from ("\n", Step(), "\n")
        elif " " in match[0].strip() and self.text[match.start() - 2 : match.start()] != "\n\n":
            yield match[0]  # under a table's headings
        else:
            yield Mark("slide" if match.start() == self.title_end else "rule", self.slide_place(match.end()))
            yield from self.properties()

    def on_line_break(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield Html("<br>", "br", place)

    def on_hard_space(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield "\xa0"

    def on_literal(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield f"&#{ord(match[0][1])};"

    def on_spacing(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        yield from ()

    def on_script(self, match: re.Match[str], place: Place) -> Iterator[Token]:
        name = "sup" if match["level"] == "^" else "sub"
        yield from (Html(f"<{name}>", name, place), match["scripted"], Html(f"</{name}>", name, place))

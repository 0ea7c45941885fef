"""slidegen's own dialect, and what another may do differently.

Each gives tokens, and all tokens become the one slide tree here. So what is private is decided in one place.
"""

from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple, Protocol

from slidegen.lecture.layouts import apply_layouts
from slidegen.lecture.nodes import Mark, Math, Reference, Token
from slidegen.lecture.privacy import Classes
from slidegen.lecture.scanner import scan
from slidegen.lecture.settings import Setting, Settings
from slidegen.lecture.slides import Slide, read_slides
from slidegen.lecture.source import Source
from slidegen.lecture.tree import is_blank
from slidegen.support.diagnostics import Diagnostic, Log


class Held(Protocol):
    """The values that Jinja and the chunks left in the text."""

    def plain(self, text: str) -> str: ...
    def errors_in(self, text: str) -> list[Diagnostic]: ...


class SlideTree(NamedTuple):
    slides: list[Slide]
    formulas: list[Math]  # in the order written, which is how macros come into force
    references: dict[str, str]
    comments: int


class Dialect:
    name: ClassVar[str] = "slidegen"
    has_other_keys: ClassVar[bool] = False  # in its header, which are no cause for a warning
    has_markdown_titles: ClassVar[bool] = False
    guarded_keys: ClassVar[Sequence[str]] = ()  # if any, only a near miss of one of these is an error
    inherits_from_project: ClassVar[bool] = False  # as project.py says
    has_shortcodes: ClassVar[bool] = False
    chunk_options: ClassVar[Mapping[str, str]] = {}  # as R's text, where its defaults are not knitr's
    has_frozen_results: ClassVar[bool] = False
    has_lazy_formulas: ClassVar[bool] = False  # one right under a list's item is part of it, with no indent
    adds_references_slide: ClassVar[bool] = True  # or else the list goes on the last slide
    style_sheets: ClassVar[Sequence[str]] = ()  # of the theme, for each of its lectures

    def claims(self, header: Setting | None) -> bool:
        return True

    def settings(self, header: Setting) -> Settings:
        """What its header says in other words, under slidegen's keys."""
        return {}

    def configured(self, header: Setting) -> "Dialect":
        """With what the header says about how the body is read."""
        return self

    def unsupported(self, header: Setting) -> Iterator[tuple[Setting, str]]:
        """What the header asks for in vain, and the warning for it."""
        return iter(())

    def is_theme(self, css: str) -> bool:
        """Whether an entry under `css` names a theme that slidegen's stands in for."""
        return css == "default"

    def body_classes(self, css: Sequence[str]) -> list[str]:
        return [f"dialect-{self.name}"]

    def tokens(self, body: Source, classes: Classes, log: Log) -> list[Token]:
        return scan(body, classes, log)

    def trimmed(self, slides: list[Slide], values: Held) -> list[Slide]:
        """A loop that writes a `---` each round leaves one too many, at one end or the other."""
        for end in (-1, 0):
            if (
                slides
                and is_blank(slides[end].content + slides[end].notes)
                and not (slides[end].properties or slides[end].classes)
            ):
                del slides[end]
        return slides

    def read(self, body: Source, classes: Classes, values: Held, log: Log, *, has_title: bool) -> SlideTree:
        tokens = self.tokens(body, classes, log)
        slides, first = read_slides(tokens, values.plain, classes, log), 1 if has_title else 0
        return SlideTree(
            apply_layouts(slides[:first] + self.trimmed(slides[first:], values), log),
            [token for token in tokens if isinstance(token, Math)],
            {token.label: token.line for token in tokens if isinstance(token, Reference)},
            sum(isinstance(token, Mark) and token.kind == "comment" for token in tokens),
        )

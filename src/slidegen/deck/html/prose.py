"""Markdown to HTML. Python-Markdown is stricter than remark, so lists and tables are laid out first."""

import re
from collections.abc import Callable
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from slidegen.support import limits, sentinels
from slidegen.support.diagnostics import Problem
from slidegen.support.sentinels import STEP

if TYPE_CHECKING:
    from markdown import Markdown

_RULE = r"(?:\*[ \t]*){3,}$|(?:-[ \t]*){3,}$|(?:_[ \t]*){3,}$"
_ITEM = re.compile(rf"(?!{_RULE})(?:[-*+]|(\d{{1,9}})[.)])[ \t]+(.*)")
_TABLE_RULE = re.compile(r"(?=.*\|)\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *")
_BARE_ADDRESS = rf"\b(https?://[^\s<>\"*{sentinels.ALL}]*[\w/=#])"
_HEADING = re.compile(rf"#{{1,6}}|{_RULE}")
# A step's mark moves past whatever starts the next line, so as not to be in Markdown's way.
_STEP_BEFORE_SYNTAX = re.compile(
    rf"{STEP}([\s{STEP}]*+)(?:(?=({_RULE}))|"
    r"((?:(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])[ \t]*)*(?:#+[ \t]*|\|[ \t]*)?))",
    re.MULTILINE,
)


def _cells(row: str) -> list[str]:
    return re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|"))


class _Layout:
    """Rewrites text with four spaces for each level of a list, and a blank line around every block."""

    def __init__(
        self, lines: list[str], starts_block: Callable[[str], bool], depth: int, *, code: bool
    ) -> None:
        self.lines, self.starts_block, self.depth, self.code = lines, starts_block, depth, code
        self.out: list[str] = []
        self.items: list[int] = []  # the indentation of each open item's marker
        self.position = 0

    def emit(self, *lines: str, apart: bool = False) -> None:
        if self.depth + len(self.items) > limits.NESTING:
            raise Problem(f"lists and quotations are nested more than {limits.NESTING} deep")
        margin = "    " * len(self.items)
        indented = [margin + line if line else "" for line in lines]
        self.out += ["", *indented, ""] if apart else indented

    def take_while(self, wanted: Callable[[str], object]) -> list[str]:
        start = self.position
        while self.position < len(self.lines) and wanted(self.lines[self.position]):
            self.position += 1
        return self.lines[start : self.position]

    def leave_items(self, indent: int, margin: int) -> None:
        while self.items and indent < self.items[-1] + margin:
            self.items.pop()

    def quotation(self) -> None:
        def continues(line: str) -> bool:
            text = line.strip()
            return text.startswith(">") or bool(
                text and not (_ITEM.match(text) or _HEADING.match(text) or self.starts_block(text))
            )

        inner = [re.sub(r"^\s*> ?", "", line) for line in self.take_while(continues)]
        self.emit()
        laid_out = _Layout(inner, self.starts_block, self.depth + len(self.items) + 1, code=self.code).run()
        self.emit(*(f"> {line}" for line in laid_out), apart=True)

    def table(self) -> None:
        rows = [_cells(row) for row in self.take_while(lambda line: "|" in line)]
        width = max(map(len, rows))
        padded = (row + ["---" if index == 1 else ""] * (width - len(row)) for index, row in enumerate(rows))
        self.emit(*("|" + "|".join(row) + "|" for row in padded), apart=True)

    def run(self) -> list[str]:
        while self.position < len(self.lines):
            line = self.lines[self.position]
            text = line.lstrip(" ")
            indent = len(line) - len(text)
            after_blank = not self.out or not self.out[-1]
            following = self.lines[self.position + 1].strip() if self.position + 1 < len(self.lines) else ""
            is_table = "|" in text and bool(_TABLE_RULE.fullmatch(following))
            is_block = self.starts_block(text)
            if item := _ITEM.match(text):
                self.leave_items(indent, 2)
                if re.match(rf"(?:(?:[-*+]|\d+\.) +){{{limits.NESTING}}}", text):
                    raise Problem(f"lists are nested more than {limits.NESTING} deep")
                self.emit("", f"{item[1]}. {item[2]}" if item[1] else f"- {item[2]}")
                self.items.append(indent)
            elif text.strip():
                if self.items and (
                    after_blank or is_table or is_block or _HEADING.match(text) or text[0] == ">"
                ):
                    open_items = len(self.items)
                    self.leave_items(indent, 1)
                    if len(self.items) < open_items:
                        self.out.append("")
                if self.code and after_blank and indent >= 4 and not (self.items or is_block or is_table):
                    self.emit(*self.take_while(lambda line: line.startswith("    ")), apart=True)
                    continue
                if text[0] == ">" or is_table:
                    self.table() if is_table and text[0] != ">" else self.quotation()
                    continue
                self.emit(text, apart=bool(_HEADING.match(text)))
            else:
                self.emit("")
            self.position += 1
        return self.out


@cache
def _converter() -> "Markdown":
    from markdown import Markdown
    from markdown.extensions.sane_lists import SaneListExtension
    from markdown.extensions.tables import TableExtension
    from markdown.inlinepatterns import AutolinkInlineProcessor, SimpleTagInlineProcessor

    class BareAddress(AutolinkInlineProcessor):
        ANCESTOR_EXCLUDES = ("a",)

    converter = Markdown(extensions=[TableExtension(), SaneListExtension()], output_format="html")
    converter.inlinePatterns.register(SimpleTagInlineProcessor(r"(~~)(?=\S)(.+?)~~", "del"), "struck", 65)
    converter.inlinePatterns.register(BareAddress(_BARE_ADDRESS, converter), "bare address", 85)
    # The scanner has taken out all HTML already.
    converter.preprocessors.deregister("html_block")
    converter.inlinePatterns.deregister("html")
    return converter


@lru_cache(maxsize=4096)
def _convert(text: str) -> str:
    # Python-Markdown's time grows with the square of a paragraph's unmatched marks.
    for block in text.split("\n\n"):
        for part in block.split("\n") if block.lstrip().startswith("|") else [block]:
            if len(part) > limits.BLOCK_CHARS or len(re.findall(r"\[|`+|\*+|_+|~+", part)) > limits.BRACKETS:
                raise Problem(
                    f"a paragraph can hold {limits.BLOCK_CHARS} characters, "
                    f"and {limits.BRACKETS} brackets or emphasis marks"
                )
    return _converter().reset().convert(text)


def to_html(text: str, starts_block: Callable[[str], bool], *, indented_code: bool) -> str:
    """`starts_block` tells whether a line begins with the placeholder of a figure, a column or the like."""
    text = _STEP_BEFORE_SYNTAX.sub(
        lambda step: step[1].replace(STEP, "") + (f"\n{STEP}\n\n" if step[2] else step[3] + STEP),
        text.expandtabs(4),
    )
    lines = _Layout(
        text.split("\n"), lambda line: starts_block(line.lstrip(STEP)), 0, code=indented_code
    ).run()
    return _convert(re.sub(r"\n{3,}", "\n\n", "\n".join(lines)))

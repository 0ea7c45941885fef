"""Markdown to HTML. Python-Markdown is stricter than remark, so lists and tables are laid out first."""

import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

from slidegen.deck.html.lists import MARKER, Marker, item_at
from slidegen.support import limits, sentinels
from slidegen.support.diagnostics import Problem
from slidegen.support.memo import remembered
from slidegen.support.sentinels import LIST, STEP

if TYPE_CHECKING:
    from markdown import Markdown

_RULE = r"(?:\*[ \t]*){3,}$|(?:-[ \t]*){3,}$|(?:_[ \t]*){3,}$"
_ITEM = re.compile(rf"(?!{_RULE})(?:[-*+]|(\d{{1,9}})[.)])[ \t]+(.*)")
_BOX = "width:.7em;height:.7em;margin:0 .4em 0 -1.1em;font:inherit"
_TASK = re.compile(rf"({STEP}*)\[([ xX])\] +")
TABLE_RULE = re.compile(r"(?=.*\|)\|? *:?-+:? *(?:\| *:?-+:? *)*\|? *")
_BARE_ADDRESS = rf"\b(https?://[^\s<>\"*{sentinels.ALL}]*[\w/=#])"
_HEADING = re.compile(rf"#{{1,6}}|{_RULE}")
# A step's mark moves past whatever starts the next line, so as not to be in Markdown's way.
_STEP_BEFORE_SYNTAX = re.compile(
    rf"{STEP}([\s{STEP}]*+)(?:(?=({_RULE}))|"
    rf"((?:(?:>|[-*+][ \t]|(?:{MARKER})[ \t])[ \t]*)*(?:#+[ \t]*|\|[ \t]*)?))",
    re.MULTILINE,
)


def _cells(row: str) -> list[str]:
    return re.split(r"(?<!\\)\|", row.strip().removeprefix("|").removesuffix("|"))


class _Layout:
    """Rewrites text with four spaces for each level of a list, and a blank line around every block."""

    def __init__(
        self,
        lines: list[str],
        starts_block: Callable[[str], bool],
        is_formula: Callable[[str], bool],
        marks: list[str],
        depth: int,
        *,
        code: bool,
        lazy: bool,
    ) -> None:
        self.is_formula, self.marks = is_formula, marks  # a LIST is an index into the marks
        self.last: dict[int, tuple[Marker, int]] = {}  # by indentation, an item and the number it shows
        self.lines, self.starts_block, self.depth, self.code = lines, starts_block, depth, code
        self.lazy = lazy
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
        laid_out = _Layout(
            inner,
            self.starts_block,
            self.is_formula,
            self.marks,
            self.depth + len(self.items) + 1,
            code=self.code,
            lazy=self.lazy,
        ).run()
        self.emit(*(f"> {line}" for line in laid_out), apart=True)

    def table(self) -> None:
        rows = [_cells(row) for row in self.take_while(lambda line: "|" in line)]
        width = max(map(len, rows))
        padded = (row + ["---" if index == 1 else ""] * (width - len(row)) for index, row in enumerate(rows))
        self.emit(*("|" + "|".join(row) + "|" for row in padded), apart=True)

    def mark(self, html: str) -> str:
        self.marks.append(html)
        return LIST.of(len(self.marks) - 1)

    def item(self, indent: int, marker: Marker | None, text: str) -> None:
        is_open = indent in self.items
        self.leave_items(indent, 2)
        before, shown = self.last.get(indent, (None, 0))
        self.last = {outer: item for outer, item in self.last.items() if outer < indent}
        if task := _TASK.match(text):
            checked, label = ("", "to do") if task[2] == " " else (" checked", "done")
            box = f'<input type="checkbox" disabled{checked} aria-label="{label}" style="{_BOX}">'
            text = task[1] + self.mark(' style="list-style:none"') + self.mark(box) + text[task.end() :]
        elif marker and marker.is_parenthesised:
            text = self.mark(f""" style='list-style-type:"{marker.written} "'""") + text
        if marker:
            same_kind = before is not None and before.kind == marker.kind
            # A list that is numbered 1, 1, 1 goes on after a formula.
            shown = shown + 1 if (same_kind and is_open) or marker == before else marker.value
            if not (same_kind and is_open) and (marker.kind != "1" or (before and is_open)):
                self.emit(self.mark(f' type="{marker.kind}"'), apart=True)
            self.last[indent] = marker, shown
        self.emit("", f"{shown}. {text}" if marker else f"- {text}")
        self.items.append(indent)

    def in_paragraph(self) -> bool:
        above = self.lines[self.position - 1].strip() if self.position else ""
        return bool(above) and not (above.endswith(":") or _HEADING.match(above) or self.starts_block(above))

    def run(self) -> list[str]:
        while self.position < len(self.lines):
            line = self.lines[self.position]
            text = line.lstrip(" ")
            indent = len(line) - len(text)
            after_blank = not self.out or not self.out[-1]
            following = self.lines[self.position + 1].strip() if self.position + 1 < len(self.lines) else ""
            is_table = "|" in text and bool(TABLE_RULE.fullmatch(following))
            is_block = self.starts_block(text)
            before = self.last[indent][0] if indent in self.last else None
            ordered = item_at(
                self.lines, self.position, before, in_paragraph=self.in_paragraph(), in_list=bool(self.items)
            )
            bullet = _ITEM.match(text) if text.startswith(("-", "*", "+")) else None
            if item := ordered or (bullet and (None, bullet[2])):
                if re.match(rf"(?:(?:[-*+]|\d+\.) +){{{limits.NESTING}}}", text):
                    raise Problem(f"lists are nested more than {limits.NESTING} deep")
                self.item(indent, *item)
            elif text.strip():
                ends_item = is_block and not (self.lazy and self.is_formula(text))
                if self.items and (
                    after_blank or is_table or ends_item or _HEADING.match(text) or text[0] == ">"
                ):
                    open_items = len(self.items)
                    self.leave_items(indent, 1)
                    if len(self.items) < open_items:
                        self.out.append("")
                if not self.is_formula(text):  # only the next letter or number may go on from here
                    self.last = {
                        at: (marker if at in self.items else marker._replace(written=""), shown)
                        for at, (marker, shown) in self.last.items()
                    }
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


@remembered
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


def _with_marks(html: str, marks: list[str]) -> str:
    mark = LIST.pattern.pattern
    html = re.sub(rf"<p>{mark}</p>\s*<ol", lambda found: f"<ol{marks[int(found[1])]}", html)
    html = re.sub(
        rf"<li>(\s*(?:<p>)?{STEP}*){mark}", lambda found: f"<li{marks[int(found[2])]}>{found[1]}", html
    )
    return re.sub(mark, lambda found: box if (box := marks[int(found[1])]).startswith("<") else "", html)


def to_html(
    text: str,
    starts_block: Callable[[str], bool],
    is_formula: Callable[[str], bool],
    *,
    indented_code: bool,
    lazy_formulas: bool = False,
) -> str:
    """`starts_block` tells whether a line begins with the placeholder of a figure, a column or the like.

    With `lazy_formulas`, as in Pandoc, a formula right under an item is part of it without being indented.
    """
    text = _STEP_BEFORE_SYNTAX.sub(
        lambda step: step[1].replace(STEP, "") + (f"\n{STEP}\n\n" if step[2] else step[3] + STEP),
        text.expandtabs(4),
    )
    marks: list[str] = []
    lines = _Layout(
        text.split("\n"),
        lambda line: starts_block(line.lstrip(STEP)),
        lambda line: is_formula(line.lstrip(STEP)),
        marks,
        0,
        code=indented_code,
        lazy=lazy_formulas,
    ).run()
    html = _convert(re.sub(r"\n{3,}", "\n\n", "\n".join(lines)))
    return _with_marks(html, marks) if marks else html

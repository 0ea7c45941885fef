"""Code blocks, coloured by Pygments, with xaringan's highlighted lines."""

import re
from html import escape
from itertools import pairwise

from slidegen.lecture.syntax import without_highlights
from slidegen.support.memo import remembered

_PLAIN = ("", "output", "text", "txt", "plain")
_STAR_IS_CODE = ("md", "markdown", "c", "cpp", "c++", "css", "go", "rust", "diff", "output")
_HIGHLIGHTED = "remark-code-line-highlighted"
_LAYER, _UNMARKED = "position:absolute;inset:0;z-index:-1", ";background:var(--tint)"
_LONGEST_COLOURED = 50_000  # some lexers are slow on long input


def _without_marker(line: str, language: str) -> tuple[str, bool]:
    if language == "output":
        return line, False
    if line.rstrip().endswith("#<<"):
        return line.rstrip().removesuffix("#<<").rstrip(), True
    if (bare := without_highlights(line)) != line:
        return bare, True
    if re.match(r"\*(?!\*)", line) and language not in _STAR_IS_CODE:
        # The star takes the place of the first space of an indented line.
        return (" " if line.startswith("*  ") else "") + line[1:].removeprefix(
            "" if line.startswith("*  ") else " "
        ), True
    return line, False


def _coloured(code: str, language: str) -> list[str]:
    if language not in _PLAIN and len(code) < _LONGEST_COLOURED:
        from pygments import highlight
        from pygments.formatters.html import HtmlFormatter
        from pygments.lexers import get_lexer_by_name
        from pygments.util import ClassNotFound

        try:
            lexer = get_lexer_by_name(language, stripnl=False)
        except ClassNotFound:
            pass
        else:
            return highlight(code + "\n", lexer, HtmlFormatter(nowrap=True)).split("\n")
    return escape(code, quote=False).split("\n")


def _highlights(attributes: str) -> list[list[range]]:
    """The lines that Quarto's code-line-numbers="2-3|5" marks: at first, and after each click."""
    given = re.search(r"""code-line-numbers=["']?([\d,|\s-]+)""", attributes)
    return [
        [
            range(int(low), int(high or low) + 1)
            for low, high in re.findall(r"(\d{1,9})(?: *- *(\d{1,9}))?", part)
        ]
        for part in (given[1].split("|") if given else [""])
    ]


def clicks_in(attributes: str) -> int:
    return len(_highlights(attributes)) - 1


def _line(html: str, marked: list[bool]) -> str:
    """Each click lays a new background over the last, so a step that stays is all it takes."""
    layers = "".join(
        f'<span class="{_HIGHLIGHTED * now}" data-step="{click}" '
        f'style="{_LAYER}{_UNMARKED * (not now)}"></span>'
        for click, (before, now) in enumerate(pairwise(marked), start=1)
        if before or now
    )
    style = ' style="position:relative;isolation:isolate"' if layers else ""
    return f'<span class="remark-code-line{f" {_HIGHLIGHTED}" * marked[0]}"{style}>{layers}{html}\n</span>'


@remembered
def code_block(code: str, language: str, attributes: str = "") -> str:
    if unrun := re.fullmatch(r"\s*\{(\{.*\})\}\s*", attributes):  # {{r}} shows a chunk as it is typed
        code, language = f"```{unrun[1]}\n{code}\n```", "text"
    lines = [_without_marker(line, language) for line in code.expandtabs(4).split("\n")]
    coloured = _coloured("\n".join(text for text, _ in lines), language)
    steps = _highlights(attributes)
    body = "".join(
        _line(html, [marked or any(number in span for span in step) for step in steps])
        for number, (html, (_, marked)) in enumerate(zip(coloured, lines, strict=False), start=1)
    )
    is_output = language == "output" or (not language and code.startswith(("##", "#>")))
    kind = "output" if is_output else "source"
    if re.search(r"""code-line-numbers=(?!["']?false)|\.number-?[lL]ines""", attributes):
        kind += " numbered"
    return f'<pre class="{kind}"><code class="remark-code language-{escape(language)}">{body}</code></pre>'

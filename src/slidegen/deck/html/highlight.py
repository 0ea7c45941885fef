"""Code blocks, coloured by Pygments, with xaringan's highlighted lines."""

import re
from html import escape

from slidegen.deck.chunks.split import without_highlights
from slidegen.support.memo import remembered

_PLAIN = ("", "output", "text", "txt", "plain")
_STAR_IS_CODE = ("md", "markdown", "c", "cpp", "c++", "css", "go", "rust", "diff", "output")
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


@remembered
def code_block(code: str, language: str) -> str:
    lines = [_without_marker(line, language) for line in code.expandtabs(4).split("\n")]
    coloured = _coloured("\n".join(text for text, _ in lines), language)
    body = "".join(
        f'<span class="remark-code-line{" remark-code-line-highlighted" if marked else ""}">{html}\n</span>'
        for html, (_, marked) in zip(coloured, lines, strict=False)
    )
    is_output = language == "output" or (not language and code.startswith(("##", "#>")))
    kind = "output" if is_output else "source"
    return f'<pre class="{kind}"><code class="remark-code language-{escape(language)}">{body}</code></pre>'

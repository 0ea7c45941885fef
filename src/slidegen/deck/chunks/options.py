"""A chunk's options, from its fence, its `#|` lines or the header: as R's text, under knitr's names."""

import re
import textwrap
from collections.abc import Mapping

from slidegen.lecture.settings import Setting, Settings, read_yaml
from slidegen.rlang.literal import literal
from slidegen.support.diagnostics import Place
from slidegen.support.sentinels import VALUE

Written = dict[str, str]
OPTION_LINE = re.compile(r"(?:#|//|%%|--) ?\| ?")
# Quarto's `output`, in knitr's options.
_OUTPUT = {
    "TRUE": {"results": '"markup"', "fig.show": '"asis"'},
    "FALSE": {"results": '"hide"', "fig.show": '"hide"', "warning": "FALSE", "message": "FALSE"},
    '"asis"': {"results": '"asis"'},
}
_HELD = "slidegen-value-{}-"  # YAML is read without the marks of a placeholder


def _in_knitrs_terms(given: Written) -> Written:
    options = {name.strip().replace("-", "."): text.strip() for name, text in given.items()}
    if "echo" in options:
        is_fenced = options["echo"].strip("\"'") == "fenced"
        options |= {"echo": "TRUE", "fenced": "TRUE"} if is_fenced else {"fenced": "FALSE"}
    return _OUTPUT.get(options.get("output", "").replace("'", '"'), {}) | options


def from_fence(header: str) -> Written:
    """`echo=FALSE, fig.cap="a, b"`"""
    parts, depth = [""], 0
    for token in re.findall(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|.""", header):
        depth += (token in "([{") - (token in ")]}")
        if token == "," and not depth:
            parts.append("")
        else:
            parts[-1] += token
    pairs = (part.partition("=") for part in parts)
    return _in_knitrs_terms({name: value for name, equals, value in pairs if equals})


def _as_r(setting: Setting) -> str:
    if setting.tag in ("!expr", "!r") and isinstance(setting.value, str):
        return setting.value
    if isinstance(setting.value, list):
        is_flat = not any(isinstance(item.value, list | dict) for item in setting.value)
        return f"{'c' if is_flat else 'list'}({', '.join(map(_as_r, setting.value))})"
    return literal(setting.plain())


def _from_yaml(settings: Settings) -> Written:
    return _in_knitrs_terms({name: _as_r(setting) for name, setting in settings.items()})


def from_comments(lines: list[str], start: Place) -> Written:
    """The `#|` lines at the top of a chunk: YAML, or else as in a fence."""
    text = textwrap.dedent("\n".join(OPTION_LINE.sub("", line, count=1) for line in lines))
    if not text.strip() or re.match(r"\s*[\w.-]+\s*=", text):
        return from_fence(text.replace("\n", ","))
    text = VALUE.pattern.sub(lambda held: _HELD.format(held[1]), text)
    return {
        name: re.sub(_HELD.format(r"(\d+)"), lambda held: VALUE.of(int(held[1])), value)
        for name, value in _from_yaml(read_yaml("a chunk's #| lines", text, start).entries()).items()
    }


def from_header(execute: Settings, defaults: Mapping[str, str]) -> Written:
    options = {**defaults, **_from_yaml(execute)}
    # As in Quarto, a lecture without warnings has no messages either.
    return ({"message": options["warning"]} if "warning" in options else {}) | options

"""Math, typeset by KaTeX at build time, after mending what lecturers bring from MathJax and LaTeX."""

import json
import re
from collections.abc import Callable
from functools import cache

from slidegen.lecture.syntax import MACRO_COMMANDS
from slidegen.support import limits
from slidegen.support.diagnostics import Problem
from slidegen.support.memo import remembered
from slidegen.support.theme import VENDOR

Definitions = dict[str, str]

_SCRIPT = """
function typeset(tex, displayMode, macros) {
  const trust = ({ command, attributes }) => {
    if (command === "\\\\htmlData" && Object.keys(attributes).join() === "data-step") return true;
    throw new Error(command + " is not available");
  };
  const options = { displayMode, macros, trust, strict: "ignore", colorIsTextColor: true };
  try {
    const html = katex.renderToString(tex, { ...options, maxExpand: 20000, maxSize: 100 });
    return JSON.stringify({ html });
  } catch (error) {
    const { position } = error;
    const near = position === undefined ? "" : tex.slice(Math.max(position - 15, 0), position + 20);
    return JSON.stringify({ error: error.rawMessage ?? error.message, near, position: position ?? 0 });
  }
}
"""
_BUILT_IN = {
    r"\mbox": r"\text",
    r"\hfill": r"\quad",
    r"\mathbbm": r"\mathbb",
    r"\mathds": r"\mathbb",
    r"\textsc": r"\text",
    r"\ensuremath": "#1",
    r"\intertext": r"\mathrlap{\text{#1}}\\",
    r"\shortintertext": r"\intertext",
    # KaTeX's fonts have no double-struck digit.
    r"\blackboardOne": r'\html@mathml{\mathord{\mathrm{1}\mkern-4.5mu\mathrm{l}}}{\char"1D7D9}',
}
_REWRITES = (
    (r"\\(?:mathbbm?|mathds|Bbb)\s*(?:\{\s*1\s*\}|1)", r"{\\blackboardOne}"),
    (r"\\(?:label|require)\s*\{[^{}]*\}", ""),
    (r"\\begin\{eqnarray\*?\}", r"\\begin{darray}{rcl}"),
    (r"\\end\{eqnarray\*?\}", r"\\end{darray}"),
    (r"\\(begin|end)\{(?:multline\*?|displaymath)\}", r"\\\1{gather*}"),
    (r"\\(begin|end)\{(align|alignat|equation|gather)\}", r"\\\1{\2*}"),
    (r"([_^])(\\color\{[^{}]*\}\{(?:[^{}]|\{[^{}]*\})*\})", r"\1{\2}"),
    (r"([_^])(\\(?:boldsymbol|bm)\{[^{}]*\})", r"\1{\2}"),
    (r"(?<!\\)#(?= )", r"\\#"),
    (r"(?<=[\d}])%", r"\\%"),  # 95% is a percentage, not the start of a comment
)
_DISPLAY_ONLY = re.compile(r"\\begin\{(?:align|alignat|equation|gather|split)\*?\}|\\tag\b")
_DEFINITION = re.compile(
    rf"\\(?P<command>{MACRO_COMMANDS})(?P<star>\*?)\s*"
    r"\{?\s*(?P<name>\\(?:[A-Za-z]+|.))\s*\}?\s*(?:\[\d\]|(?:#\d)*)\s*\{"
)
_DEFINED_COLOUR = re.compile(r"\\definecolor\{([\w-]+)\}\{(rgb|RGB|HTML|gray)\}\{([\w., ]+)\}")
_USED_COLOUR = re.compile(r"(\\(?:(?:text)?color|colorbox)\s*)(?:\[(rgb|RGB|HTML|gray)\])?\{(\\?[\w., -]+)\}")
_COLOUR = "colour "  # before its name, among the macros
_STEP = r"^[ \t]*--[ \t]*$"
_TOKEN = re.compile(
    rf"(?P<step>{_STEP})|(?P<comment>%.*)|(?P<edge>&|\\\\(?:\[[^\]]*\])?|\\(?:hline|cr)\b)"
    r"|(?P<open>\{|\\begin\{\w+\*?\}|\\left(?![A-Za-z]))|(?P<close>\}|\\end\{\w+\*?\}|\\right(?![A-Za-z]))|\\.|(?s:.)",
    re.MULTILINE,
)


class BadTex(Problem):
    def __init__(self, message: str, line: int) -> None:
        super().__init__(message)
        self.line = line


@cache
def _engine() -> Callable[[str], str]:
    try:
        import quickjs

        context = quickjs.Context()
        context.set_max_stack_size(500_000)  # well within the smallest real stack, which is Windows'
        context.set_memory_limit(200_000_000)
    except ImportError:  # there is no quickjs wheel for Intel Macs or Windows on ARM
        from py_mini_racer import MiniRacer

        context = MiniRacer()
    context.eval((VENDOR / "katex.js").read_text(encoding="utf-8") + _SCRIPT)
    evaluate: Callable[[str], str] = context.eval
    return evaluate


def _hex(model: str, parts: str) -> str:
    if model == "HTML":
        return parts
    levels = [
        float(part) * (1 if model == "RGB" else 255) for part in re.findall(r"\d{0,3}\.\d+|\d{1,3}", parts)
    ]
    return "".join(f"{min(round(level), 255):02x}" for level in levels) * (3 if model == "gray" else 1)


def _with_colours(tex: str, macros: Definitions) -> str:
    """KaTeX reads six hex digits as a colour, also in a macro, where # would start an argument."""

    def spelt(use: re.Match[str]) -> str:
        name = use[3] if use[3] in macros else use[3].removeprefix("\\")  # MathJax lets {\red} pass
        return f"{use[1]}{{{_hex(use[2], name) if use[2] else macros.get(_COLOUR + name, name)}}}"

    return _USED_COLOUR.sub(spelt, tex)


def _mended(tex: str, macros: Definitions) -> str:
    def whole(script: re.Match[str]) -> str:
        """A macro that stands for one bold symbol is one subscript."""
        is_symbol = re.fullmatch(r"\\(?:boldsymbol|bm)\{[^{}#]*\}", macros.get(script[2], ""))
        return f"{script[1]}{{{script[2]}}}" if is_symbol else script[0]

    tex = re.sub(r"([_^])(\\[A-Za-z]+)", whole, tex)
    for pattern, replacement in _REWRITES:
        tex = re.sub(pattern, replacement, tex)
    return _with_colours(tex, macros)


def take_definitions(tex: str) -> tuple[str, Definitions]:
    """The formula without its \\newcommand and the like, and the macros that those define."""
    macros: Definitions = {
        _COLOUR + name: _hex(model, parts) for name, model, parts in _DEFINED_COLOUR.findall(tex)
    }
    tex = _DEFINED_COLOUR.sub("", tex)
    while match := _DEFINITION.search(tex):
        depth = 1
        for brace in re.compile(r"\\.|[{}]").finditer(tex, match.end()):
            depth += (brace[0] == "{") - (brace[0] == "}")
            if not depth:
                break
        else:
            break  # KaTeX will say what is missing
        body = tex[match.end() : brace.start()]
        is_operator = match["command"] == "DeclareMathOperator"
        macros[match["name"]] = rf"\operatorname{match['star']}{{{body}}}" if is_operator else body
        tex = tex[: match.start()] + "\n" * tex.count("\n", match.start(), brace.end()) + tex[brace.end() :]
    return tex, macros


def _with_steps(tex: str) -> tuple[str, int]:
    """Wrap whatever follows each `--`, cell by cell, so that the alignment holds."""
    parts: list[str] = []
    wrappers: list[tuple[int, int]] = []  # the depth and step of each that is open
    depth = step = 0
    for token in _TOKEN.finditer(tex):
        kind = token.lastgroup
        starts = (
            step > (wrappers[-1][1] if wrappers else 0) and kind in (None, "open") and not token[0].isspace()
        )
        if wrappers and wrappers[-1][0] == depth and (starts or kind in ("step", "edge", "close")):
            wrappers.pop()
            parts.append("}")
        if starts:
            wrappers.append((depth, step))
            parts.append(rf"\htmlData{{step={step}}}{{")
        step += kind == "step"
        depth += (kind == "open") - (kind == "close")
        parts.append("" if kind in ("step", "comment") else token[0])
    return "".join(parts) + "}" * len(wrappers), step


@remembered
def _katex(tex: str, display: bool, macros: Definitions) -> dict[str, str]:
    result: dict[str, str] = json.loads(
        _engine()(f"typeset(...{json.dumps([tex, display, _BUILT_IN | macros])})")
    )
    if "html" in result:
        # The TeX itself stays behind: it may hold comments, and it is a tenth of the weight.
        result["html"] = re.sub(
            r'(?s)<annotation .*?</annotation>|</?semantics>| xmlns="[^"]*MathML"', "", result["html"]
        )
    return result


def refuse_unclear_percent(written: str) -> None:
    """After a brace, % may be a percent sign or may start a comment, whose words must not show."""
    if found := re.search(r"(?<!\\)\}% *[^\W\d]{2}.*", written):
        message = f"'{found[0][1:30]}' may be a comment; put a space before the %, or write \\% for percent"
        raise BadTex(message, written.count("\n", 0, found.start()))


def typeset(tex: str, display: bool, macros: Definitions) -> tuple[str, int]:
    """The HTML, and the number of clicks inside it."""
    if len(tex) > limits.BLOCK_CHARS:
        raise Problem(f"this formula is longer than {limits.BLOCK_CHARS} characters")
    tex = _mended(tex, macros)
    macros = {
        name: _mended(body, macros) if re.search(r"color|1\}", body) else body
        for name, body in macros.items()
    }
    tex = re.sub(
        r"\\(?:text[a-z]{0,2}|mbox)\{[^{}$]*\}",
        lambda text: re.sub(r"(?<!\\)([_%&#])", r"\\\1", text[0]),
        tex,
    )
    if not re.sub(r"\\(?:begin|end)\{\w+\*?\}|\s", "", tex):
        return "", 0
    tex, clicks = _with_steps(tex) if re.search(_STEP, tex, re.MULTILINE) else (tex, 0)
    result = _katex(tex, display or bool(_DISPLAY_ONLY.search(tex)), macros)
    if "error" in result:
        near = " ".join(result["near"].split())
        if "call stack" in result["error"]:
            raise BadTex("bad TeX: this is nested too deeply; does a macro call itself?", 0)
        message = f"bad TeX: {result['error'].replace('EOF', 'the end')}" + (
            f", near '{near}'" if near else ""
        )
        raise BadTex(message, tex.count("\n", 0, int(result["position"])))
    return result["html"], clicks

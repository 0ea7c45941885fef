"""`curve`: formulas as they are, such as loss functions and links."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from slidegen.bayes.numeric.formula import Formula
from slidegen.figures.arguments import labelled, letters, optional_pair
from slidegen.figures.figure import Figure, Range, Spec, Subject, at_most, pair
from slidegen.figures.labels import label_text, symbol_text, without_tex
from slidegen.support.diagnostics import Problem
from slidegen.support.language import listed
from slidegen.support.lazy import np
from slidegen.support.memo import remembered
from slidegen.support.printing import as_range, as_text, parameter

if TYPE_CHECKING:
    from slidegen.figures.marks import Panel

_MOST_FORMULAS = 12
_SIGNS = {"-": "−", "*": "·", "<=": "≤", ">=": "≥", "!=": "≠", "==": "="}
_NAME = re.compile(r"(?<![\w.])[^\W\d]\w*\b(?!\s*\()")


@dataclass(frozen=True)
class Graphs(Subject):
    formulas: tuple[Formula, ...]
    names: tuple[str, ...]
    ylim: Range | None
    steps: bool

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.kinds.tracing import panel_of

        assert spec.xlim
        return [panel_of(self, spec.xlim)]


@remembered
def _landmarks(formula: Formula, low: float, high: float) -> list[tuple[float, float]]:
    """Some points on it, for the description; none if it has no value anywhere."""
    with np.errstate(all="ignore"):
        for count in (5, 2001):
            x = np.array([float(f"{at:.12g}") for at in np.linspace(low, high, count)])
            y = formula(x).value
            known = [(float(at), float(value)) for at, value in zip(x, y, strict=True) if abs(value) <= 1e300]
            if known:
                noise = 1e-14 * float(np.median([abs(value) for _, value in known]))  # sin(pi) is 0
                return [(at, value * (abs(value) > noise)) for at, value in known[:: max(len(known) // 4, 1)]]
    return []


def _letter(name: str) -> str:
    greek = symbol_text(f"\\{name}")
    return name if "$" in greek else greek


def _written(text: str) -> str:
    """With the signs that a blackboard has."""
    text = _NAME.sub(lambda name: _letter(name[0]), " ".join(text.replace("**", "^").split()))
    text = re.sub(r" ?\^ ?([23])(?![\w.]| ?\^)", lambda power: "²³"[int(power[1]) - 2], text)
    return re.sub("|".join(map(re.escape, _SIGNS)), lambda sign: _SIGNS[sign[0]], text)


def _variable(texts: list[str]) -> str:
    """A formula may call it p or theta, as long as there is only the one."""
    names = {name for text in texts for name in _NAME.findall(text)} - {"e", "pi"}
    return names.pop() if len(names) == 1 else "x"


def curve(
    digits: int,
    what: Any,
    *,
    xlim: Any = None,
    ylim: Any = None,
    labels: Any = (),
    steps: bool = False,
    anonymous: bool = False,
) -> Figure:
    texts, given = labelled(what, "formulas", labels)
    if not all(isinstance(text, str) for text in texts):
        raise Problem(
            'curve() takes a formula in quotes, or a list of them, as in curve("abs(x - 3)", xlim=(0, 6))'
        )
    at_most(len(texts), _MOST_FORMULAS, "formulas")
    if xlim is None:
        raise Problem("curve() needs the range to draw, as in xlim=(0, 6)")
    window, variable = pair("xlim", xlim), _variable(texts)
    names = given or (letters(len(texts)) if anonymous else list(map(_written, texts)))
    formulas, sentences = tuple(Formula(str(text), variable) for text in texts), []
    ends = as_range(map(parameter, window))
    for formula, name in zip(formulas, names, strict=True):
        _ = formula.tree  # which checks it
        if not (points := _landmarks(formula, float(window[0]), float(window[1]))):
            raise Problem(f"{formula.text} has no value anywhere from {ends}")
        values = listed(f"{as_text(y, 2 if anonymous else digits)} at {as_text(x, 6)}" for x, y in points)
        sentences.append(f"{without_tex(name)} is {values}.")
    if anonymous and not given and len(names) == 1:
        names = [""]
    subject = Graphs(formulas, tuple(map(label_text, names)), optional_pair("ylim", ylim), bool(steps))
    letter = _letter(variable)
    spec = Spec(subject, letter, f"f({letter})", clicks=len(texts) - 1 if steps else 0, xlim=window)
    return Figure(spec, f"A graph from {ends}. {' '.join(sentences)}")

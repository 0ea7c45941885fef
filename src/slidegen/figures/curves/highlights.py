"""What a lecturer points out on a curve: points, shading, intervals, the mean and the mode."""

import math
from dataclasses import dataclass, replace
from typing import Any

from slidegen.bayes.distribution import number, probability
from slidegen.bayes.families.finite import Named
from slidegen.figures.arguments import items_of
from slidegen.figures.curves.names import interval_text
from slidegen.figures.curves.subject import Curve, curves_of
from slidegen.figures.figure import Figure, Range, at_most, pair
from slidegen.figures.labels import without_tex
from slidegen.support import limits
from slidegen.support.diagnostics import Problem
from slidegen.support.printing import as_percent, as_range, as_text, in_full, parameter


@dataclass(frozen=True)
class _Highlights:
    points: tuple[float, ...]
    shade: tuple[Range, ...]
    level: float | None
    is_densest: bool
    summaries: tuple[str, ...]
    digits: int

    def put_on(self, curve: Curve, letter: str) -> tuple[Curve, list[str], list[str]]:
        """The marked curve, lines for the panel's note, and sentences for the alt text."""
        target, digits = curve.distribution, self.digits
        pins, notes, words, shade = [], [], [], self.shade
        if isinstance(target, Named) and (shade or self.points):
            raise Problem("these are names, not numbers, so there is no range or point to mark")
        for x in self.points:
            height = as_text(target.pmf(x) if target.discrete else target.pdf(x), digits)
            pins.append((x, f"{letter}({in_full(x)}) = {height}"))
            words.append(f"At {in_full(x)} it is {height}")
        if shade:
            first, *others = sorted((target.prob(*ends) for ends in shade), reverse=True)
            notes.append(f"{as_percent(first + sum(others) if any(others) else first)} shaded")
            words.append(
                f"{notes[-1]}, from {' and '.join(as_range(map(parameter, ends)) for ends in shade)}"
            )
        if self.level:
            shade = (target.hdi(self.level) if self.is_densest else target.interval(self.level),)
            interval = f"{as_percent(self.level)} {'HDI' if self.is_densest else 'interval'}"
            ends = interval_text(target, shade[0], digits, "\n")
            notes.append(f"{interval}\n{ends}")
            words.append(f"{interval} shaded, {ends}".replace("\n", " "))
        for name in self.summaries:
            value = target.reported(name)
            if isinstance(value, str) or math.isinf(value):  # nowhere to draw it, so say it
                said = f"{name}: {value if isinstance(value, str) else 'infinite'}"
                notes.append(said)
            else:
                said = f"{name} {as_text(value, digits)}"
                pins.append((value, said))
            words.append(f"Marked {said}")
        return replace(curve, pins=tuple(pins), shade=shade), notes, words


def _ranges(shade: Any) -> tuple[Range, ...]:
    """One pair or a list of them, joined where they meet, so that no mass counts twice."""
    is_list = isinstance(shade, list | tuple) and shade and isinstance(shade[0], list | tuple)
    joined: list[Range] = []
    for low, high in sorted(pair("shade", ends, infinite=True) for ends in (shade if is_list else [shade])):
        if joined and low <= joined[-1][1]:
            low, high = joined[-1][0], max(high, joined.pop()[1])
        joined.append((low, high))
    at_most(len(joined), limits.CURVES, "shaded ranges")
    return tuple(joined)


def level_of(interval: Any, hdi: Any) -> tuple[float | None, bool]:
    """The level that is asked for, if any, and whether it is of highest density."""
    given = {
        name: value for name, value in (("interval", interval), ("hdi", hdi)) if value not in (None, False)
    }
    if len(given) > 1:
        raise Problem("give interval or hdi, not both")
    levels = (probability(name, 0.95 if value is True else value) for name, value in given.items())
    return next(levels, None), "hdi" in given


def highlighted(
    figure: Figure,
    digits: int,
    at: Any = None,
    shade: Any = None,
    interval: Any = None,
    mean: bool = False,
    mode: bool = False,
    hdi: Any = None,
) -> Figure:
    if shade is not None and level_of(interval, hdi)[0]:
        raise Problem("give shade or interval, not both")
    given = items_of(at)
    highlights = _Highlights(
        tuple(x if isinstance(x, float) and math.isfinite(x) else number("at", x) for x in given),
        () if shade is None else _ranges(shade),
        *level_of(interval, hdi),
        tuple(name for name, wanted in (("mean", mean), ("mode", mode)) if wanted),
        digits,
    )
    subject, panels, words = curves_of(figure), [], [figure.alt]
    for panel in subject.overlays:
        curves, notes = list(panel.curves), []
        marked = [index for index, curve in enumerate(curves) if curve.highlighted]
        if given:
            at_most(len(given) * len(marked), limits.CURVES, "marks")
        for index in marked:
            curve = curves[index]
            role = "" if subject.nameless else curve.distribution.about.role
            letter = "P" if curve.distribution.discrete else "L" if role == "likelihood" else "f"
            curve, lines, sentences = highlights.put_on(curve, letter)
            whose = f"{without_tex(panel.title)}: " if subject.apart else ""
            if len(marked) > 1:  # the legend says whose each number is, and there none lies on a curve
                remarks = (*(label for _, label in curve.pins), *lines)
                curve = replace(curve, pins=tuple((x, "") for x, _ in curve.pins), remarks=remarks)
                whose, lines = f"{whose}{without_tex(role if role == curve.role else curve.name)}: ", []
            curves[index] = curve
            notes += lines
            words += [f"{whose}{sentence}." for sentence in sentences]
        panels.append(replace(panel, curves=tuple(curves), note="\n".join(notes)))
    spec = replace(figure.spec, subject=replace(subject, overlays=tuple(panels)))
    return replace(figure, spec=spec, alt=" ".join(words))

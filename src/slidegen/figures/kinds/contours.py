"""Two of a written model's unknowns together: the regions that hold given shares of their mass."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from slidegen.bayes.distribution import Distribution, as_list, probability
from slidegen.bayes.numeric.evaluate import evaluate
from slidegen.bayes.written.quantity import Joint, Quantity
from slidegen.bayes.written.scenario import Written
from slidegen.figures.arguments import optional_pair
from slidegen.figures.curves.names import axis_label, describe, is_of_written
from slidegen.figures.curves.unknowns import Unknown, elements
from slidegen.figures.curves.window import union
from slidegen.figures.figure import Figure, Range, Spec, Subject, at_most
from slidegen.figures.labels import without_tex
from slidegen.support.diagnostics import Problem
from slidegen.support.expression import Expression
from slidegen.support.language import listed
from slidegen.support.lazy import Array, np
from slidegen.support.memo import remembered
from slidegen.support.printing import as_percent, in_full

if TYPE_CHECKING:
    from slidegen.figures.marks import Panel
    from slidegen.figures.regions import Contour

_USAGE = 'contours() takes a written model and two of its names, as in contours(kids, "a", "b")'
_MOST_LEVELS = 6
_HIGHEST = 0.995  # beyond this, too few points lie outside


def _points(joint: Joint, formulas: Sequence[Expression]) -> tuple[Array, Array, Array]:
    with np.errstate(all="ignore"):
        cloud, *_ = next(joint.clouds(formulas))
        x, y = (np.broadcast_to(evaluate(item, cloud.values), cloud.weights.shape) for item in formulas)
    return x, y, cloud.weights


@remembered
def _correlation(joint: Joint, formulas: Sequence[Expression]) -> float:
    """To two places, or as many as tell it from 1."""
    x, y, weights = _points(joint, formulas)
    (first, both), (_, second) = np.cov(x, y, aweights=weights)
    found = float(both / math.sqrt(first * second))
    return round(found, max(2, -math.floor(math.log10(max(1 - abs(found), 1e-9) * 1.05)))) + 0.0


@dataclass(frozen=True)
class Joints(Subject):
    layers: tuple[tuple[Joint, str], ...]  # each with its role; the last is on top
    formulas: tuple[Expression, ...]
    masses: tuple[float, ...]
    steps: bool = False

    def regions(self, joint: Joint) -> "list[Contour]":
        from slidegen.figures.regions import densest_regions

        return densest_regions(
            *_points(joint, self.formulas), self.masses, list(map(joint.range_of, self.formulas))
        )

    def window(self, found: "Sequence[list[Contour]]") -> tuple[Range, Range]:
        """All of the top layer. A prior's heavy tails may run off."""
        from slidegen.figures.regions import extent

        sides = []
        for side, formula in enumerate(self.formulas):
            ranges = [extent(found[-1])[side]]
            for contours in found[:-1]:
                every = [extent([contour])[side] for contour in contours]
                ranges += [own for own in every if own[1] - own[0] < 4 * (every[0][1] - every[0][0])]
            low, high = union(ranges)
            (first, last), margin = self.layers[-1][0].range_of(formula), 0.1 * (high - low)
            sides.append((max(low - margin, first), min(high + margin, last)))
        return sides[0], sides[1]

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.marks import Axis, Mark, Panel
        from slidegen.figures.regions import mass_labels, outline

        found = [self.regions(joint) for joint, _ in self.layers]
        x, y = self.window(found)
        x, y, is_alone = spec.xlim or x, spec.ylim or y, len(found) == 1
        marks: list[Mark] = []
        labelled = []
        for order, ((_, role), contours) in enumerate(zip(self.layers, found, strict=True)):
            for index, contour in enumerate(contours):
                whose = {"role": role, "step": self.steps * (index if is_alone else order)}
                name = "" if is_alone else style["roles"][role]["name"]
                marks += outline(contour, label=name, **whose)
                labelled.append((contour, whose))
        font = style["font_size"]
        marks += mass_labels(
            labelled, (x, y), (max(spec.size[0] - 6 * font, 50), max(spec.size[1] - 4.6 * font, 50))
        )
        return [Panel(marks, Axis(*x), Axis(*y), self.layers[0][1] if is_alone else "")]


def _named(scenario: Written, name: Any) -> Any:
    if isinstance(name, Distribution):
        return name
    found = elements(scenario, name)
    if len(found) != 1:
        raise Problem(f'there is a {name} for each group; name one, as in "{found[0] if found else name}"')
    return Unknown(scenario, found[0], is_prior=not scenario.model.informed).shown


def _two(given: Sequence[Any]) -> list[Distribution]:
    first, *rest = given or [None]
    scenario = getattr(first, "_scenario", first)
    if isinstance(scenario, Written):
        if first is not scenario and first is not scenario.posterior and first is not scenario.prior:
            raise Problem(f"this has a value for each name; give two, such as {first._example}")
        if not rest and len(own := scenario.unknowns()) == 2:
            rest = list(own)
        given = [_named(scenario, name) for name in rest]
        if first is scenario.prior:
            given = [Unknown(scenario, elements(scenario, name)[0], is_prior=True).shown for name in rest]
    if len(given) != 2 or not all(map(is_of_written, given)):
        hint = "; to draw an expression, define it in the model with =" if len(given) == 2 else ""
        raise Problem(_USAGE + hint)
    return list(given)


def _joint_of(shown: Sequence[Distribution]) -> tuple[Joint, tuple[Expression, ...]]:
    first, second = (item.variable for item in shown)
    if not (isinstance(first, Quantity) and isinstance(second, Quantity)):
        name = next(item.about.symbol for item in shown if not item.proper)
        raise Problem(f"the prior of {name} is improper, so it has no contours")
    if first.joint is not second.joint:
        raise Problem("these two have no joint distribution: take both from the posterior of one model")
    if first.source.fresh and second.source.fresh and first.row is not second.row:
        raise Problem("these are of two new rows; take both from one, after {% set new = kids.at(...) %}")
    if first.formula == second.formula:
        raise Problem("contours() needs two different unknowns")
    fresh = tuple(dict.fromkeys((*first.source.fresh, *second.source.fresh)))
    return replace(first.source, fresh=fresh), (first.formula, second.formula)


def contours(
    digits: int,
    *given: Any,
    prior: bool = False,
    levels: Any = (0.5, 0.8, 0.95),
    steps: bool = False,
    ylim: Any = None,
) -> Figure:
    shown = _two(given)
    joint, formulas = _joint_of(shown)
    masses = sorted({probability("levels", level) for level in as_list(levels)})
    at_most(len(masses), _MOST_LEVELS, "levels")
    if masses[0] < 0.05 or masses[-1] > _HIGHEST:
        raise Problem(f"a contour holds from 0.05 to {_HIGHEST} of the mass")
    layers = [(joint, "prior" if joint.is_prior else "posterior")]
    if prior and not joint.is_prior:
        layers.insert(0, (replace(joint, is_prior=True), "prior"))
    try:
        layers[0][0].needs(formulas)
    except Problem as problem:
        hint = "; leave prior=true out, or give it a proper prior" if layers[1:] else ""
        raise Problem(
            problem.message.replace("this has no distribution", "it has no contours") + hint
        ) from None
    if counts := [item.about.symbol for item in shown if item.discrete]:
        raise Problem(f"contours are for continuous quantities, and {counts[0]} is not one")
    xlabel, ylabel = map(axis_label, shown)
    said = [describe(item, digits) for item in shown]
    alt = (
        f"Contours that hold {listed(map(as_percent, masses))} of the joint {layers[-1][1]}"
        f"{', over those of the prior' if layers[1:] else ''}. "
        f"Across, {xlabel}: {said[0]}. Up, {ylabel}: {said[1]}."
    )
    if all(" sd " in words and "∞" not in words for words in said):
        alt += f" Their correlation is about {in_full(_correlation(joint, formulas))}."
    subject = Joints(tuple(layers), formulas, tuple(masses), bool(steps))
    clicks = (1 if layers[1:] else len(masses) - 1) if steps else 0
    spec = Spec(subject, xlabel, ylabel, clicks=clicks, compares=True, ylim=optional_pair("ylim", ylim))
    return Figure(spec, without_tex(alt))

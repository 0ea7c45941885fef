"""What a distribution is called in a figure, and in its description."""

import re
from collections.abc import Sequence

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.families.finite import Listed, Named
from slidegen.bayes.scenario import Imported, Scenario, Stated
from slidegen.figures.curves.subject import Curve
from slidegen.figures.labels import label_text, symbol_text
from slidegen.support.diagnostics import Problem
from slidegen.support.language import listed
from slidegen.support.printing import as_percent, as_range, as_text

_FEW = 6  # so many values can each have their probability written


def is_written(value: object) -> bool:
    """Asked without loading the code of written models."""
    return isinstance(value, Stated) and not isinstance(value, Scenario | Imported)


def is_of_written(value: object) -> bool:
    return isinstance(value, Distribution) and is_written(value.scenario)


def axis_label(distribution: Distribution) -> str:
    about = distribution.about
    symbol = symbol_text(about.symbol)
    if not about.label:
        return symbol
    label = label_text(about.label)
    if about.role == "predictive" and re.fullmatch(r"[^\W\d]{2}.*", symbol):  # a column's name is no symbol
        return label
    return label if not symbol or symbol in label.split() or "$" in about.label else f"{label} ({symbol})"


def shared_axis_label(shown: Sequence[Distribution]) -> str:
    """Only what is true of them all. One that is from no scenario takes the others' name."""
    named = [item for item in shown if item.about.symbol != "x" or is_of_written(item)] or shown
    for labels in ({axis_label(item) for item in named}, {symbol_text(item.about.symbol) for item in named}):
        if len(labels) == 1:
            return labels.pop()
    stems = {re.sub(r"\[.*?\]", "", axis_label(item)) for item in named}  # θ[A] and θ[B] are both a θ
    return stems.pop() if len(stems) == 1 else "value"


def scenario_name(distribution: Distribution) -> str:
    return distribution.about.scenario.replace("_", " ")


def role_name(distribution: Distribution) -> str:
    role, seen = distribution.about.role, distribution.about.seen
    return {
        "likelihood": "scaled likelihood",
        "predictive": "predictive" if seen else "prior predictive",
    }.get(role, role)


def short_name(distribution: Distribution) -> str:
    # A likelihood is not a belief about the parameter, so its family name would mislead.
    if distribution.about.role == "likelihood":
        return "" if isinstance(distribution, Named) else distribution.about.seen
    if not distribution.proper:
        return "improper, flat" if str(distribution) == "density ∝ 1" else f"improper {distribution}"
    return str(distribution) if distribution.parameters else ""


def full_name(distribution: Distribution) -> str:
    joint = ", " if distribution.about.role == "likelihood" or not distribution.proper else " "
    return joint.join(filter(None, (role_name(distribution), short_name(distribution))))


def distinct_names(shown: Sequence[Distribution]) -> list[str]:
    """The first way of naming them that tells them all apart."""
    scenarios, roles = ([name(item) for item in shown] for name in (scenario_name, role_name))
    symbols = [symbol_text(item.about.symbol) for item in shown]
    if len(set(symbols)) > 1 and all(is_of_written(item) for item in shown):
        ways = [
            symbols,
            *([f"{a}, {b}" for a, b in zip(symbols, more, strict=True)] for more in (roles, scenarios)),
        ]
        if names := next((way for way in ways if len(set(way)) == len(way)), None):
            return names
    own = [
        full_name(item) if item.about.role == "likelihood" else short_name(item) or str(item)
        for item in shown
    ]
    whose = [f"{scenario} {role}".strip() for scenario, role in zip(scenarios, roles, strict=True)]
    if len(set(roles)) == 1:
        whose = scenarios
    elif len(set(scenarios)) == 1:
        whose = roles
    ways = [[known or name for known, name in zip(whose, own, strict=True)], own]
    both = [f"{known} {name}".strip() for known, name in zip(whose, own, strict=True)]
    return next((names for names in ways if len(set(names)) == len(names)), both)


def share_held(distribution: Distribution, ends: tuple[float, float]) -> str:
    share = distribution.prob(*ends)
    return f"holds {'every draw' if distribution.family == 'draws' and share == 1 else as_percent(share)}"


def interval_text(distribution: Distribution, ends: tuple[float, float], digits: int, gap: str = " ") -> str:
    """A discrete interval holds more than its level, and says how much."""
    held = f"{gap}({share_held(distribution, ends)})" if distribution.discrete else ""
    return as_range(ends, digits) + held


def describe(distribution: Distribution, digits: int) -> str:
    name = full_name(distribution) or ("distribution" if distribution.discrete else "density")
    if not distribution.proper:
        return name
    if isinstance(distribution, Listed) and (
        len(distribution.points) <= _FEW or isinstance(distribution, Named)
    ):
        pairs = zip(distribution.points, distribution.weights, strict=True)
        return f"{name} with " + listed(
            f"{as_text(mass, digits)} on {distribution.spelt(x)}" for x, mass in pairs
        )
    if distribution.about.role == "likelihood":
        peak = distribution.reported("mode")
        return f"scaled likelihood peaking at {peak if isinstance(peak, str) else as_text(peak, digits)}"
    try:
        mean, sd = (as_text(distribution.reported(part), digits) for part in ("mean", "sd"))
    except Problem:
        return f"{name} with median {as_text(distribution.median, digits)}"
    return f"{name} with mean {mean} and sd {sd}"


def curve_of(distribution: Distribution, step: int = 0, digits: int = 0) -> Curve:
    """With `digits`, a few bars have their heights written on them."""
    masses = (
        distribution.weights if isinstance(distribution, Listed) and len(distribution.points) <= _FEW else []
    )
    tags = tuple(
        as_text(mass, digits) for mass in masses if digits and distribution.about.role != "likelihood"
    )
    return Curve(distribution, distribution.about.role or "other", short_name(distribution), step, tags=tags)

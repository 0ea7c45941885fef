"""What a distribution is called in a figure, and in its description."""

from slidegen.bayes.distribution import Distribution
from slidegen.figures.curves.subject import Curve
from slidegen.figures.labels import label_text, symbol_text
from slidegen.support.diagnostics import Problem
from slidegen.support.printing import as_text


def axis_label(distribution: Distribution) -> str:
    about = distribution.about
    symbol = symbol_text(about.symbol)
    if not about.label:
        return symbol
    label = label_text(about.label)
    return label if symbol in label.split() or "$" in about.label else f"{label} ({symbol})"


def short_name(distribution: Distribution) -> str:
    # A likelihood is not a belief about the parameter, so its family name would mislead.
    if distribution.about.role == "likelihood":
        return distribution.about.seen
    return str(distribution) if distribution.parameters else ""


def full_name(distribution: Distribution) -> str:
    if distribution.about.role == "likelihood":
        return f"scaled likelihood, {short_name(distribution)}"
    return " ".join(filter(None, (distribution.about.role, short_name(distribution))))


def describe(distribution: Distribution, digits: int) -> str:
    if distribution.about.role == "likelihood":
        return f"scaled likelihood peaking at {as_text(distribution.reported('mode'), digits)}"
    name = full_name(distribution) or "density"
    try:
        mean, sd = (as_text(distribution.reported(part), digits) for part in ("mean", "sd"))
    except Problem:
        return f"{name} with median {as_text(distribution.median, digits)}"
    return f"{name} with mean {mean} and sd {sd}"


def curve_of(distribution: Distribution, step: int = 0) -> Curve:
    return Curve(distribution, distribution.about.role or "other", short_name(distribution), step)

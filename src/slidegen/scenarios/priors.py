"""The ways to state a prior in the header."""

import inspect
import math
import re
from collections.abc import Callable
from dataclasses import replace

from slidegen.bayes.distribution import Distribution, number, positive
from slidegen.bayes.families.base import PriorFamily
from slidegen.bayes.families.finite import Listed, tidied
from slidegen.bayes.families.improper import Improper, member
from slidegen.bayes.families.named import DISTRIBUTIONS
from slidegen.bayes.models.base import Model
from slidegen.bayes.numeric.formula import Formula
from slidegen.bayes.priors import tuning
from slidegen.bayes.priors.density import FormulaDensity
from slidegen.bayes.priors.from_formula import has_finite_area
from slidegen.lecture.settings import Setting, Settings
from slidegen.scenarios.listed import listed_numbers
from slidegen.support.diagnostics import Problem, counted, unknown
from slidegen.support.printing import in_full

Family = type[PriorFamily]
# Given the keys, in the order of the form; the model's family; and the scenario's symbol.
Reading = Callable[[Settings, Family, str], Distribution]
_CALL = re.compile(r"([A-Za-z][\w -]*?) ?\((.*)\)")


def _by_parameters(fields: Settings, family: Family, symbol: str) -> Distribution:
    return member(family, *family.spelt({key: entry.number() for key, entry in fields.items()}))


def _by_moments(fields: Settings, family: Family, symbol: str) -> Distribution:
    mean, spread = (entry.number() for entry in fields.values())
    if spread == math.inf and not family.spellings:
        return member(family, mean, spread)
    return tuning.from_sd(family, mean, positive("var", spread) ** 0.5 if "var" in fields else spread)


def _by_range(fields: Settings, family: Family, symbol: str) -> Distribution:
    mass = fields["mass"].number() if "mass" in fields else 0.95
    return tuning.from_range(family, fields["mean"].number(), fields["between"].pair(), mass)


def _by_quantiles(fields: Settings, family: Family, symbol: str) -> Distribution:
    entries = fields["quantiles"].entries().values()
    shares = {Setting("a quantile", entry.name, entry.place).number(): entry.number() for entry in entries}
    return tuning.from_quantiles(family, shares)


def _by_formula(fields: Settings, family: Family, symbol: str) -> Distribution:
    support = fields["support"].pair() if "support" in fields else family.support
    formula = Formula(fields["pdf"].text(), symbol.lstrip("\\"))
    density = FormulaDensity(formula, *support)
    return density if has_finite_area(density) else Improper(formula, support)


def weights_of(items: list[tuple[Setting, float]]) -> list[float]:
    for item, weight in items:
        if not 0 <= weight < math.inf:
            fault = "negative" if weight < 0 else "infinite"
            raise item.problem(f"a prior weight cannot be {fault}, as {in_full(weight)} is")
    if not any(weight for _, weight in items):
        raise Problem("the prior's weights are all 0; give some hypothesis a weight", key="weights")
    return [weight for _, weight in items]


def _by_values(fields: Settings, family: Family, symbol: str) -> Distribution:
    values, *given = (listed_numbers(entry, whole=False, yes_or_no=False) for entry in fields.values())
    seen = set()
    for item, value in values:
        if tidied(number("values", value)) in seen:
            raise item.problem(f"{in_full(value)} is among the prior's values twice")
        seen.add(tidied(value))
    if not values or (given and len(given[0]) != len(values)):
        have = f"{counted(len(values), 'value')} and {counted(len(given[0]) if given else 0, 'weight')}"
        raise Problem(f"the prior has {have}; list the values, with a weight for each", key="weights")
    return Listed.of([value for _, value in values], weights_of(given[0]) if given else [1] * len(values))


_FORMS: dict[tuple[str, ...], Reading] = {
    ("mean", "sd"): _by_moments,
    ("mean", "var"): _by_moments,
    ("mean", "between"): _by_range,
    ("mean", "between", "mass"): _by_range,
    ("quantiles",): _by_quantiles,
    ("values", "weights"): _by_values,
    ("pdf", "support"): _by_formula,
}
_SHORT_FORMS: dict[tuple[str, ...], Reading] = {("values",): _by_values, ("pdf",): _by_formula}


def _called(setting: Setting, name: str, arguments: str) -> Distribution:
    """As in Beta(2, 5) or Gamma(2, scale=3)."""
    by_lower = {known.lower(): known for known in DISTRIBUTIONS}
    if (known := by_lower.get(re.sub(r"[ _-]", "", name.lower()))) is None:
        raise Problem(unknown("distribution", name, DISTRIBUTIONS))
    parts = [part.rpartition("=") for part in arguments.split(",")]
    given = [
        (key.strip(), replace(setting, name="a parameter", value=text.strip()).number())
        for key, _, text in parts
    ]
    signature = inspect.signature(DISTRIBUTIONS[known])
    try:
        bound = signature.bind(
            *(value for key, value in given if not key), **{key: value for key, value in given if key}
        )
    except TypeError:
        raise Problem(f"{known} takes {' and '.join(list(signature.parameters)[:3])}") from None
    return DISTRIBUTIONS[known](*bound.args, **bound.kwargs)


def _in_words(setting: Setting, model: Model) -> Distribution:
    text = setting.text().strip()
    if call := _CALL.fullmatch(text):
        return _called(setting, call[1], call[2])
    defaults = {"flat": model.flat, "uniform": model.flat, "jeffreys": model.jeffreys}
    if (word := re.sub(r"['’]", "", text.lower())) not in defaults:
        example = ", ".join(f"{key}: 1" for key in model.family.names())
        raise Problem(
            f"a prior is given as {{{example}}}, as flat or jeffreys, or as another scenario's posterior"
        )
    return member(model.family, *defaults[word])


def read_prior(
    setting: Setting, model: Model, symbol: str
) -> tuple[Distribution, tuple[float, float] | None]:
    """The prior, and the range that it was tuned to."""
    if isinstance(setting.value, str):
        with setting.blamed():
            return _in_words(setting, model), None
    named = dict.fromkeys(model.family.spellings, _by_parameters) | _FORMS
    forms = named | _SHORT_FORMS
    fields = setting.fields(dict.fromkeys(key for form in forms for key in form))
    form = next((form for form in forms if set(form) == set(fields)), None)
    if form is None:
        listed = ", ".join("{" + ", ".join(form) + "}" for form in named)
        raise setting.problem(f"this prior takes one of: {listed}")
    with setting.blamed():
        prior = forms[form]({key: fields[key] for key in form}, model.family, symbol)
    return prior, fields["between"].pair() if "between" in fields else None

"""The ways to state a prior in the header."""

from collections.abc import Callable

from slidegen.bayes.families.base import PriorFamily
from slidegen.bayes.models.base import Model
from slidegen.bayes.numeric.formula import Formula
from slidegen.bayes.priors import tuning
from slidegen.bayes.priors.base import Prior
from slidegen.bayes.priors.conjugate import Conjugate
from slidegen.bayes.priors.density import FormulaDensity
from slidegen.bayes.priors.from_formula import FromFormula
from slidegen.lecture.settings import Setting, Settings

Family = type[PriorFamily]
# Given the keys, in the order of the form; the model's family; and the scenario's symbol.
Reading = Callable[[Settings, Family, str], Prior]


def _by_parameters(fields: Settings, family: Family, symbol: str) -> Prior:
    return Conjugate(family.spelt({key: entry.number() for key, entry in fields.items()}))


def _by_moments(fields: Settings, family: Family, symbol: str) -> Prior:
    return Conjugate(tuning.from_sd(family, fields["mean"].number(), fields["sd"].number()))


def _by_range(fields: Settings, family: Family, symbol: str) -> Prior:
    mass = fields["mass"].number() if "mass" in fields else 0.95
    return Conjugate(tuning.from_range(family, fields["mean"].number(), fields["between"].pair(), mass))


def _by_quantiles(fields: Settings, family: Family, symbol: str) -> Prior:
    entries = fields["quantiles"].entries().values()
    shares = {Setting("a quantile", entry.name, entry.place).number(): entry.number() for entry in entries}
    return Conjugate(tuning.from_quantiles(family, shares))


def _by_formula(fields: Settings, family: Family, symbol: str) -> Prior:
    support = fields["support"].pair() if "support" in fields else family.support
    return FromFormula(FormulaDensity(Formula(fields["pdf"].text(), symbol.lstrip("\\")), *support))


_FORMS: dict[tuple[str, ...], Reading] = {
    ("mean", "sd"): _by_moments,
    ("mean", "between"): _by_range,
    ("mean", "between", "mass"): _by_range,
    ("quantiles",): _by_quantiles,
    ("pdf", "support"): _by_formula,
    ("pdf",): _by_formula,
}


def read_prior(setting: Setting, model: Model, symbol: str) -> tuple[Prior, tuple[float, float] | None]:
    """The prior, and the range that it was tuned to."""
    forms = dict.fromkeys(model.family.spellings, _by_parameters) | _FORMS
    fields = setting.fields(dict.fromkeys(key for form in forms for key in form))
    form = next((form for form in forms if set(form) == set(fields)), None)
    if form is None:
        listed = ", ".join("{" + ", ".join(form) + "}" for form in list(forms)[:-1])
        raise setting.problem(f"this prior takes one of: {listed}")
    with setting.blamed():
        prior = forms[form]({key: fields[key] for key in form}, model.family, symbol)
        prior.check(model)
    return prior, fields["between"].pair() if "between" in fields else None

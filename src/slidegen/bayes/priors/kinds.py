"""Which kind of prior a distribution makes for a model."""

from slidegen.bayes.distribution import About, Distribution
from slidegen.bayes.families.finite import Listed, Named
from slidegen.bayes.families.improper import Improper
from slidegen.bayes.models.base import Model
from slidegen.bayes.priors.base import Prior
from slidegen.bayes.priors.conjugate import Conjugate
from slidegen.bayes.priors.discrete import Discrete
from slidegen.bayes.priors.from_formula import FromFormula
from slidegen.support.diagnostics import Problem


def prior_for(model: Model, given: Distribution) -> Prior:
    given = given.describing(About())
    if isinstance(given, Named) or (given.discrete and not isinstance(given, Listed)):
        raise Problem(f"the {model.name} model needs a density, or {{values, weights}}, as its prior")
    family = given.limit_of if isinstance(given, Improper) else type(given)
    if isinstance(given, Listed):
        prior: Prior = Discrete(given)
    else:
        prior = Conjugate(given) if family is model.family else FromFormula(given)
    prior.check(model)
    return prior

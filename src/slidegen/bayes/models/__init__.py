"""The models of the data. A new one is a file in this folder and a row here."""

from slidegen.bayes.models.base import Model
from slidegen.bayes.models.binomial import Binomial
from slidegen.bayes.models.exponential import Exponential
from slidegen.bayes.models.normal import Gaussian
from slidegen.bayes.models.poisson import Poisson

__all__ = ["MODELS", "Model"]

MODELS: dict[str, Model] = {
    name: model
    for model in (
        Poisson(),
        Binomial(),
        Gaussian(),
        Exponential(),
    )
    for name in (model.conjugate_name, model.name)
}

"""The models of the data. A new one is a file in this folder and a row here."""

from slidegen.bayes.models import binomial, exponential, geometric, normal, poisson
from slidegen.bayes.models.base import Model

_MODELS = (
    poisson.PoissonModel(),
    binomial.BinomialModel(),
    normal.NormalModel(),
    exponential.ExponentialModel(),
    geometric.GeometricModel(),
)
MODELS: dict[str, Model] = {name: model for model in _MODELS for name in (model.conjugate_name, model.name)}

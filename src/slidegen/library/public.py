"""The values that a lecture can read, in Jinja and in R alike. docs/models.md lists them."""

from dataclasses import is_dataclass
from functools import partial
from importlib import import_module
from typing import Any

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution, Interval
from slidegen.bayes.namespace import Namespace
from slidegen.bayes.scenario import Imported, Scenario, Stated
from slidegen.library.results import Tex

_PUBLIC: dict[type, str] = {
    Scenario: "prior posterior likelihood predictive log_evidence data name symbol label between "
    "predict bayes_factor but",
    Stated: "prior posterior predictive log_evidence data name at but",  # a written model
    Data: "n sum y mean values sigma exposure",
    Distribution: "mean median mode sd var pdf pmf cdf quantile prob interval hdi area support family "
    "alpha beta shape rate scale size p n low high df location meanlog sdlog values weights "
    "acceptance ess rhat mcse",
    Interval: "low high",
}


def is_ours(value: Any) -> bool:
    """Whether this module says what can be read from the value."""
    return is_dataclass(value) or isinstance(value, Interval)


def public_names(value: Any) -> list[str]:
    if isinstance(value, Namespace):
        return list(value._names)
    listed = next((names.split() for kind, names in _PUBLIC.items() if isinstance(value, kind)), [])
    if isinstance(value, Imported):  # so that asking for a part that it lacks gets the reason
        return listed
    return [name for name in listed if hasattr(type(value), name) or name in vars(value) or name == "but"]


def attribute(value: Any, name: str) -> Any:
    if name not in public_names(value):
        raise LookupError(name)
    if isinstance(value, Namespace):
        return getattr(value, name)
    if isinstance(value, Imported) and name not in ("posterior", "name"):
        raise value.lacks_model(f"{value.name}.{name}")
    if isinstance(value, Distribution):
        return value.reported(name)
    if name == "but":  # it reads what a header does, which is above what a scenario knows
        module = "changes" if isinstance(value, Scenario) else "written_changes"
        return partial(import_module(f"slidegen.scenarios.{module}").but, value)
    return Tex(value.symbol) if name == "symbol" else getattr(value, name)

"""The header's `scenarios`, checked and turned into models, priors and data."""

import re
from functools import partial

from slidegen.bayes.models import MODELS
from slidegen.bayes.models.base import Model
from slidegen.bayes.priors.base import Prior
from slidegen.bayes.scenario import Scenario
from slidegen.lecture.settings import Setting, Settings
from slidegen.scenarios.data import read_data
from slidegen.scenarios.priors import read_prior
from slidegen.support import limits
from slidegen.support.diagnostics import Diagnostic, Log, Problem, unknown
from slidegen.support.files import Reader


class _ScenarioReader:
    def __init__(self, settings: Settings, reader: Reader, lecture: str, log: Log) -> None:
        self.settings = settings
        self.data = partial(read_data, reader=reader, lecture=lecture, log=log)
        self.log = log
        self.done: dict[str, Scenario | Diagnostic] = {}
        self.chain: list[str] = []

    def get(self, name: str) -> Scenario | Diagnostic:
        if name not in self.done:
            self.chain.append(name)
            try:
                self.done[name] = self.scenario(self.settings[name])
            except Problem as problem:
                self.done[name] = self.log.add(problem.at(self.settings[name].place))
            self.chain.pop()
        return self.done[name]

    def scenario(self, setting: Setting) -> Scenario:
        if not setting.name.isidentifier():
            raise setting.problem(
                f"a scenario's name has only letters, digits and _, unlike '{setting.name}'"
            )
        fields = setting.fields(("model", "prior", "data", "symbol", "label", "sliders"))
        for key in ("model", "prior"):
            if key not in fields or fields[key].value is None:
                raise setting.problem(f"scenario '{setting.name}' needs a {key}")
        model = MODELS[fields["model"].choice(MODELS)]
        symbol = fields["symbol"].text().strip("$ ") if "symbol" in fields else ""
        data = None
        with self.log.catching(setting.place):  # so that a fault in the prior does not hide one in the data
            data = self.data(fields.get("data"), model)
        if isinstance(fields["prior"].value, str):
            prior, between = self.chained(fields["prior"], model), None
        else:
            prior, between = read_prior(fields["prior"], model, symbol or model.symbol)
        sliders = fields["sliders"].entries() if "sliders" in fields else {}
        scenario = Scenario(
            model,
            prior,
            data or self.data(fields.get("data"), model),
            setting.name,
            rf"\{symbol}" if re.fullmatch(r"lambda|theta|pi|mu|phi|rho|tau|nu|eta|psi", symbol) else symbol,
            fields["label"].text() if "label" in fields else "",
            between,
            {key: tuple(item.number() for item in entry.items()) for key, entry in sliders.items()},
        )
        if sliders:
            with fields["sliders"].blamed():
                _ = scenario.sliders  # so that a bad range is reported at its line
        return scenario

    def chained(self, setting: Setting, model: Model) -> Prior:
        name, _, part = setting.text().strip().partition(".")
        if part not in ("posterior", "prior"):
            example = ", ".join(f"{key}: 1" for key in model.family.names())
            raise setting.problem(f"a prior is given as {{{example}}}, or as another scenario's posterior")
        if name not in self.settings:
            raise setting.problem(unknown("scenario", name, self.settings))
        if name in self.chain:
            raise setting.problem(f"these priors go round in a circle: {' -> '.join([*self.chain, name])}")
        if len(self.chain) > limits.NESTING:
            raise setting.problem(f"more than {limits.NESTING} priors wait on later ones; list them in order")
        earlier = self.get(name)
        if isinstance(earlier, Diagnostic):
            raise Problem(earlier.message, earlier.place)
        prior = earlier.belief if part == "prior" else earlier.belief_after
        with setting.blamed():
            prior.check(model)
        return prior


def read_scenarios(
    settings: Settings, reader: Reader, lecture: str, log: Log
) -> dict[str, Scenario | Diagnostic]:
    """Each scenario, or the error that stands in for it wherever it is used."""
    scenarios = _ScenarioReader(settings, reader, lecture, log)
    return {name: scenarios.get(name) for name in settings}

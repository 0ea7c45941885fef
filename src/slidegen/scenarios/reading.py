"""The header's `scenarios`, checked and turned into models, priors and data."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.events import Events
from slidegen.bayes.families.base import PriorFamily
from slidegen.bayes.families.finite import Named
from slidegen.bayes.models import MODELS
from slidegen.bayes.one_unknown import OneUnknown
from slidegen.bayes.priors.kinds import prior_for
from slidegen.bayes.scenario import Imported, Scenario, Stated
from slidegen.lecture.settings import Setting, Settings
from slidegen.scenarios.data import read_data
from slidegen.scenarios.events import read_chances, read_hypotheses, read_results
from slidegen.scenarios.from_file import Files
from slidegen.scenarios.priors import read_prior
from slidegen.support import limits
from slidegen.support.diagnostics import Diagnostic, Log, Problem, unknown
from slidegen.support.files import Reader

_ANOTHERS = re.compile(r"(\w+)\.(prior|posterior)")
_AS_TYPED = ("model", "file", "label")  # a written model keeps its params by name, for but()


def _with_calls_whole(setting: Setting) -> Setting:
    """Inside { }, YAML cuts `prior: Beta(2, 5)` at its comma."""
    if not isinstance(setting.value, dict):
        return setting
    entries: list[Setting] = []
    for entry in setting.value.values():
        last = entries[-1].value if entries else None
        if entry.value is None and isinstance(last, str) and last.count("(") > last.count(")"):
            entries[-1] = replace(entries[-1], value=f"{last}, {entry.name}")
        else:
            entries.append(entry)
    return replace(setting, value={entry.name: entry for entry in entries})


def _with_params(setting: Setting, params: Mapping[str, Any]) -> Setting:
    """With each `params.x` that is a number put in, as if it had been typed there."""
    value = setting.value

    def number(match: re.Match[str]) -> str:
        if isinstance(found := params.get(match[1]), bool) or not isinstance(found, int | float):
            return match[0]
        text = str(found) if isinstance(found, int) else repr(float(found))
        return f"({text})" if found < 0 and setting.name.lower() == "pdf" else text

    if isinstance(value, dict):
        return replace(setting, value={key: _with_params(entry, params) for key, entry in value.items()})
    if isinstance(value, list):
        return replace(setting, value=[_with_params(item, params) for item in value])
    if value and "params." in value and setting.name.lower() not in _AS_TYPED:
        return replace(setting, value=re.sub(r"\bparams\.(\w+)", number, value))
    return setting


def _models(setting: Setting) -> list[Setting]:
    return [entry for name, entry in setting.entries().items() if name.lower() == "model"]


def _is_written(setting: Setting) -> bool:
    return any(
        re.search("[~∼=]", str(item.value))
        for entry in _models(setting)
        if not isinstance(entry.value, dict)
        for item in entry.items()
    )


def _required(setting: Setting, fields: Settings, key: str) -> Setting:
    if key not in fields or fields[key].value is None:
        raise setting.problem(f"scenario '{setting.name}' needs a {key}")
    return fields[key]


class _ScenarioReader:
    def __init__(self, settings: Settings, files: Files, params: Mapping[str, Any]) -> None:
        self.params = params
        self.settings, self.files, self.log = settings, files, files.log
        self.done: dict[str, Stated | Diagnostic] = {}
        self.chain: list[str] = []

    def get(self, name: str) -> Stated | Diagnostic:
        if name not in self.done:
            self.chain.append(name)
            try:
                setting = _with_params(_with_calls_whole(self.settings[name]), self.params)
                self.done[name] = self.scenario(setting)
            except Problem as problem:
                self.done[name] = self.log.add(problem.at(self.settings[name].place))
            self.chain.pop()
        return self.done[name]

    def scenario(self, setting: Setting) -> Stated:
        if not setting.name.isidentifier():
            raise setting.problem(
                f"a scenario's name has only letters, digits and _, unlike '{setting.name}'"
            )
        if _is_written(setting):
            from slidegen.scenarios.written import read_written  # most lectures have none

            return read_written(setting, self.files, self.params)
        if any(str(entry.value).strip().lower() == "draws" for entry in _models(setting)):
            from slidegen.scenarios.fit import read_fit

            return read_fit(setting, self.files)
        fields = setting.fields(("model", "prior", "likelihood", "data", "symbol", "label", "sliders"))
        kind = _required(setting, fields, "model").choice([*MODELS, "events", "draws"])
        _required(setting, fields, "prior")
        found = self.events(setting) if kind == "events" else self.one_unknown(setting, kind)
        found = replace(found, name=setting.name, label=fields["label"].text() if "label" in fields else "")
        if found.data.n:
            with setting.blamed():
                _ = found.posterior  # so that one that does not exist is reported at its line
        return found

    def events(self, setting: Setting) -> Scenario:
        fields = setting.fields(("model", "prior", "likelihood", "data", "label"))
        prior = self.anothers(fields["prior"]) or read_hypotheses(fields["prior"])
        if not isinstance(prior, Named):
            raise fields["prior"].problem(
                "the prior of events is over named hypotheses, and this one is over numbers"
            )
        results, chances = read_chances(_required(setting, fields, "likelihood"), prior)
        return Events(prior, chances, read_results(fields.get("data"), results))

    def one_unknown(self, setting: Setting, kind: str) -> Scenario:
        fields, model = setting.fields(("model", "prior", "data", "symbol", "label", "sliders")), MODELS[kind]
        symbol = fields["symbol"].text().strip("$ ") if "symbol" in fields else ""
        data = None
        with self.log.catching(setting.place):  # so that a fault in the prior does not hide one in the data
            data = read_data(fields.get("data"), model, self.files)
        prior, between = self.anothers(fields["prior"]), None
        if isinstance(prior, PriorFamily) and not isinstance(prior, model.family):
            raise fields["prior"].problem(
                f"{model.conjugate_name} needs a {model.family.family} prior, not {prior}"
            )
        if prior is None:
            prior, between = read_prior(fields["prior"], model, symbol or model.symbol)
        with fields["prior"].blamed():
            belief = prior_for(model, prior)
        sliders = fields["sliders"].entries() if "sliders" in fields else {}
        scenario = OneUnknown(
            model,
            belief,
            data or read_data(fields.get("data"), model, self.files),
            rf"\{symbol}" if re.fullmatch(r"lambda|theta|pi|mu|phi|rho|tau|nu|eta|psi", symbol) else symbol,
            between,
            {key: tuple(item.number() for item in entry.items()) for key, entry in sliders.items()},
        )
        if sliders:
            with fields["sliders"].blamed():
                _ = scenario.sliders  # so that a bad range is reported at its line
        return scenario

    def anothers(self, setting: Setting) -> Distribution | None:
        """The prior or posterior of another scenario, if that is what is asked for."""
        if not (isinstance(setting.value, str) and (match := _ANOTHERS.fullmatch(setting.text().strip()))):
            return None
        name, part = match.groups()
        if name not in self.settings:
            raise setting.problem(unknown("scenario", name, self.settings))
        if name in self.chain:
            raise setting.problem(f"these priors go round in a circle: {' -> '.join([*self.chain, name])}")
        if len(self.chain) > limits.NESTING:
            raise setting.problem(f"more than {limits.NESTING} priors wait on later ones; list them in order")
        earlier = self.get(name)
        if isinstance(earlier, Diagnostic):
            raise Problem(earlier.message, earlier.place)
        if isinstance(earlier, Imported):
            raise setting.problem(f"{name} is a file of draws, which cannot serve as a prior")
        if not isinstance(earlier, Scenario):
            raise setting.problem(f"{name} is a written model, whose {part} cannot serve as a prior")
        return earlier.posterior if part == "posterior" and earlier.data.n else earlier.prior


def read_scenarios(
    settings: Settings, reader: Reader, lecture: str, log: Log, params: Mapping[str, Any] | None = None
) -> dict[str, Stated | Diagnostic]:
    """Each scenario, or the error that stands in for it wherever it is used."""
    scenarios = _ScenarioReader(settings, Files(reader, lecture, log), params or {})
    return {name: scenarios.get(name) for name in settings}

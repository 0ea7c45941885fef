"""The header's `scenarios`, checked and turned into models, priors and data."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution, number, positive
from slidegen.bayes.families.gamma import Gamma
from slidegen.bayes.models import MODELS, Model
from slidegen.bayes.numeric.formula import Formula
from slidegen.bayes.priors import tuning
from slidegen.bayes.priors.density import Custom
from slidegen.bayes.scenario import Scenario
from slidegen.lecture.header import Settings
from slidegen.lecture.settings import Setting
from slidegen.scenarios.datafile.column import read_column
from slidegen.scenarios.datafile.table import Column
from slidegen.scenarios.listed import listed_numbers
from slidegen.support import limits
from slidegen.support.diagnostics import Diagnostic, Log, Problem, unknown
from slidegen.support.files import Reader
from slidegen.support.printing import as_text, in_full, parameter

_PARAMETER_SETS = {
    "Gamma": [("shape", "rate"), ("alpha", "beta"), ("shape", "scale")],
    "Beta": [("alpha", "beta"), ("shape1", "shape2")],
    "Normal": [],
}
_BELIEFS = [("mean", "sd"), ("mean", "between"), ("mean", "between", "mass"), ("quantiles",)]
_FILE_KEYS = ("file", "column", "sheet", "decimal")
_MOST_OBSERVED = 1e12


@contextmanager
def _blaming(whole: Setting, fields: Settings) -> Iterator[None]:
    """Point a problem at the line of the key it names."""
    try:
        yield
    except Problem as problem:
        problem.place = problem.place or fields.get(problem.key, whole).place
        raise


def _pair(setting: Setting) -> tuple[float, float]:
    if len(items := setting.items()) != 2:
        raise setting.problem(f"{setting.name} must be two numbers, as in [2, 4]")
    return items[0].number(), items[1].number()


def _check_observation(model: Model, value: float) -> None:
    if reason := model.objection(number("an observation", value, infinite=True)):
        raise Problem(reason)


def _whole(name: str, value: float) -> int:
    if not 0 <= value <= _MOST_OBSERVED or value != int(value):
        raise Problem(f"{name} must be a whole number from 0 to 1e12, not {in_full(value)}", key=name)
    return int(value)


def checked_summary(model: Model, n: float, key: str, value: float, sigma: float = math.nan) -> Data:
    """Data from `n` and one of `sum`, `y` or `mean`."""
    count = _whole("n", number("n", n))
    total = number(key, value) * count if key == "mean" else number(key, value)
    if model.counts and math.isclose(total, round(total), rel_tol=1e-12):
        total = round(total)
    # A mean may have been rounded; a sum of counts may not.
    if model.counts and (key != "mean" or model.outcomes[1] == 1):
        _whole(key if key != "mean" else "n times mean", total)
    low, high = model.outcomes
    if value < low:
        raise Problem(f"{key} cannot be negative: an observation is {model.observation}", key=key)
    if total > high * count or (total and not count):
        raise Problem(f"{key} is {in_full(value)}, which n = {count} cannot give", key=key)
    mean = value if key == "mean" else None
    total = value if mean is None and isinstance(value, float) else total
    return _possible(model, Data(count, parameter(total), None if count else (), sigma, mean))


def _possible(model: Model, data: Data) -> Data:
    if data.n and not data.sum and model.name == "exponential":
        raise Problem("waiting times cannot all be 0")
    return replace(data, standard_error=model.standard_error(data)) if data.n else data


def checked_values(model: Model, values: list[float], sigma: float = math.nan) -> Data:
    for value in values:
        _check_observation(model, value)
    return _possible(model, Data.of(values, sigma))


class _ScenarioReader:
    def __init__(self, settings: Settings, reader: Reader, lecture: str, log: Log) -> None:
        self.settings = settings
        self.reader = reader
        self.lecture = lecture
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
        prior, between = self.prior(fields["prior"], model, symbol or model.symbol)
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
            from slidegen.bayes.sliders import sliders_of

            with _blaming(fields["sliders"], sliders):
                sliders_of(scenario)
        return scenario

    def chained(self, setting: Setting, model: Model) -> Distribution:
        name, _, part = setting.text().strip().partition(".")
        if part not in ("posterior", "prior"):
            example = ", ".join(
                f"{key}: 1" for key in (*_PARAMETER_SETS[model.family.family], _BELIEFS[0])[0]
            )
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
        prior: Distribution = getattr(earlier, part)
        if not isinstance(prior, model.family | Custom):
            raise setting.problem(f"{model.conjugate_name} needs a {model.family.family} prior, not {prior}")
        return prior

    def prior(
        self, setting: Setting, model: Model, symbol: str
    ) -> tuple[Distribution, tuple[float, float] | None]:
        between = None
        if isinstance(setting.value, str):
            fields, prior = {}, self.chained(setting, model)
        else:
            forms = [*_PARAMETER_SETS[model.family.family], *_BELIEFS, ("pdf", "support"), ("pdf",)]
            fields = setting.fields(dict.fromkeys(key for form in forms for key in form))
            form = next((form for form in forms if set(form) == set(fields)), None)
            if form is None:
                listed = ", ".join("{" + ", ".join(form) + "}" for form in forms[:-1])
                raise setting.problem(f"this prior takes one of: {listed}")
            between = _pair(fields["between"]) if "between" in fields else None
            with _blaming(setting, fields):
                prior = self.stated_prior(form, fields, model, symbol)
        low, high = model.family.support
        if prior.support[0] < low or prior.support[1] > high:
            message = f"the {model.name} model's parameter lies in [{as_text(low)}, {as_text(high)}]"
            raise fields.get("support", setting).problem(f"{message}, so the prior's support must too")
        if isinstance(prior, Custom):
            with _blaming(setting, fields):
                _ = prior.log_area  # integrating is what checks a formula
        return prior, between

    def stated_prior(
        self, form: tuple[str, ...], fields: Settings, model: Model, symbol: str
    ) -> Distribution:
        family = model.family
        if "pdf" in form:
            support = _pair(fields["support"]) if "support" in fields else family.support
            return Custom(Formula(fields["pdf"].text(), symbol.lstrip("\\")), *support)
        if "quantiles" in form:
            entries = fields["quantiles"].entries().values()
            shares = {
                Setting("a quantile", entry.name, entry.place).number(): entry.number() for entry in entries
            }
            return tuning.from_quantiles(family, shares)
        if "between" in form:
            mass = fields["mass"].number() if "mass" in fields else 0.95
            return tuning.from_range(family, fields["mean"].number(), _pair(fields["between"]), mass)
        if "mean" in form:
            return tuning.from_sd(family, fields["mean"].number(), fields["sd"].number())
        first, second = (positive(key, fields[key].number()) for key in form)
        return Gamma(first, 1 / second) if "scale" in form else family(first, second)

    def values(self, setting: Setting, model: Model) -> list[float]:
        values = []
        for item, value in listed_numbers(setting, whole=model.counts, yes_or_no=model.outcomes == (0, 1)):
            values.append(value)
            with _blaming(item, {}):
                _check_observation(model, values[-1])
        return values

    def from_file(self, fields: Settings, model: Model) -> Sequence[float]:
        link = fields["file"]
        name, data = self.reader.find(link.text(), link.place.file, self.lecture, limit=limits.DATA_BYTES)
        named, sheet, decimal = (fields[key].text() if key in fields else "" for key in _FILE_KEYS[1:])
        column = Column(name, named, sheet, decimal, yes_or_no=model.outcomes == (0, 1))
        if column.decimal not in ("", ",", "."):
            raise fields["decimal"].problem("decimal must be ',' or '.'")
        return read_column(data, column, model.objection, self.log)

    def data(self, setting: Setting | None, model: Model) -> Data:
        if setting is None or not setting.value:
            return Data()
        has_sigma = model.name == "normal"
        totals = ("y", "sum", "mean") if model.statistic == "y" else ("sum", "mean")
        allowed = ("values", "n", *totals, *_FILE_KEYS, *["sigma"] * has_sigma)
        fields = setting.fields(allowed) if isinstance(setting.value, dict) else {"values": setting}
        keys = set(fields) - {"sigma"}
        with _blaming(setting, fields):
            if has_sigma and "sigma" not in fields and any(entry.value for entry in fields.values()):
                raise Problem(
                    "the data needs sigma, the known sd of one observation: {values: [...], sigma: 5}"
                )
            sigma = parameter(positive("sigma", fields["sigma"].number())) if "sigma" in fields else math.nan
            if keys <= {"values"}:
                return _possible(model, Data.of(self.values(fields["values"], model) if keys else [], sigma))
            if "file" in keys and keys <= set(_FILE_KEYS):
                return _possible(model, Data.of(self.from_file(fields, model), sigma))
            for key in totals:
                if keys == {"n", key}:
                    return checked_summary(model, fields["n"].number(), key, fields[key].number(), sigma)
            summaries = ", ".join(f"{{n, {key}}}" for key in totals)
            raise Problem(f"the data is one of: a list, {summaries}, {{file, column}}")


def read_scenarios(
    settings: Settings, reader: Reader, lecture: str, log: Log
) -> dict[str, Scenario | Diagnostic]:
    """Each scenario, or the error that stands in for it wherever it is used."""
    scenarios = _ScenarioReader(settings, reader, lecture, log)
    return {name: scenarios.get(name) for name in settings}

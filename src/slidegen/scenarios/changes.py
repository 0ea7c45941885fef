"""`s.but(...)`: a changed copy of a scenario. A change is read just as it would be in the header."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any, cast

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution, whole
from slidegen.bayes.events import Events
from slidegen.bayes.families.finite import Named
from slidegen.bayes.models.base import Model
from slidegen.bayes.one_unknown import OneUnknown
from slidegen.bayes.priors.kinds import prior_for
from slidegen.bayes.scenario import Scenario
from slidegen.lecture.settings import Setting
from slidegen.scenarios.data import read_data
from slidegen.scenarios.events import read_chances, read_hypotheses, read_results
from slidegen.scenarios.priors import read_prior
from slidegen.support.diagnostics import Place, Problem, unknown
from slidegen.support.printing import Typed, in_full

_NOWHERE = Place("")


def as_setting(name: str, value: Any) -> Setting:
    if isinstance(value, Mapping):
        return Setting(name, {str(key): as_setting(str(key), item) for key, item in value.items()}, _NOWHERE)
    if isinstance(value, list | tuple | range):
        return Setting(name, [as_setting(name, item) for item in value], _NOWHERE)
    if isinstance(value, float):
        # A fraction counts as computed, and so prints to a few digits and not to all 17.
        return Setting(name, repr(float(value)) + ("" if isinstance(value, Typed) else "/1"), _NOWHERE)
    if not isinstance(value, int | str):
        raise Problem(f"{name} cannot be a {type(value).__name__.lower()} here")
    return Setting(name, str(value), _NOWHERE)


def _as_fields(data: Data) -> dict[str, Any]:
    """As the header would have it."""
    fields: dict[str, Any] = (
        {"n": data.n, "sum": data.sum} if data.listed is None else {"values": data.values}
    )
    if data.stated_mean is not None:
        fields = {"n": data.n, "mean": data.stated_mean}
    return fields | ({"exposure": list(data.exposures)} if data.exposures else {})


def _with_data(model: Model, old: Data, given: Any) -> Data:
    if isinstance(given, Data):
        if (
            given.listed
            and not any(map(model.objection, set(given.listed)))
            and not (given.exposures or given.results)
        ):
            return model.observed(
                given.listed, {**old.known, **given.known} if model.known else {}, label=given.label
            )
        given = _as_fields(given) | (dict(given.known) if model.known else {})
    fields = dict(given) if isinstance(given, Mapping) else {"values": given}
    return read_data(as_setting("data", {**old.known, **fields}), model, None)


def _with_summary(model: Model, old: Data, changes: dict[str, Any]) -> Data:
    """What is not changed stays: the sample mean as nearly as counts allow, and with exposures the rate."""
    known = {key: changes.pop(key) for key in model.known if key in changes}
    if known:
        old = model.completed(replace(old, known=_with_data(model, old, known).known))
    if not changes or changes == {"n": old.n}:
        return old
    fields = {"n": old.n, **changes}
    growth = whole("n", fields["n"]) / (old.n or 1)
    if old.exposures and fields["n"]:
        fields.setdefault("exposure", old.exposure * growth)
    if "exposure" in changes and old.n:
        growth = as_setting("exposure", changes["exposure"]).number() / old.exposure
    if not fields.keys() & set(model.totals):
        if not old.n:
            raise Problem(f"this scenario has no data whose mean could be kept; give {model.totals[0]} too")
        total = old.sum * growth
        fields |= {"sum": math.floor(total + 0.5 + 1e-9)} if model.counts else {"mean": old.mean}
    if fields["n"] == 0 and not changes.keys() & set(model.totals):
        return model.completed(Data(known=old.known))
    return _with_data(model, old, fields)


def _changed(scenario: OneUnknown, changes: dict[str, Any]) -> OneUnknown:
    model, data = scenario.model, scenario.data
    if "prior" in changes:
        prior, between = changes.pop("prior"), None
        if not isinstance(prior, Distribution):
            prior, between = read_prior(as_setting("prior", prior), model, scenario.symbol)
        scenario = replace(scenario, belief=prior_for(model, prior), between=between)
    if "data" in changes:
        data = _with_data(model, data, changes.pop("data"))
    return replace(scenario, data=_with_summary(model, data, changes), ranges={})


def _changed_events(scenario: Events, changes: dict[str, Any]) -> Events:
    prior = changes.get("prior", scenario.hypotheses)
    if not isinstance(prior, Named):
        prior = read_hypotheses(as_setting("prior", prior))
    rows = zip(scenario.hypotheses.names, scenario.chances, strict=True)
    table = {
        name: dict(zip(scenario.data.results, row, strict=True)) for name, row in rows if name in prior.names
    }
    if not isinstance(new_rows := changes.get("likelihood", {}), Mapping):
        raise Problem(
            'likelihood takes the rows to change, as in {"ill": {"positive": 0.8, "negative": 0.2}}'
        )
    results, chances = read_chances(as_setting("likelihood", {**table, **new_rows}), prior)
    seen = changes.get("data", scenario.data)
    data = read_results(as_setting("data", seen.values if isinstance(seen, Data) else seen), results)
    return replace(scenario, hypotheses=prior, chances=chances, data=data)


def _said(key: str, value: Any, changed: Scenario) -> str:
    if isinstance(value, int | float) and key != "data":
        return f"{key} = {in_full(value)}"
    if key == "prior":
        return f"{value if isinstance(value, str) else changed.prior} prior"
    return changed.data.summary if key == "data" else f"other {key}"


def but(scenario: Scenario, **changes: Any) -> Scenario:
    if isinstance(scenario, OneUnknown):
        model = scenario.model
        exposure = ["exposure"] if model.takes_exposure else []
        allowed = ["prior", "data", "n", *model.totals, *model.known, *exposure]
    else:
        allowed = ["prior", "likelihood", "data"]
    wording = {key: str(changes.pop(key)) for key in ("name", "label") if key in changes}
    for key in changes:
        if key not in allowed:
            raise Problem(unknown("part to change", key, [*allowed, "name", "label"]))
    try:
        found: Scenario = (
            _changed_events(scenario, changes)
            if isinstance(scenario, Events)
            else _changed(cast(OneUnknown, scenario), dict(changes))
        )
    except Problem as problem:
        raise Problem(problem.message) from None  # at the lecture's line
    # So that a legend can tell the copies apart.
    name = ", ".join([scenario.name, *(_said(key, value, found) for key, value in changes.items())])
    found = replace(found, name=wording.get("name", name), label=wording.get("label", found.label))
    if found.data.n:
        _ = found.posterior
    return found

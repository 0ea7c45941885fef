"""One scenario against another."""

import math
from typing import Any, cast

from slidegen.bayes.data import Data
from slidegen.bayes.one_unknown import OneUnknown
from slidegen.bayes.scenario import Imported, Scenario, Stated, as_scenario, factor
from slidegen.support.diagnostics import Problem
from slidegen.support.printing import Ratio, error_of

_NO_COMMON_SCALE = "one model is for counts and one for measurements, so their evidence has no common scale"


def _differ(s: Stated, t: Stated) -> Problem:
    return Problem(
        f"a Bayes factor compares accounts of the same data, and those of {s.name} and {t.name} differ"
    )


def _are_same(first: Data, second: Data) -> bool:
    if first.n != second.n or bool(first.results) != bool(second.results):
        return False
    if first.results:
        return sorted(first.values) == sorted(second.values)
    if first.listed is not None and second.listed is not None:
        if (first.listed, first.exposures) == (second.listed, second.exposures):  # which spares two sorts
            return True
        rows = (
            sorted(zip(data.observed, data.exposures or [1.0] * data.n, strict=True))
            for data in (first, second)
        )
        return next(rows) == next(rows)
    return math.isclose(first.sum, second.sum, rel_tol=1e-12) and math.isclose(
        first.exposure, second.exposure
    )


def _log_evidence_in_order(scenario: Scenario) -> float:
    """The binomial model's own evidence is that of the count, and other models' is that of the list."""
    if not (isinstance(scenario, OneUnknown) and scenario.model.yes_or_no):
        return scenario.log_evidence
    n, y = scenario.data.n, scenario.data.sum
    return scenario.log_evidence - (math.lgamma(n + 1) - math.lgamma(y + 1) - math.lgamma(n - y + 1))


def _of_written(s: Any, t: Any) -> float:
    """Where either is a written model. Those take the data row by row."""
    seen = [(item.data,) if isinstance(item, Scenario) else item.observed for item in (s, t)]
    if len(seen[0]) != len(seen[1]) or not all(any(_are_same(a, b) for b in seen[1]) for a in seen[0]):
        raise _differ(s, t)
    if [data.counts for data in seen[0]] != [data.counts for data in seen[1]]:
        raise Problem(_NO_COMMON_SCALE)
    logs = [_log_evidence_in_order(item) for item in (s, t)]
    found = factor(logs[0] - logs[1])
    return Ratio(found, error=found * sum(map(error_of, logs)))


def _with_model(item: object) -> Stated:
    is_written = isinstance(item, Stated) and not isinstance(item, Scenario | Imported)
    return cast(Stated, item) if is_written else as_scenario("bayes_factor", item)


def bayes_factor(first: object, second: object) -> float:
    s, t = _with_model(first), _with_model(second)
    if not (isinstance(s, Scenario) and isinstance(t, Scenario)):
        return _of_written(s, t)
    for scenario in (s, t):
        scenario.require_data("Bayes factor")
        if not scenario.prior.proper:
            reason = "could be multiplied by any number, so there is no Bayes factor"
            raise Problem(f"the prior of {scenario.name} is improper, and {reason}")
    if not _are_same(s.data, t.data):
        raise _differ(s, t)
    if s.data.counts != t.data.counts:
        raise Problem(_NO_COMMON_SCALE)
    if (
        isinstance(s, OneUnknown)
        and isinstance(t, OneUnknown)
        and (s.model, s.data.known) == (t.model, t.data.known)
    ):
        return factor(s.log_overlap - t.log_overlap)  # what only the observations could tell cancels
    return factor(_log_evidence_in_order(s) - _log_evidence_in_order(t))

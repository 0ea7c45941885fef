"""`model: events` in the header: named hypotheses, and a table of how likely each makes each result."""

import math
from array import array
from dataclasses import replace

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import probability, whole
from slidegen.bayes.families.finite import Named
from slidegen.lecture.settings import Setting
from slidegen.scenarios.priors import weights_of
from slidegen.support import limits
from slidegen.support.diagnostics import unknown
from slidegen.support.printing import as_text

_THIRDS = "; a third can be written 1/3"


def _check_sum(setting: Setting, chances: list[float], whose: str) -> None:
    if abs((total := math.fsum(chances)) - 1) > 1e-9:
        hint = _THIRDS if abs(total - 1) < 0.011 else "; list every possibility" if total < 1 else ""
        raise setting.problem(f"{whose} must add up to 1, not {as_text(total, 10)}{hint}")


def read_hypotheses(setting: Setting) -> Named:
    if not isinstance(setting.value, dict) or len(setting.value) < 2:
        raise setting.problem(
            "the prior gives two or more hypotheses a probability, as in {ill: 0.01, well: 0.99}"
        )
    entries = setting.value
    with setting.blamed():
        weights = weights_of([(entry, entry.number()) for entry in entries.values()])
    if any(weight % 1 for weight in weights):  # whole numbers are odds, such as 1 to 99
        _check_sum(setting, weights, "the prior's probabilities")
    return Named.called(dict(zip(entries, weights, strict=True)))


def read_chances(
    setting: Setting, hypotheses: Named
) -> tuple[tuple[str, ...], tuple[tuple[float, ...], ...]]:
    """The names of the results, and a row of their probabilities for each hypothesis."""
    rows: dict[int, dict[str, float]] = {}
    for name, row in setting.entries().items():
        if name.lower() not in map(str.lower, hypotheses.names):
            raise row.problem(unknown("hypothesis", name, hypotheses.names))
        if hypotheses.index(name) in rows:
            raise row.problem(f"'{name}' is given twice")
        if not isinstance(row.value, dict):
            raise row.problem(
                f"give each result its probability, as in {name}: {{positive: 0.9, negative: 0.1}}"
            )
        with row.blamed():
            chances = {
                key: probability(key, entry.number(), ends=True) for key, entry in row.entries().items()
            }
        _check_sum(row, list(chances.values()), f"the likelihood's row for '{name}'")
        first = next(iter(rows.values()), chances)
        if odd := sorted(first.keys() ^ chances.keys()):
            raise row.problem(
                f"'{odd[0]}' is in one row and not in another; list it in each, if need be with 0"
            )
        rows[hypotheses.index(name)] = chances
    for index, name in enumerate(hypotheses.names):
        if index not in rows:
            raise setting.problem(f"the likelihood has no row for '{name}'")
    results = tuple(next(iter(rows.values())))
    return results, tuple(tuple(rows[index][result] for result in results) for index in sorted(rows))


def read_results(setting: Setting | None, results: tuple[str, ...]) -> Data:
    """One result, a list of them, or how often each came."""
    known, seen = Named.called(dict.fromkeys(results, 1)), array("d")
    if setting and isinstance(setting.value, str) and setting.value not in results:
        setting = replace(setting, value=[replace(setting, value=word) for word in setting.value.split(",")])
    is_tally = setting is not None and isinstance(setting.value, dict)
    for item in () if setting is None else setting.entries().values() if is_tally else setting.items():
        name = item.name if is_tally else item.text().strip()
        if name.lower() not in map(str.lower, results):
            raise item.problem(unknown("result", name, results))
        with item.blamed():
            seen += array("d", [known.index(name)]) * (
                whole(name, item.number(), limits.OBSERVATIONS) if is_tally else 1
            )
    return Data(len(seen), listed=seen, counts=True, results=results)

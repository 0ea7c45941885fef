"""A predictive check, of any kind of scenario."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from slidegen.bayes.checking import statistic_for
from slidegen.bayes.distribution import whole
from slidegen.bayes.events import Events
from slidegen.bayes.one_unknown import OneUnknown
from slidegen.bayes.replicas import OfEvents, OfOneUnknown, Replicas
from slidegen.bayes.scenario import Stated
from slidegen.figures.figure import Figure, Spec, Subject
from slidegen.figures.kinds.ppc_data import data_check
from slidegen.figures.kinds.ppc_statistic import statistic_check
from slidegen.figures.labels import label_text
from slidegen.support.diagnostics import Problem

if TYPE_CHECKING:
    from slidegen.figures.marks import Panel


@dataclass(frozen=True)
class TooFew(Subject):
    """The first round of a vary may have no data yet."""

    reason: str
    has_range = False

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.marks import Axis, Panel

        return [Panel([], Axis(*spec.xlim or (0, 1)), Axis(0, 1e-3, ticks=(0,)), note=self.reason)]


def _replicas(scenario: Any, outcome: Any, is_prior: bool, seed: int) -> Replicas:
    if not isinstance(scenario, Stated):
        raise Problem("ppc() takes a scenario from the header, without quotes, as in ppc(calls)")
    if isinstance(scenario, OneUnknown | Events) and outcome is not None:
        raise Problem("outcome= is for a written model with several outcomes")
    if isinstance(scenario, OneUnknown):
        return OfOneUnknown(scenario.data, is_prior, seed, scenario)
    if isinstance(scenario, Events):
        return OfEvents(scenario.data, is_prior, seed, scenario)
    from slidegen.bayes.written.replicas import OfWritten, outcome_named
    from slidegen.bayes.written.scenario import Written

    if not isinstance(scenario, Written):
        raise Problem(f"ppc() needs a model to simulate from, and {scenario.name} has none")
    line = outcome_named(scenario.model, outcome)
    return OfWritten(scenario.column(line.name), is_prior, seed, scenario.model, line)


def ppc(
    digits: int,
    scenario: Any,
    stat: Any = None,
    *,
    prior: bool = False,
    seed: Any = 1,
    outcome: Any = None,
    steps: bool = False,
) -> Figure:
    replicas = _replicas(scenario, outcome, bool(prior), whole("seed", seed))
    data = replicas.data
    if stat is None and data.yes_or_no:  # but for their order, such data are their sum
        stat = "sum"
    statistic = None if stat is None else statistic_for(data, str(stat))
    xlabel = label_text(data.label) or ("result" if data.results else "count" if data.counts else "value")
    if statistic:
        words = "number of successes" if data.yes_or_no and statistic.words == "sum" else statistic.words
        xlabel = label_text(words) + (f" ({xlabel})" if data.label else "")
    if data.n < (statistic.fewest if statistic else 1):
        reason = f"too few data for the {words}" if data.n else "no data yet"
        return Figure(Spec(TooFew(reason), xlabel, " "), f"An empty predictive check: {reason}.")
    if statistic:
        return statistic_check(digits, replicas, str(stat), xlabel, steps=bool(steps))
    if data.listed is None:
        raise Problem(
            'the scenario gives only a summary; to replicate the data, list them, or use stat="mean"'
        )
    return data_check(digits, replicas, xlabel, steps=bool(steps))

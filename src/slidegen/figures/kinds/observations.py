"""The data themselves, and distributions to hold against them."""

import math
from array import array
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from slidegen.bayes.data import Data
from slidegen.bayes.distribution import Distribution, number
from slidegen.bayes.families.finite import Named
from slidegen.figures.arguments import labelled, letters, optional_pair
from slidegen.figures.curves.names import describe, distinct_names, full_name, role_name
from slidegen.figures.figure import Figure, Spec, Subject, at_most
from slidegen.figures.kinds.tally import Tally, bins_asked, tally_of
from slidegen.figures.labels import label_text, without_tex
from slidegen.support.diagnostics import Problem, counted, unknown
from slidegen.support.printing import Parameter, as_range, as_text, location

if TYPE_CHECKING:
    from slidegen.figures.marks import Panel

_KINDS = {"bars": "Bar chart", "dots": "Dot plot", "histogram": "Histogram"}
_MOST_OVER = 6
_MOST_SAID = 12  # bars or dots that the description lists one by one
_OF_A_PARAMETER = ("prior", "likelihood", "posterior")


@dataclass(frozen=True)
class Over:
    distribution: Distribution
    name: str
    role: str | int
    step: int = 0


@dataclass(frozen=True)
class Observations(Subject):
    tally: Tally
    over: tuple[Over, ...] = ()
    names: tuple[str, ...] = ()  # of the values 0, 1, 2 and so on
    mean: tuple[float, str] | None = None  # where, and the label
    name: str = "data"  # in the legend
    title: str = ""

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.kinds.observed_marks import panel_of

        return [panel_of(self, spec)]

    @property
    def is_on_a_line(self) -> bool:
        """Whether the dots' heights mean nothing. Against a narrow pmf, they stack up to their shares."""
        tally = self.tally
        is_compared = any(item.distribution.discrete for item in self.over)
        return tally.kind == "dots" and not (is_compared and tally.places[-1] - tally.places[0] < 60)

    @property
    def scale(self) -> str:
        if not self.over:
            return "" if self.is_on_a_line else "frequency"
        if all(item.distribution.discrete for item in self.over):
            return "probability" if self.is_on_a_line else "proportion"
        return "density"


def _from_list(items: Sequence[Any]) -> Data:
    is_truths = all(isinstance(item, bool) for item in items)
    values = array("d", items if is_truths else (number("an observation", item) for item in items))
    return Data(len(values), Parameter(math.fsum(values)), values, counts=is_truths, yes_or_no=is_truths)


def _of_names(data: Data, kind: str, bins: int) -> tuple[Tally, tuple[str, ...]]:
    if bins or kind not in ("", "bars"):
        raise Problem(f"{'named results' if data.results else 'yes and no'} can only be drawn as bars")
    names = data.results or ("no (0)", "yes (1)")
    if data.results:
        counts = [data.observed.count(place) for place in range(len(names))]
    else:
        counts = [data.n - round(data.sum), round(data.sum)]
    return Tally("bars", list(range(len(names))), counts, 1, True, data.n, 0, len(names) - 1, 0, 0), names


def _checked(item: Any, data: Data, *, is_whole: bool, is_list: bool, is_rates: bool) -> Distribution:
    """It must be on the scale of one observation."""
    if not isinstance(item, Distribution):
        raise Problem("over= takes a distribution or a list of them, as in over=calls.predictive")
    if not item.proper:
        raise Problem(f"{item} is improper, so it has no scale to share with the data")
    if is_rates and item.discrete:
        raise Problem(
            "counts with exposures are drawn as rates, so over= takes the rate's prior or posterior"
        )
    if item.about.role in _OF_A_PARAMETER and not (is_list or is_rates or "sigma" in data.known):
        raise Problem(f"the {item.about.role} is of the unknown, not of an observation; try the predictive")
    if item.about.is_sum and not is_list:
        raise Problem(
            f"the data are single observations, and this is the {item.about.label}; try the predictive"
        )
    if data.results or isinstance(item, Named):
        if not isinstance(item, Named) or set(item.names) != set(data.results):
            raise Problem(f"{item} is not a distribution of the same results as the data")
        return Named.called({name: item.pmf(name) for name in data.results}).describing(item.about)
    if data.yes_or_no and not (item.discrete and item.support[0] >= 0 and item.support[1] <= 1):
        raise Problem(f"each observation is 0 or 1, which {item} is not; try the predictive, or Bernoulli(p)")
    if item.discrete and not (data.counts or (is_list and is_whole)):
        raise Problem(
            f"{item} gives probabilities of counts, and these data are measurements; over= needs a density"
        )
    return item


def _overs(
    shown: Sequence[Distribution], labels: list[str], *, steps: bool, anonymous: bool
) -> tuple[Over, ...]:
    if not shown:
        return ()
    at_most(len(shown), _MOST_OVER, "distributions over the data")
    if len({item.discrete for item in shown}) > 1:
        raise Problem(
            "probabilities and densities have different scales, so over= takes one kind or the other"
        )
    roles = [item.about.role for item in shown]
    by_role = all(roles) and len(set(roles)) == len(roles) and not anonymous
    names = labels or (letters(len(shown)) if anonymous else _own_names(shown))
    # The first series has the data's own colour.
    return tuple(
        Over(item, label_text(name), item.about.role if by_role else order, order * steps)
        for order, (item, name) in enumerate(zip(shown, names, strict=True), start=1)
    )


def _own_names(shown: Sequence[Distribution]) -> list[str]:
    names = [
        role_name(item) if item.about.role == "predictive" else full_name(item) or str(item) for item in shown
    ]
    return names if len(set(names)) == len(names) else distinct_names(shown)


def _described(subject: Observations, digits: int) -> str:
    tally = subject.tally
    what = f"{_KINDS[tally.kind]} of {counted(tally.n, 'observation')}"
    spread = (tally.places[-1] - tally.places[0] + tally.width) / 10

    def said(value: float) -> str:
        return subject.names[int(value)] if subject.names else as_text(location(value, spread), digits)

    pairs = list(zip(tally.places, tally.counts, strict=True))
    if tally.kind != "histogram" and len(pairs) <= _MOST_SAID:
        parts = (
            said(x) if count == 1 and tally.kind == "dots" else f"{said(x)} ({counted(count, 'time')})"
            for x, count in pairs
        )
        beyond = f"; and {tally.below + tally.above} beyond the axis" if tally.below or tally.above else ""
        return f"{what}: {', '.join(parts)}{beyond}."
    what += f" from {said(tally.least)} to {said(tally.most)}"
    if tally.kind == "dots":
        return f"{what}."
    x, count = max(pairs, key=lambda item: item[1])
    half = (tally.width - tally.whole * (tally.width % 1 == 0)) / 2
    where = f"from {said(x - half)} to {said(x + half)}" if half else f"at {said(x)}"
    return f"{what}. The tallest bar has {count}, {where}."


def _mean(data: Data, tally: Tally, digits: int, *, is_rates: bool) -> tuple[float, str]:
    if is_rates:  # the mean of the rates would give a short exposure the weight of a long one
        return data.sum / data.exposure, f"overall rate {as_text(data.sum / data.exposure, digits)}"
    mean = location(data.mean, (tally.places[-1] - tally.places[0]) / 4, share=data.mean < 1)
    return float(mean), f"mean {as_text(mean, digits)}"


def plot_data(
    digits: int,
    what: Data | Sequence[Any],
    *,
    over: Any = (),
    kind: Any = "",
    bins: Any = None,
    mean: bool = False,
    labels: Any = (),
    steps: bool = False,
    anonymous: bool = False,
    xlim: Any = None,
) -> Figure:
    is_list = not isinstance(what, Data)
    data = what if isinstance(what, Data) else _from_list(what)
    if not data.n:
        raise Problem("this scenario has no data yet, so there is nothing to draw")
    if data.listed is None and not data.yes_or_no:
        raise Problem("the scenario gives only a summary; to draw the data, list them or name a file")
    if kind not in ("", *_KINDS):
        raise Problem(unknown("kind", str(kind), _KINDS))
    bins, window = bins_asked(bins, kind), optional_pair("xlim", xlim)
    exposures = (min(data.exposures), max(data.exposures)) if data.exposures else (1.0, 1.0)
    is_rates, title, names = exposures != (1, 1), f"n = {data.n}", tuple[str, ...]()
    if data.results or data.yes_or_no:
        tally, names = _of_names(data, kind, bins)
    else:
        values = data.observed
        if is_rates:  # counts over unequal exposures cannot be compared
            values = array("d", (count / time for count, time in zip(values, data.exposures, strict=True)))
            title += f", exposure {as_range(map(Parameter, dict.fromkeys(exposures)))}"
        is_count = None if is_list else data.counts and not is_rates
        tally = tally_of(values, is_count=is_count, kind=kind, bins=bins, xlim=window)
    over, labels = labelled(over, "distributions in over=", labels)
    shown = [_checked(item, data, is_whole=tally.whole, is_list=is_list, is_rates=is_rates) for item in over]
    subject = Observations(tally, _overs(shown, labels, steps=bool(steps), anonymous=bool(anonymous)), names)
    subject = replace(subject, name=f"data ({title})") if shown else replace(subject, title=title)
    sentences = [_described(subject, digits)]
    if mean:
        subject = replace(subject, mean=(marked := _mean(data, tally, digits, is_rates=is_rates)))
        sentences.append(f"Marked {marked[1]}.")
    for item in subject.over:
        is_plain = anonymous or isinstance(item.distribution, Named)
        sentences.append(f"Over it, {item.name if is_plain else describe(item.distribution, digits)}.")
    xlabel = label_text(data.label) or ("result" if names else "count" if data.counts else "value")
    xlabel += " per unit of exposure" if is_rates else ""
    spec = Spec(subject, xlabel, subject.scale, clicks=len(shown) if steps else 0, xlim=window)
    is_flat = not subject.scale and tally.n <= _MOST_SAID  # a few dots on a line need little height
    return Figure(spec, without_tex(" ".join(sentences)), height=320 if is_flat else None)

"""A scenario under several priors and several sets of data, with a panel for each pair."""

from collections.abc import Sequence
from typing import Any

from slidegen.bayes.scenario import Scenario
from slidegen.figures.curves.names import short_name
from slidegen.figures.figure import Figure
from slidegen.figures.kinds.update import updates


def panels_by_prior_and_data(
    rows: Sequence[Sequence[Scenario]], names: Sequence[str], digits: int, **options: Any
) -> Figure:
    """A row for each prior, which has a name if `names` gives one, and a column for each set of data."""
    labels = []
    for index, (row, name) in enumerate(zip(rows, names, strict=True), start=1):
        prior = name or short_name(row[0].prior).removeprefix("improper").lstrip(", ") or f"prior {index}"
        for scenario in row:
            data = scenario.data.summary
            labels.append(prior if len(row) == 1 else data if len(rows) == 1 else f"{prior}; {data}")
    is_grid = len(rows) > 1 and len(rows[0]) > 1
    shown = [scenario for row in rows for scenario in row]
    return updates(shown, digits, labels=labels, columns=len(rows[0]) if is_grid else 0, **options)

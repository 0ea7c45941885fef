"""Gives the figures that take turns in one spot the same axes, and the same room around them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from slidegen.figures.figure import Frame, Range, Spec
from slidegen.support.diagnostics import Problem
from slidegen.support.memo import remembered

if TYPE_CHECKING:
    from slidegen.figures.marks import Axis, Chart


def _covering(axes: Sequence[Axis]) -> Range:
    ends = [float(end) for axis in axes for end in (axis.low, axis.high)]
    return (min(ends), max(ends)) if axes[0].low <= axes[0].high else (max(ends), min(ends))


def _axes(chart: Chart, side: str) -> list[Axis]:
    return [getattr(panel, side) for panel in chart.panels]


def _for_all_panels(charts: Sequence[Chart], side: str) -> Range | None:
    """One range, if the panels of each chart have one among themselves and it is a scale of numbers."""
    axes = [axis for chart in charts for axis in _axes(chart, side)]
    is_one = all(len({axis[:2] for axis in _axes(chart, side)}) == 1 for chart in charts)
    is_scale = all(axis.shown and not axis.names and axis.low < axis.high for axis in axes)
    return _covering(axes) if is_one and is_scale else None


def _for_each_panel(charts: Sequence[Chart], side: str) -> list[Range]:
    rows = [_axes(chart, side) for chart in charts]
    return [_covering([row[at] for row in rows if at < len(row)]) for at in range(max(map(len, rows)))]


def _legends(charts: Sequence[Chart]) -> list[list[str]]:
    """One for each size of legend that there is."""
    legends = (
        list(dict.fromkeys(mark.label for panel in chart.panels for mark in panel.marks if mark.label))
        for chart in charts
    )
    by_size = {tuple(tuple(map(len, label.split("\n"))) for label in labels): labels for labels in legends}
    return list(by_size.values())


def _remarks(chart: Chart) -> list[str]:
    from slidegen.figures.marks import Remarks

    marks = (mark for panel in chart.panels for mark in panel.marks)
    return [text for mark in marks if isinstance(mark, Remarks) for text in mark.texts]


@remembered
def _measured(specs: Sequence[Spec], style: dict[str, Any]) -> dict[str, Any]:
    """It takes the marks to find an axis. Since the result is remembered, an edit to prose needs none."""
    charts = [spec.chart(style) for spec in specs]
    ranged = [chart for spec, chart in zip(specs, charts, strict=True) if spec.subject.has_range]
    xlim = _for_all_panels(ranged or charts, "x")
    # How high a curve reaches depends on how much of it shows.
    charts = [
        replace(spec, xlim=xlim).chart(style)
        if xlim and not spec.xlim and chart.panels[0].x[:2] != xlim
        else chart
        for spec, chart in zip(specs, charts, strict=True)
    ]
    ylim = _for_all_panels(charts, "y")
    return {
        "xlim": xlim,
        "ylim": ylim,
        "x": [] if xlim else _for_each_panel(charts, "x"),
        "y": [] if ylim else _for_each_panel(charts, "y"),
        "legends": _legends(charts),
        "names": sorted({name for chart in charts for axis in _axes(chart, "y") for name in axis.names}),
        "remarks": sorted({text for chart in charts for text in _remarks(chart)}),
        "has_title": any(chart.title for chart in charts),
        "has_headings": any(panel.title for chart in charts for panel in chart.panels),
    }


def _frozen(value: Any) -> Any:
    """The same, whether it was just computed or has been through JSON."""
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


def on_shared_axes(specs: Sequence[Spec], style: dict[str, Any]) -> list[Spec]:
    """A figure that the author gave an `xlim` keeps it, which is the way to zoom."""
    try:
        found = {name: _frozen(value) for name, value in _measured(specs, style).items()}
    except Problem:  # drawing the figure that is at fault will say so, at its own line
        return list(specs)
    xlim, ylim = found.pop("xlim"), found.pop("ylim")
    return [replace(spec, xlim=spec.xlim or xlim, ylim=ylim, frame=Frame(**found)) for spec in specs]

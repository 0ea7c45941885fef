"""All the text of a chart in the lecture's words, so that no kind of figure need see to it."""

import re
from dataclasses import replace

from slidegen.figures.marks import Axis, Chart, Mark, Panel, Remarks, Text
from slidegen.support.language import current, say


def _said(text: str) -> str:
    words = say(text)
    # To matplotlib, a dollar sign that came with the new words would start a formula.
    return words if "$" in text else re.sub(r"\$", r"\\$", words)


def _mark(mark: Mark) -> Mark:
    if isinstance(mark, Text | Remarks):
        mark = replace(mark, texts=[_said(text) for text in mark.texts])
    return replace(mark, label=_said(mark.label)) if mark.label else mark


def _axis(axis: Axis) -> Axis:
    return axis._replace(names=tuple(map(_said, axis.names)))


def _panel(panel: Panel) -> Panel:
    return panel._replace(
        marks=[_mark(mark) for mark in panel.marks],
        x=_axis(panel.x),
        y=_axis(panel.y),
        title=_said(panel.title),
        note=_said(panel.note),
    )


def worded(chart: Chart) -> Chart:
    return chart._replace(
        panels=[_panel(panel) for panel in chart.panels],
        title=_said(chart.title),
        xlabel=_said(chart.xlabel),
        ylabel=_said(chart.ylabel),
        decimal=current().decimal,
    )

"""A layout whose axes stand where those of the other figures in its spot do."""

from typing import TYPE_CHECKING

from slidegen.figures.fitting import Fitted
from slidegen.figures.layout import Layout
from slidegen.figures.marks import Chart, Line

if TYPE_CHECKING:  # a helper process need not load the statistics that come with it
    from slidegen.figures.figure import Frame

_legend_rooms: dict[tuple[object, ...], tuple[float, float]] = {}


def _legend_room(chart: Chart, labels: tuple[str, ...]) -> tuple[float, float]:
    """Of another legend in this chart. Every round asks for the same ones."""
    key = labels, chart.size, chart.columns, len(chart.panels), chart.style["font_size"]
    if key not in _legend_rooms:
        marks = [Line((), (), label=label) for label in labels]
        panels = [panel._replace(marks=marks) for panel in chart.panels]
        _legend_rooms[key] = Layout(chart._replace(panels=panels)).legend(chart.size[1])
    return _legend_rooms[key]


class SteadyLayout(Layout):
    def __init__(self, chart: Chart, dpi: float) -> None:
        super().__init__(chart, dpi)
        self.frame: Frame = chart.frame

    def legend(self, top: float) -> tuple[float, float]:
        others = (_legend_room(self.chart, labels) for labels in self.frame.legends)
        over, aside = map(max, zip(super().legend(top), *others, strict=True))
        return over, aside

    def columns_beside(
        self, names: list[str], remarks: list[str], width: float, row: float
    ) -> tuple[Fitted, Fitted]:
        return super().columns_beside(
            [*names, *self.frame.names], [*remarks, *self.frame.remarks], width, row
        )

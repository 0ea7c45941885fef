"""What a figure shows. That is cheap to say, and is its identity in the cache; its marks are found later."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from slidegen.bayes.distribution import number
from slidegen.support.diagnostics import Problem

if TYPE_CHECKING:
    from slidegen.figures.marks import Chart, Panel

Range = tuple[float, float]
WIDE = (1080, 500)
NARROW = (530, 470)


class Subject(ABC):
    """A frozen dataclass with all that decides the marks."""

    @abstractmethod
    def panels(self, spec: "Spec", style: dict[str, Any]) -> "list[Panel]":
        """Called only if the figure is not in the cache, so this is where to compute."""

    @property
    def has_range(self) -> bool:
        """With no data yet its x axis may be arbitrary, and then takes that of the others in its spot."""
        return True

    def anonymous(self, figure: "Figure") -> "Figure":
        raise Problem("this figure cannot be anonymous")


@dataclass(frozen=True)
class Frame:
    """What a figure keeps to, so that its axes stand where those of the others in its spot do."""

    x: tuple[Range, ...]  # for each panel, where one `xlim` will not do
    y: tuple[Range, ...]
    legends: tuple[tuple[str, ...], ...]  # there must be room for each
    names: tuple[str, ...]  # and for each of these beside the y axis
    remarks: tuple[str, ...]  # and for these on the other side
    has_title: bool
    has_headings: bool

    def around(self, chart: "Chart") -> "Chart":
        panels = list(chart.panels)
        for index, panel in enumerate(panels):
            panel = _within(panel, self.x[index] if self.x else None, self.y[index] if self.y else None)
            panels[index] = panel._replace(title=panel.title or " " * self.has_headings)
        return chart._replace(panels=panels, title=chart.title or " " * self.has_title, frame=self)


def _within(panel: "Panel", x: Range | None, y: Range | None) -> "Panel":
    return panel._replace(
        x=panel.x._replace(low=x[0], high=x[1]) if x else panel.x,
        y=panel.y._replace(low=y[0], high=y[1]) if y else panel.y,
    )


def _with_whole_bars(panel: "Panel", xlim: Range | None) -> Range | None:
    """A count at either end has its bar on both sides of it."""
    from slidegen.figures.marks import Bars

    if not (xlim and panel.x.whole and any(isinstance(mark, Bars) for mark in panel.marks)):
        return xlim
    return xlim[0] - 0.6 * (xlim[0] % 1 == 0), xlim[1] + 0.6 * (xlim[1] % 1 == 0)


@dataclass(frozen=True)
class Spec:
    subject: Subject
    xlabel: str
    ylabel: str
    title: str | None = None  # if given, a lone panel loses its own
    rows: int = 1
    columns: int = 1
    clicks: int = 0
    compares: bool = False  # it has several things in a panel, which makes it a good thumbnail
    size: tuple[int, int] = WIDE
    xlim: Range | None = None
    ylim: Range | None = None  # a subject that cuts its marks off at the top must look at this
    frame: Frame | None = None

    def chart(self, style: dict[str, Any]) -> "Chart":
        from slidegen.figures.marks import Chart
        from slidegen.figures.wording import worded

        panels = [
            _within(panel, _with_whole_bars(panel, self.xlim), self.ylim)
            for panel in self.subject.panels(self, style)
        ]
        if self.title is not None and len(panels) == 1:
            panels = [panels[0]._replace(title="")]
        chart = worded(
            Chart(panels, self.columns, self.size, self.title or "", self.xlabel, self.ylabel, style)
        )
        return self.frame.around(chart) if self.frame else chart


@dataclass(frozen=True)
class Figure:
    """A spec, and how it stands on a slide."""

    spec: Spec
    alt: str
    caption: str = ""
    width: float | str | None = None
    height: float | None = None


def pair(name: str, value: Any, *, infinite: bool = False) -> Range:
    if not isinstance(value, list | tuple) or len(value) != 2:
        raise Problem(f"{name} must be two numbers, as in {name}=(2, 4)")
    for end in value:
        number(name, end, infinite=infinite)
    # A float stays the one that was given, which knows how it prints.
    low, high = (end if isinstance(end, float) else float(end) for end in value)
    if low > high or (low == high and not infinite):
        raise Problem(f"{name} must go from the lower number to the higher")
    return low, high


def at_most(count: int, limit: int, what: str) -> None:
    if not 0 < count <= limit:
        raise Problem(f"a figure takes from 1 to {limit} {what}, not {count}")

"""A figure reduced to plain numbers and text, which can be sent to another process to be drawn."""

from dataclasses import dataclass
from typing import Any, NamedTuple


class Pin(NamedTuple):
    """A line up from the axis to the curve, with a label."""

    x: float
    y: float
    label: str


class Trace(NamedTuple):
    x: list[float]
    y: list[float]
    look: dict[str, Any]  # colour, width, dashes, fill, and the opacity of the line
    label: str
    step: int
    bar_width: float = 0  # 0 for a curve
    pins: tuple[Pin, ...] = ()
    shaded: tuple[list[float], list[float]] | None = None  # the x and y of the shaded part


@dataclass(frozen=True)
class Plot:
    title: str
    traces: list[Trace]
    note: str


@dataclass(frozen=True)
class Chart:
    plots: list[Plot]
    columns: int
    size: tuple[int, int]
    xlim: tuple[float, float]
    top: float
    title: str
    xlabel: str
    ylabel: str
    style: dict[str, Any]

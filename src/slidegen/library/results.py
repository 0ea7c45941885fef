"""What a call can give besides a number, a distribution or a figure."""

from dataclasses import dataclass
from typing import Any

from slidegen.bayes.one_unknown import OneUnknown
from slidegen.bayes.sliders import Controls
from slidegen.figures.figure import Figure


@dataclass(frozen=True)
class Table:
    rows: list[list[str]]  # the first row and the first column are headings
    steps: bool = False  # each column of data after the first takes a click


@dataclass(frozen=True)
class Widget:
    scenario: OneUnknown | Controls
    figure: Figure
    settings: dict[str, Any]  # for the sliders' script


@dataclass(frozen=True)
class Space:
    centimetres: float


class Tex(str):
    """TeX that the author gave as such: a scenario's symbol."""

"""A chart as a file, under the theme's settings for matplotlib."""

import io
import logging
import warnings
from typing import Any

import matplotlib as mpl

from slidegen.figures.fonts import choose_fonts
from slidegen.figures.layout import Layout
from slidegen.figures.marks import Chart, Narration
from slidegen.figures.steady import SteadyLayout
from slidegen.figures.svg import for_inlining
from slidegen.support.diagnostics import Problem
from slidegen.support.language import Language, speaking

_NO_DATES: dict[str, dict[str, None]] = {
    "svg": {"Date": None, "Creator": None},
    "pdf": {"CreationDate": None, "Creator": None, "Producer": None},
    "png": {"Software": None},
}
logging.getLogger("matplotlib").setLevel(logging.ERROR)


def theme_settings(style: dict[str, Any]) -> dict[Any, Any]:
    """matplotlib's own defaults, whatever the user's matplotlibrc says, then the theme's."""
    ink, axis = style["ink"], style["axis"]
    defaults = {key: value for key, value in mpl.rcParamsDefault.items() if key != "backend"}
    return defaults | {
        "font.size": style["font_size"],
        "text.color": ink,
        "text.hinting": "no_hinting",
        "axes.labelcolor": ink,
        "axes.edgecolor": axis,
        "axes.linewidth": 1.3,
        "axes.facecolor": "none",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "xtick.color": axis,
        "ytick.color": axis,
        "xtick.labelcolor": ink,
        "ytick.labelcolor": ink,
        "xtick.major.size": 6,
        "xtick.major.width": 1.3,
        "lines.scale_dashes": False,
        "svg.hashsalt": "slidegen",
        "pdf.fonttype": 42,
    }


def _without_what_leaves(chart: Chart) -> Chart:
    lasting = ([mark for mark in panel.marks if not mark.until] for panel in chart.panels)
    return chart._replace(
        panels=[panel._replace(marks=marks) for panel, marks in zip(chart.panels, lasting, strict=True)]
    )


def _layout_of(chart: Chart) -> Layout:
    if any(isinstance(mark, Narration) for mark in chart.panels[0].marks):
        from slidegen.figures.narrated import NarratedLayout

        return NarratedLayout(chart)
    return SteadyLayout(chart, chart.frame) if chart.frame else Layout(chart)


def draw(chart: Chart, kind: str) -> bytes:
    """`kind` is svg, png or pdf for a file, or "inline" for an SVG that takes its fonts from the page."""
    file_type = "svg" if kind == "inline" else kind
    buffer = io.BytesIO()
    drawing = _layout_of(chart if kind == "inline" else _without_what_leaves(chart))
    settings: Any = theme_settings(chart.style) | {
        "font.size": drawing.font,
        "axes.spines.left": False,
        "ytick.major.size": 0,
        "ytick.major.pad": 7,
        "axes.titley": 1.0,  # or matplotlib measures every label to place a title that is not there
        "svg.fonttype": "none" if kind == "inline" else "path",
    }
    try:
        with mpl.rc_context(settings), warnings.catch_warnings(), speaking(Language(decimal=chart.decimal)):
            warnings.simplefilter("ignore")  # a glyph that matplotlib's font lacks comes from the browser's
            figure = drawing.draw()
            if kind != "inline":
                choose_fonts(figure)
            background = "none" if kind == "inline" else "white"
            figure.savefig(
                buffer, format=file_type, dpi=144, facecolor=background, metadata=_NO_DATES[file_type]
            )
    except (ValueError, TypeError, KeyError) as error:
        raise Problem(f"cannot draw this figure: {str(error).strip().splitlines()[-1]}") from error
    return for_inlining(buffer.getvalue().decode()).encode() if kind == "inline" else buffer.getvalue()

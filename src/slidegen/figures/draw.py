"""A chart as a file, under the theme's settings for matplotlib."""

import io
import logging
import warnings
from typing import Any

import matplotlib as mpl
from matplotlib.backends.backend_svg import RendererSVG
from matplotlib.patches import Rectangle

from slidegen.figures.canvas import Canvas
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


def _layout_of(chart: Chart, dpi: float) -> Layout:
    if any(isinstance(mark, Narration) for mark in chart.panels[0].marks):
        from slidegen.figures.narrated import NarratedLayout

        return NarratedLayout(chart, dpi)
    return (SteadyLayout if chart.frame else Layout)(chart, dpi)


def _as_svg(canvas: Canvas, size: tuple[int, int]) -> str:
    text = io.StringIO()
    renderer: Any = RendererSVG(*size, text, metadata=_NO_DATES["svg"])  # type: ignore[no-untyped-call]
    canvas.draw(renderer)
    renderer.finalize()
    return text.getvalue()


def load_fonts() -> None:
    """For a process that is waiting for its first chart."""
    canvas = Canvas(72)
    canvas.front.text(0, 0, "0")
    _as_svg(canvas, (1, 1))


def _as_file(canvas: Canvas, size: tuple[int, int], kind: str) -> bytes:
    choose_fonts(canvas)
    if kind == "svg":
        canvas.back.add(Rectangle((0, 0), *size, facecolor="white"))
        return _as_svg(canvas, size).encode()
    from matplotlib.figure import Figure

    figure, buffer = Figure(figsize=(size[0] / 72, size[1] / 72), dpi=canvas.dpi), io.BytesIO()
    figure.add_artist(canvas)
    figure.savefig(buffer, format=kind, metadata=_NO_DATES[kind])
    return buffer.getvalue()


def draw(chart: Chart, kind: str) -> bytes:
    """`kind` is svg, png or pdf for a file, or "inline" for an SVG that takes its fonts from the page."""
    is_inline = kind == "inline"
    layout = _layout_of(chart if is_inline else _without_what_leaves(chart), 144 if kind == "png" else 72)
    settings: Any = theme_settings(chart.style) | {
        "font.size": layout.font,
        "svg.fonttype": "none" if is_inline else "path",
    }
    try:
        with mpl.rc_context(settings), warnings.catch_warnings(), speaking(Language(decimal=chart.decimal)):
            warnings.simplefilter("ignore")  # a glyph that matplotlib's font lacks comes from the browser's
            if is_inline:
                return for_inlining(_as_svg(layout.draw(), chart.size)).encode()
            return _as_file(layout.draw(), chart.size, kind)
    except (ValueError, TypeError, KeyError) as error:
        raise Problem(f"cannot draw this figure: {str(error).strip().splitlines()[-1]}") from error

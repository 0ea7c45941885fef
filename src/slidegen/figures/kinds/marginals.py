"""A written model's unknowns: a panel for each, with its posterior over its prior."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any

from slidegen.figures.arguments import is_groups
from slidegen.figures.curves.anonymous import anonymous as without_names
from slidegen.figures.curves.highlights import highlighted, level_of
from slidegen.figures.curves.names import (
    axis_label,
    curve_of,
    describe,
    full_name,
    shared_axis_label,
)
from slidegen.figures.curves.subject import Curve, Curves, Overlay, curves_of, figure_of
from slidegen.figures.curves.unknowns import Choice, Unknown
from slidegen.figures.figure import Figure, Spec, at_most
from slidegen.figures.kinds.overlay import overlay
from slidegen.figures.labels import label_text, without_tex
from slidegen.support.diagnostics import Problem

_MOST_PANELS = 16
_MOST_CURVES = 24  # past so many unknowns, only the first groups are drawn
_FEW = 6  # unknowns, up to which each group has a panel of its own
_NAMED = 12  # curves that a legend can tell apart


def _update(item: Unknown, *, prior: bool, posterior: bool, steps: bool) -> tuple[Curve, ...]:
    shown = [found] if (prior or item.is_prior) and (found := item.prior) else []
    curves = [replace(curve_of(part), highlighted=part.proper) for part in shown]
    if posterior and not item.is_prior:
        curves = [replace(curve, highlighted=False) for curve in curves]
        curves.append(curve_of(item.shown, int(steps and prior)))
    return tuple(curves)


def _crowd(choice: Choice, block: Sequence[Unknown], step: int) -> Overlay:
    """A name's groups, as thin lines in one panel."""
    curves = tuple(
        replace(curve_of(item.shown, step), strength=0.6, highlighted=False)
        for item in block
        if item.is_known
    )
    first = block[0]
    total = len(first.scenario.model.levels[first.stem])
    count = f"first {len(block)} of {total}" if first.stem in choice.left_out else f"{total} groups"
    return Overlay(curves, label_text(f"{first.scenario.axis_label(first.stem)}, {count}"))


def _compared(choice: Choice, *, steps: bool) -> list[Overlay]:
    """A panel for each name, with a curve for each scenario."""
    order, panels = list(dict.fromkeys(item.whose for item in choice.unknowns)), []
    for _, alike in groupby(choice.unknowns, lambda item: item.name):
        items = [item for item in alike if item.is_known]
        places = [order.index(item.whose) for item in items]
        curves = (
            Curve(item.shown, "series", label_text(choice.whose(item)), steps * at, series=at)
            for item, at in zip(items, places, strict=True)
        )
        panels += [Overlay(tuple(curves), label_text(items[0].title))] if items else []
    return panels


def _with_legend(panels: Sequence[Overlay]) -> list[Overlay]:
    """One entry for each role. It says which priors are improper, since their heights mean nothing."""
    priors = [(panel.title, curve) for panel in panels for curve in panel.curves if curve.role == "prior"]
    flat = [title for title, curve in priors if not curve.distribution.proper]
    which = f"improper for {', '.join(flat)}" if len("".join(flat)) < 9 else f"{len(flat)} of them improper"
    prior = "prior" if not flat else "improper prior" if len(flat) == len(priors) else f"prior ({which})"
    has_own = {curve.role for panel in panels for curve in panel.curves if curve.strength == 1}

    def named(curve: Curve) -> Curve:
        name = prior if curve.role == "prior" else curve.role
        return replace(curve, name=name if curve.strength == 1 or curve.role not in has_own else "")

    return [replace(panel, curves=tuple(map(named, panel.curves))) for panel in panels]


def _described(panel: Overlay, digits: int) -> str:
    def said(curve: Curve) -> str:
        whose = f"{curve.distribution.about.symbol} " if curve.strength < 1 else ""
        whose = f"{curve.name} " if curve.role == "series" else whose
        is_named = curve.role == "prior" and curve.distribution.parameters
        return whose + (full_name(curve.distribution) if is_named else describe(curve.distribution, digits))

    return without_tex(f"{panel.title}: {'; '.join(map(said, panel.curves))}.")


def _panels(choice: Choice, most_apart: int, *, prior: bool, posterior: bool, steps: bool) -> list[Overlay]:
    panels = []
    for block in choice.blocks:
        if len(block) == 1 or len(choice.unknowns) <= most_apart or choice.labels:
            for item in block:
                curves = _update(item, prior=prior, posterior=posterior, steps=steps)
                panels.append(Overlay(curves, label_text(choice.title_of(item))))
        elif posterior or choice.is_prior:
            panels.append(_crowd(choice, block, int(steps and prior and not choice.is_prior)))
    return [panel for panel in panels if panel.curves]


def marginals(
    digits: int,
    what: Any,
    *,
    names: Any = (),
    labels: Any = (),
    steps: bool = False,
    prior: Any = None,
    posterior: bool = True,
    anonymous: bool = False,
    at: Any = None,
    shade: Any = None,
    interval: Any = None,
    hdi: Any = None,
    mean: bool = False,
    mode: bool = False,
) -> Figure:
    choice, steps = Choice("plot", what, names, labels, most=_MOST_CURVES), bool(steps)
    if prior is None:  # kids.posterior asks for that alone
        prior = what is choice.unknowns[0].scenario
    if choice.is_several:
        panels = _compared(choice, steps=steps)
    else:
        panels = _panels(
            choice, _NAMED if names else _FEW, prior=bool(prior), posterior=bool(posterior), steps=steps
        )
    if not panels:
        raise Problem(
            "there is nothing to draw: the posterior is not asked for, and no prior has a distribution"
        )
    at_most(len(panels), _MOST_PANELS, "panels; choose some with names=[...]")
    alt = "Densities. " + " ".join(_described(panel, digits) for panel in panels)
    shown = [curve.distribution for panel in panels for curve in panel.curves]
    if is_groups(what) and len(shown) <= _NAMED and not (prior or choice.left_out):
        figure = overlay(
            shown, digits, steps=steps, labels=choice.labels or [item.group for item in choice.unknowns]
        )
    elif len(panels) == 1:
        (panel,) = panels
        is_crowd = panel.curves[0].strength < 1
        title = panel.title if is_crowd else full_name(shown[0]) if len(shown) == 1 else ""
        curves = tuple(replace(curve, name="") for curve in panel.curves) if is_crowd else panel.curves
        xlabel = (
            shared_axis_label(shown) if is_crowd else panel.title if choice.labels else axis_label(shown[-1])
        )
        figure = figure_of([Overlay(curves, title)], xlabel, alt)
    elif anonymous:
        raise Problem('only one unknown can be anonymous; choose it, as in names="b"')
    else:
        subject = Curves(tuple(panels if choice.is_several else _with_legend(panels)), apart=True)
        clicks = max(curve.step for panel in panels for curve in panel.curves)
        figure = Figure(Spec(subject, "", "", columns=0, clicks=clicks, compares=True), alt)
    has_marks = any((at is not None, shade, interval, hdi, mean, mode))
    if has_marks and not any(
        curve.highlighted for panel in curves_of(figure).overlays for curve in panel.curves
    ):
        raise Problem("marks go on the proper densities of single unknowns; choose some with names=[...]")
    if has_marks and choice.is_several and len(panels) > 1:
        raise Problem('to mark several models, choose one unknown, as in names="b"; or use intervals()')
    figure = highlighted(
        without_names(figure) if anonymous else figure, digits, at, shade, interval, mean, mode, hdi
    )
    return _said_once(figure) if level_of(interval, hdi)[0] and curves_of(figure).apart else figure


def _said_once(figure: Figure) -> Figure:
    """What kind of interval is shaded goes under the panels, which have room for its ends only."""
    subject = curves_of(figure)
    notes = [panel.note.partition("\n") for panel in subject.overlays]
    panels = tuple(replace(panel, note=note[2]) for panel, note in zip(subject.overlays, notes, strict=True))
    if all(len(panel.title) < 7 and "\n" not in panel.note for panel in panels if panel.note):
        panels = tuple(
            Overlay(panel.curves, ": ".join(filter(None, (panel.title, panel.note)))) for panel in panels
        )
    kind = max(note[0] for note in notes)
    return replace(
        figure,
        spec=replace(
            figure.spec, subject=replace(subject, overlays=panels), xlabel=kind and f"shaded: {kind}"
        ),
    )

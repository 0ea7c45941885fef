"""The options that every figure takes."""

import inspect
import re
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

from slidegen.bayes.distribution import number
from slidegen.figures.figure import Figure, pair
from slidegen.figures.labels import label_text
from slidegen.support.diagnostics import Problem, unknown
from slidegen.support.language import leave_alone

_COMMON = ("width", "height", "xlim", "title", "caption", "alt", "xlabel", "ylabel", "anonymous")


def _pixels(name: str, value: Any) -> float:
    if isinstance(value, str) and re.fullmatch(r"\d+(px)?", value):
        value = int(value.removesuffix("px"))
    if not 150 <= number(name, value) <= 2400:
        share = ", or a share of the room such as '60%'" if name == "width" else ""
        raise Problem(f"{name} is from 150 to 2400 pixels (a slide is 681 high){share}")
    return float(value)


def styled(figure: Figure, options: dict[str, Any]) -> Figure:
    if options.get("anonymous"):
        figure = figure.spec.subject.anonymous(figure)
    leave_alone(*options.values())
    placing: dict[str, Any] = {}
    drawing: dict[str, Any] = {}
    for name, value in options.items():
        if name not in _COMMON:
            raise Problem(unknown("option", name, _COMMON))
        if value is None or name == "anonymous":
            continue
        if name in ("width", "height"):
            is_share = name == "width" and re.fullmatch(r"([1-9]\d|100)(\.\d+)?%", str(value))
            placing[name] = str(value) if is_share else _pixels(name, value)
        elif name in ("caption", "alt"):
            placing[name] = str(value)
        else:
            drawing[name] = pair(name, value) if name == "xlim" else label_text(str(value)[:300])
    return replace(figure, spec=replace(figure.spec, **drawing), **placing)


def with_common_options(make: Callable[..., Figure]) -> Callable[..., Figure]:
    """An option that `make` has itself is left to it."""

    @wraps(make)
    def call(*args: Any, **options: Any) -> Figure:
        signature = inspect.getfullargspec(make)
        own = [*signature.args[len(args) :], *signature.kwonlyargs]
        common = {name: options.pop(name) for name in list(options) if name in _COMMON and name not in own}
        if not signature.varkw and (stranger := next((name for name in options if name not in own), None)):
            raise Problem(unknown("option", stranger, dict.fromkeys((*own, *_COMMON))))
        return styled(make(*args, **options), common)

    return call

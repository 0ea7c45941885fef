"""All that a lecture can call."""

import inspect
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

from slidegen.bayes.families.named import DISTRIBUTIONS
from slidegen.figures.figure import Figure
from slidegen.figures.kinds import sequence, tuning_grid
from slidegen.figures.options import with_common_options
from slidegen.library import bayesrules, explore, plots, workings
from slidegen.library.arithmetic import ARITHMETIC
from slidegen.rlang.functions import FUNCTIONS
from slidegen.rlang.vectors import invoke

Function = Callable[..., Any]


class Entry(NamedTuple):
    function: Function  # if its first parameter is `digits`, it is given the lecture's
    draws: bool = False
    matches_as_r: bool = False  # its arguments, by the start of a name and in any order
    in_chunks: bool = False


def figure(make: Callable[..., Figure]) -> Entry:
    return Entry(with_common_options(make), draws=True)


def on_use(module: str, name: str, *, draws: bool = False) -> Entry:
    """Loaded when a lecture first calls it, so that the others do not wait for it."""

    def call(digits: int, /, *args: Any, **options: Any) -> Any:
        function = getattr(import_module(f"slidegen.{module}"), name)
        return _with_digits(with_common_options(function) if draws else function, digits)(*args, **options)

    return Entry(call, draws=draws)


TABLE: dict[str, Entry] = {
    "plot": Entry(plots.plot_anything, draws=True),
    "tuning_grid": figure(tuning_grid.tuning_grid),
    "plot_sequence": figure(sequence.plot_sequence),
    "tree": on_use("figures.kinds.tree", "tree", draws=True),
    "curve": on_use("figures.kinds.curve", "curve", draws=True),
    "intervals": on_use("figures.kinds.forest", "intervals", draws=True),
    "plot_fit": on_use("figures.kinds.fit", "plot_fit", draws=True),
    "shrinkage": on_use("figures.kinds.shrinkage", "shrinkage", draws=True),
    "ppc": on_use("figures.kinds.ppc", "ppc", draws=True),
    "contours": Entry(plots.contours_of_anything, draws=True),
    **{
        name: on_use(f"figures.kinds.{name}", name, draws=True)
        for name in ("trace", "autocorrelation", "running_mean")
    },
    "diagram": on_use("figures.kinds.diagram", "diagram", draws=True),
    "walk": on_use("figures.kinds.walk", "walk", draws=True),
    "equations": on_use("library.equations", "equations"),
    "sensitivity": on_use("library.variations", "sensitivity", draws=True),
    "explore": Entry(explore.explore, draws=True),
    **{name: on_use("library.sampling", name) for name in ("draws", "metropolis", "gibbs", "hmc")},
    "grid": on_use("library.variations", "grid"),
    "bayes_factor": on_use("bayes.comparison", "bayes_factor"),
    "summary": on_use("library.tables", "summary"),
    "bayes_table": on_use("library.tables", "bayes_table"),
    "space": on_use("library.space", "space"),
    "derivation": Entry(workings.derivation),
    **{name: Entry(make, matches_as_r=True) for name, make in DISTRIBUTIONS.items()},
    **{
        name: Entry(function, draws=name.startswith("plot_"), matches_as_r=True, in_chunks=True)
        for name, function in (FUNCTIONS | bayesrules.FUNCTIONS).items()
    },
    **{
        name: Entry(call, matches_as_r=True, in_chunks=name in FUNCTIONS) for name, call in ARITHMETIC.items()
    },
}


def _with_digits(function: Function, digits: int) -> Function:
    return (
        partial(function, digits)
        if inspect.unwrap(function).__code__.co_varnames[:1] == ("digits",)
        else function
    )


def _matched_as_r(name: str, function: Function, /, *args: Any, **kwargs: Any) -> Any:
    return invoke(name, function, [*(("", item) for item in args), *kwargs.items()])


def for_jinja(digits: int) -> dict[str, Function]:
    bound = {name: _with_digits(entry.function, digits) for name, entry in TABLE.items()}
    return {
        name: partial(_matched_as_r, name, call) if TABLE[name].matches_as_r else call
        for name, call in bound.items()
    }


def for_chunks(digits: int) -> dict[str, Function]:
    return {name: _with_digits(entry.function, digits) for name, entry in TABLE.items() if entry.in_chunks}

"""`draws`, `metropolis`, `gibbs` and `hmc`: their arguments, and what they can be asked of."""

import math
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, cast

from slidegen.bayes.distribution import Distribution, number, positive, whole
from slidegen.bayes.families.finite import Named
from slidegen.bayes.namespace import Namespace
from slidegen.bayes.numeric.evaluate import names_in, substituted
from slidegen.bayes.scenario import Imported, Scenario, Stated
from slidegen.bayes.simulation.draws import Draws, chains_of, variable
from slidegen.bayes.simulation.runs import Independent, Markov, Run
from slidegen.bayes.simulation.targets import Single, Target
from slidegen.support import limits
from slidegen.support.diagnostics import Problem, counted, unknown

if TYPE_CHECKING:
    from slidegen.bayes.written.scenario import Written

_MOST_WORK = 3e9  # densities; about half a minute
_POINTS_OF_A_CONDITIONAL = 150


def _target(function: str, what: Any) -> tuple[Target, Any, str]:
    """With the distribution or the written scenario that it is of, and a name for its random numbers."""
    what = what.posterior if isinstance(what, Scenario) else what
    if isinstance(what, Imported):
        raise what.lacks_model(f"{function}()")
    if isinstance(what, Draws | Namespace):
        raise Problem(
            f"{function}() takes a scenario that has a model, or a distribution; as in {function}(calls)"
        )
    if isinstance(what, Stated):
        from slidegen.bayes.simulation.of_model import OfModel

        target = OfModel(cast("Written", what).model)
        if function != "draws" and (counts := target.discrete):
            raise Problem(f"{function}() moves continuous unknowns, and {counts[0]} is a count; use draws()")
        if len(target.names) > limits.SAMPLED_UNKNOWNS:
            raise Problem(
                f"there are {len(target.names)} unknowns, and {function}() takes {limits.SAMPLED_UNKNOWNS}"
            )
        return target, what, what.name
    if not isinstance(what, Distribution):
        raise Problem(f"{function}() takes a scenario or a distribution, as in {function}(calls)")
    if not what.proper:
        raise Problem(f"{what} is improper, so nothing can be drawn from it")
    if isinstance(what, Named):
        raise Problem("these are names, not numbers, so draws of them have no mean or histogram; use tree()")
    if what.discrete and function != "draws":
        raise Problem(f"{function}() moves through a density, and this distribution is discrete; use draws()")
    about = what.about
    return (
        Single(what),
        what,
        f"{about.scenario} {about.role} {about.symbol} {about.label}" if about.scenario else str(what),
    )


def _result(run: Run, source: Any) -> Any:
    """Draws of one unknown, or of each of several."""
    if isinstance(source, Distribution):
        return Draws((run,), variable(0, "x"), source, about=source.about)
    places = {name: variable(0, name) for name in run.names}

    def drawn(exact: Any) -> Any:
        if isinstance(exact, dict):
            return type(exact)({label: drawn(own) for label, own in exact.items()})
        formula = getattr(exact.variable, "formula", None)
        if formula is None or not set(names_in(formula)) <= set(places):
            raise Problem("a chain has the model's unknowns, and the names that are defined from them alone")
        return Draws((run,), substituted(formula, places), exact, about=exact.about)

    unknowns = {name: drawn(exact) for name, exact in source.unknowns().items()}
    if len(unknowns) == 1:
        return unknowns.popitem()[1]
    names, example = list(source.model.named), f"chain.{run.names[0].partition('[')[0]}"
    return chains_of(
        run, example, names, lambda name: drawn(getattr(source.posterior, name)), lambda: unknowns
    )


def _count(name: str, value: Any, most: int) -> int:
    if not whole(name, value, most):
        raise Problem(f"{name} must be at least 1")
    return int(value)


def draws(what: Any, n: Any = 1000, *, seed: Any = 1) -> Any:
    target, source, stream = _target("draws", what)
    count = _count("n", n, limits.DRAWS // len(target.names))
    return _result(Independent(target, stream, whole("seed", seed), count), source)


def _for_each(name: str, value: Any, names: list[str], optional: bool = False) -> tuple[float, ...]:
    """One number for all the unknowns, a list in their order, or by name. One that is left out is nan."""
    if isinstance(value, Mapping):
        bases = [own.partition("[")[0] for own in names]
        for stranger in value.keys() - {*names, *bases}:
            raise Problem(unknown("name", str(stranger), dict.fromkeys(bases)))
        given = [value.get(own, value.get(base)) for own, base in zip(names, bases, strict=True)]
        if None in given and not optional:
            raise Problem(f"{name} needs a number for {names[given.index(None)]} too")
        return tuple(math.nan if item is None else number(name, item) for item in given)
    values = list(value) if isinstance(value, list | tuple) else [value] * len(names)
    if len(values) != len(names):
        raise Problem(f"{name} takes one number, or one for each of {', '.join(names)}")
    return tuple(number(name, item) for item in values)


def _starts(start: Any, chains: Any, names: list[str]) -> tuple[tuple[float, ...], ...]:
    is_list = isinstance(start, list | tuple)
    is_for_each_chain = is_list and (
        len(names) == 1 or all(isinstance(item, list | tuple | Mapping) for item in start)
    )
    given = list(start) if is_for_each_chain else [start]
    count = _count("chains", len(given) if chains is None else chains, limits.CHAINS)
    if len(given) not in (1, count):
        raise Problem(f"there are {counted(len(given), 'start')} for {counted(count, 'chain')}")
    starts = tuple(_for_each("start", {} if item is None else item, names, optional=True) for item in given)
    return starts * (count // len(starts))


def _markov(
    method: str,
    what: Any,
    n: Any,
    start: Any,
    chains: Any,
    warmup: Any,
    seed: Any,
    step: Any = None,
    leaps: int = 0,
) -> Any:
    target, source, stream = _target(method.lower(), what)
    names, size = target.names, len(target.names)
    if method == "Gibbs" and size == 1:
        raise Problem("Gibbs takes the unknowns in turn, and there is only one; use draws() or metropolis()")
    steps = () if step is None else tuple(positive("step", item) for item in _for_each("step", step, names))
    starts = _starts(start, chains, names)
    n, warmup = _count("n", n, limits.DRAWS), whole("warmup", warmup, limits.DRAWS)
    turns, points = {
        "Metropolis": (1, 1),
        "Gibbs": (size, _POINTS_OF_A_CONDITIONAL),
        "HMC": (leaps, 2 * size + 1),
    }[method]
    most = min(
        limits.DRAWS // len(starts),
        limits.SAMPLER_STEPS // turns // (4 if method == "Gibbs" else 1),
        int(_MOST_WORK / (turns * points * len(starts) * target.cost)),
    )
    if n + warmup > most:
        raise Problem(f"with this model and these settings, n and warmup together can be at most {most}")
    run = Markov(target, stream, whole("seed", seed), n, method, len(starts), warmup, starts, steps, leaps)
    return _result(run, source)


def metropolis(
    what: Any,
    step: Any = None,
    n: Any = 5000,
    *,
    start: Any = None,
    chains: Any = None,
    warmup: Any = 0,
    seed: Any = 1,
) -> Any:
    return _markov("Metropolis", what, n, start, chains, warmup, seed, step)


def gibbs(
    what: Any, n: Any = 1000, *, start: Any = None, chains: Any = None, warmup: Any = 0, seed: Any = 1
) -> Any:
    return _markov("Gibbs", what, n, start, chains, warmup, seed)


def hmc(
    what: Any,
    step: Any = 0.1,
    leaps: Any = 20,
    n: Any = 1000,
    *,
    start: Any = None,
    chains: Any = None,
    warmup: Any = 0,
    seed: Any = 1,
) -> Any:
    return _markov("HMC", what, n, start, chains, warmup, seed, step, _count("leaps", leaps, 1000))

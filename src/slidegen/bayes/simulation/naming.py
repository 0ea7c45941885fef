"""What a run is called beside others."""

from collections.abc import Callable, Sequence

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.simulation.draws import Draws
from slidegen.bayes.simulation.runs import Markov, Run
from slidegen.support.diagnostics import counted
from slidegen.support.language import listed
from slidegen.support.printing import in_full


def _numbers(values: Sequence[float]) -> str:
    texts = [in_full(value) if value == value else "any" for value in values]
    return texts[0] if len(set(texts)) == 1 else f"({listed([*texts[:3], '…'] if texts[3:] else texts)})"


def step_of(run: Run) -> str:
    steps = (run.steps if run.method == "Metropolis" else run.step) if isinstance(run, Markov) else ()
    return f"step {_numbers(steps)}" if steps else ""


def _start(run: Run) -> str:
    given = [value for start in run.start for value in start] if isinstance(run, Markov) else []
    return f"start {_numbers(given)}" if given else ""


_TRAITS: tuple[Callable[[Draws], str], ...] = (
    lambda draws: "" if draws.about.scenario or draws.exact is None else str(draws.exact),
    lambda draws: draws.run.method if hasattr(draws.run, "seed") else "",
    lambda draws: step_of(draws.run),
    lambda draws: counted(leaps, "leap") if (leaps := getattr(draws.run, "leaps", 0)) else "",
    lambda draws: _start(draws.run),
    lambda draws: counted(draws.run.chains, "chain"),
    lambda draws: how_many(draws.n),
    lambda draws: f"warm-up {draws.run.warmup}",
    lambda draws: f"seed {seed}" if (seed := getattr(draws.run, "seed", None)) is not None else "",
)


def how_many(count: int) -> str:
    return f"{count:,} draws" if count > 1 else "1 draw"


def _traits(shown: Distribution) -> list[str]:
    """What may tell a run from another, the most telling first. An exact answer can stand among them."""
    whose = [shown.about.scenario.replace("_", " "), shown.about.role]
    if isinstance(shown, Draws):
        return [*whose, *(trait(shown) for trait in _TRAITS)]
    return [*whose, "", "exact", *[""] * (len(_TRAITS) - 2)]


def differences(firsts: Sequence[Distribution]) -> list[str]:
    """For each, just enough of its settings to tell it from the others."""
    told: list[tuple[str, ...]] = [()] * len(firsts)
    for trait in zip(*map(_traits, firsts), strict=True):
        more = [(*own, word) for own, word in zip(told, trait, strict=True)]
        told = more if len(set(more)) > len(set(told)) else told
    return [", ".join(filter(None, own)) for own in told]

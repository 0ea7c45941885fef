"""The first moves of a chain, a click at a time: which chain, which of its unknowns, and how many moves."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from slidegen.bayes.distribution import Distribution, number
from slidegen.bayes.simulation.draws import Chains, Draws, unknowns_of, variable
from slidegen.bayes.simulation.runs import Independent, Markov
from slidegen.figures.arguments import optional_pair
from slidegen.figures.curves.draws_by_name import one_called
from slidegen.figures.curves.names import axis_label, describe
from slidegen.figures.figure import Figure, Spec, Subject
from slidegen.figures.kinds.walk_moves import MASSES, Moves
from slidegen.figures.labels import without_tex
from slidegen.support.diagnostics import Problem, counted
from slidegen.support.lazy import np
from slidegen.support.memo import remembered
from slidegen.support.printing import in_full

if TYPE_CHECKING:
    from slidegen.figures.kinds.contours import Joints
    from slidegen.figures.marks import Panel

_USAGE = "walk() takes a chain from metropolis(), gibbs() or hmc(), as in walk(metropolis(calls))"
_USUAL, _MOST_CLICKED, _MOST_STILL = 20, 50, 500  # moves
_MOST_LEAPS = 5000  # over all the moves


@dataclass(frozen=True)
class Walk(Subject):
    moves: Moves
    joints: "Joints | None"  # for two unknowns
    steps: bool
    digits: int

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.kinds.walk_density import OnDensity
        from slidegen.figures.kinds.walk_words import Words

        words = Words(self.moves, self.digits)
        with np.errstate(all="ignore"):  # a path that diverges has no finite points
            if self.joints is None:
                return [OnDensity(words, spec).panel(steps=self.steps)]
            from slidegen.figures.kinds.walk_plane import OnContours

            return [OnContours(words, spec, self.joints).panel(steps=self.steps)]


def _by_name(chain: Chains, names: Any) -> list[Draws]:
    own = unknowns_of(chain)
    if names is None and len(own) == 2:
        names = list(own)
    if not (isinstance(names, list | tuple) and len(names) == 2):
        example = ", ".join(f'"{name}"' for name in list(own)[:2])
        raise Problem(f"this chain has {len(own)} unknowns; name two of them, as in names=[{example}]")
    return [one_called(name, chain) for name in names]


def _run_of(given: tuple[Any, ...]) -> Markov:
    if len(given) not in (1, 2) or not all(map(unknowns_of, given)):
        raise Problem(_USAGE)
    run, *others = (next(iter(unknowns_of(item).values())).run for item in given)
    if isinstance(run, Independent):
        raise Problem(f"these draws are independent, so they make no moves; {_USAGE}")
    if not isinstance(run, Markov):
        raise Problem("a run from a file has no record of what was proposed, so it has no walk; use trace()")
    if others and others != [run]:
        raise Problem("these two are of different chains; take both from one, after {% set chain = ... %}")
    return run


def _shown(given: tuple[Any, ...], names: Any) -> list[Draws]:
    if len(given) == 1 and isinstance(given[0], Chains):
        return _by_name(given[0], names)
    if not all(isinstance(item, Draws) for item in given):
        raise Problem("walk() takes one chain, or two of its unknowns, as in walk(chain.a, chain.b)")
    if names is not None:
        raise Problem("names chooses two of a chain's several unknowns, and here there is none to choose")
    return list(given)


def _columns(run: Markov, shown: list[Draws]) -> tuple[int, ...]:
    own: list[object] = [variable(0, name) for name in run.names]
    if any(item.formula not in own for item in shown):
        raise Problem(
            "a chain moves in its own unknowns, and this is computed from them; walk the chain itself"
        )
    columns = tuple(own.index(item.formula) for item in shown)
    if len(set(columns)) < min(len(own), 2) or len(set(columns)) < len(columns):
        if len(own) == 1:
            raise Problem("this chain has one unknown, so give it once")
        raise Problem(f"this chain moves {len(own)} unknowns, so walk() needs two different ones of them")
    return columns


def _count(name: str, value: Any, least: int, most: int, why: str) -> int:
    if not least <= number(name, value) <= most or value != int(value):
        raise Problem(f"{name} must be a whole number from {least} to {most}{why}, not {in_full(value)}")
    return int(value)


def _first(run: Markov, first: Any, steps: bool) -> int:
    most, why = min(
        (_MOST_CLICKED, f" (or {_MOST_STILL} with steps=false)") if steps else (_MOST_STILL, ""),
        (run.warmup + run.n, ", the length of this chain"),
        (_MOST_LEAPS // max(run.leaps, 1), f" with {run.leaps} leaps in each move"),
    )
    return min(_USUAL, most) if first is None else _count("first", first, 1, most, why)


@remembered
def _alt(moves: Moves, digits: int) -> str:
    from slidegen.figures.kinds.walk_words import Words

    words, turns = Words(moves, digits), moves.turns
    ground = "; ".join(f"{axis_label(item)}: {describe(item, digits)}" for item in moves.exact)
    outcome = (
        "Each draws one unknown at a time given the rest, so the path turns at right angles"
        if moves.run.method == "Gibbs"
        else f"Proposals taken: {moves.taken}; refused: {moves.first - moves.taken}"
    )
    alt = (
        f"{words.sampler}: the first {counted(moves.first, 'move')}, on the exact "
        f"{'contours' if moves.exact[1:] else 'density'} ({ground}). The chain starts at "
        f"{words.place(turns[0].path[0])} and ends at {words.place(turns[-1].state)}. {outcome}."
    )
    return without_tex(" ".join([alt, *words.caveats()])).replace("\N{NO-BREAK SPACE}", " ")


def walk(
    digits: int,
    *chain: Any,
    first: Any = None,
    steps: Any = True,
    slowly: Any = None,
    names: Any = None,
    ylim: Any = None,
) -> Figure:
    if len(chain) == 2 and isinstance(chain[1], int | float) and first is None:  # walk(chain, 10)
        first, chain = chain[1], chain[:1]
    if not isinstance(steps, bool):
        raise Problem("steps is true or false; the size of a step is given to the sampler")
    run, shown = _run_of(chain), _shown(chain, names)
    columns, count = _columns(run, shown), _first(run, first, steps)
    exact = tuple(cast("Distribution", item.exact) for item in shown)
    slow = count if slowly is None else min(_count("slowly", slowly, 0, _MOST_CLICKED, ""), count)
    moves, joints, ylabel = Moves(run, columns, exact, count, slow), None, ""
    if len(exact) == 2:
        from slidegen.figures.kinds.contours import contours

        joints = cast("Joints", contours(digits, *exact, levels=MASSES).spec.subject)
        ylabel = axis_label(exact[-1])
    elif ylim is not None:
        raise Problem("ylim is for a walk in two unknowns")
    spec = Spec(
        Walk(moves, joints, steps, digits),
        axis_label(moves.exact[0]),
        ylabel,
        clicks=moves.last_click * steps,
        ylim=optional_pair("ylim", ylim),
    )
    return Figure(spec, _alt(moves, digits))

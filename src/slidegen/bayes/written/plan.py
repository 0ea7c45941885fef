"""Whether a model is one that can be integrated, and how. This is quick, so that a refusal is."""

from slidegen.bayes.numeric.evaluate import names_in
from slidegen.bayes.written.laws import LAWS
from slidegen.bayes.written.lines import Line, used_by
from slidegen.bayes.written.model import Model, split_element
from slidegen.bayes.written.refusals import ELSEWHERE
from slidegen.support.diagnostics import Problem

MOST_ON_A_GRID = 3
MOST_UNKNOWNS = 12
MOST_GROUPS = 200


def _stands_alone(model: Model, line: Line) -> bool:
    """Whether each of its groups meets only that group's rows."""
    elements = [name for name in used_by(model.outcomes) if name != line.name]
    return all(split_element(name)[0] != line.name for name in (*used_by(model.informed), *elements))


def grouped_unknown(model: Model) -> Line | None:
    """The one that is integrated group by group, if any is."""
    for line in model.informed:
        if LAWS[line.law].discrete:
            reason = f"{line.name} is unknown and discrete, and only continuous unknowns can be integrated"
            raise Problem(f"{reason}; for a few values use a discrete prior, or {ELSEWHERE}", key=line.name)
    total = sum(map(model.size_of, model.informed))
    indexed = [line for line in model.informed if line.index]
    if len(indexed) == 1 and _stands_alone(model, grouped := indexed[0]):
        groups = model.size_of(grouped)
        if groups > MOST_GROUPS:
            raise Problem(
                f"there are {groups} groups, and the limit is {MOST_GROUPS}; {ELSEWHERE}", key=grouped.name
            )
        has_own_prior = bool(names_in(*grouped.arguments))
        if total <= MOST_ON_A_GRID and not has_own_prior:
            return None
        if total - groups <= MOST_ON_A_GRID or (total <= MOST_UNKNOWNS and has_own_prior):
            return grouped
    if total > MOST_UNKNOWNS:
        limit = f"{MOST_UNKNOWNS}, or one unknown a group under at most {MOST_ON_A_GRID} shared ones"
        raise Problem(f"this model has {total} unknowns, and the limit is {limit}; {ELSEWHERE}")
    return None

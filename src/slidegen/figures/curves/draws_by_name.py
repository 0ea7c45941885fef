"""What a name stands for among the unknowns of a run. Finding it computes nothing."""

from collections.abc import Iterator, Mapping
from typing import Any

from slidegen.bayes.distribution import Distribution
from slidegen.bayes.namespace import Namespace
from slidegen.bayes.scenario import Stated
from slidegen.bayes.simulation.draws import Draws, unknowns_of
from slidegen.figures.arguments import is_groups
from slidegen.support.diagnostics import Problem, unknown


def called(name: Any, item: Any, own: Mapping[str, Distribution]) -> Mapping[str, Distribution]:
    """What a name stands for in one run, if anything. It need not be among the unknowns, as lp__ is not."""
    if is_groups(item):
        return {key: found for key, found in own.items() if found is item[name]}
    if not isinstance(name, str):
        raise Problem(f'a name goes in quotes, as in "{next(iter(own))}"')
    stem, _, label = name.strip().partition("[")
    values = getattr(item, "posterior", item) if isinstance(item, Stated) else item
    if isinstance(values, Namespace) and stem in values._names:
        found = getattr(values, stem)
        if isinstance(found, dict):
            chosen = found[label.removesuffix("]").strip("\"' ")] if label else None
            return {f"{stem}[{key}]": one for key, one in found.items() if not label or one is chosen}
        if label:
            raise Problem(f"there is only one {stem}, so it takes no [{label}")
        return {stem: found} if isinstance(found, Distribution) else {}
    return own if isinstance(values, Distribution) and stem in _spellings(values) else {}


def _spellings(single: Distribution) -> Iterator[str]:
    yield single.about.symbol.lstrip("\\")
    if isinstance(single, Draws):
        yield getattr(single.formula, "name", "").partition(":")[2]


def draws_called(name: Any, source: Any) -> dict[str, Draws]:
    """One unknown, each of its groups, or a quantity that is defined from them."""
    if isinstance(source, Draws) and isinstance(name, str):
        raise Problem("these draws are of one unknown, so there are no names to choose from")
    every = unknowns_of(source)
    found = {key: item for key, item in called(name, source, every).items() if isinstance(item, Draws)}
    if not found:
        raise Problem(unknown("name", name, every))
    return found


def one_called(name: Any, source: Any) -> Draws:
    (key, first), *others = draws_called(name, source).items()
    if others:
        raise Problem(f'there is a {name} for each group; name one, as in "{key}"')
    return first

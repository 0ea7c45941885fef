"""What a column's heading means, in the ways of Stan, R and ArviZ."""

import ast
import re
from collections.abc import Sequence

from slidegen.bayes.written.columns import as_label
from slidegen.bayes.written.model import element

CHAIN = (".chain", "chain__", "chain")
# Those that count within a chain come first.
DRAW = (".iteration", "iter__", "iter", "iteration", "draw", ".draw", "draw__")
_ARVIZ_GROUP = re.compile(
    r"(warmup_|unconstrained_)?(posterior|prior|predictions|sample_stats|log_likelihood|log_prior)"
    r"(_predictive|_prior)?"
)


def _tuple_in(heading: str) -> list[str]:
    """As Python prints one. A label may be wrapped in its type, as in np.int64(3)."""
    if not (heading.startswith(("('", '("')) and heading.endswith(")")):
        return []
    try:
        parts = getattr(ast.parse(heading, mode="eval").body, "elts", [])
        bare = (
            part.args[0] if isinstance(part, ast.Call) and len(part.args) == 1 else part for part in parts
        )
        return [
            as_label(part.value) if isinstance(part, ast.Constant) else ast.unparse(part) for part in bare
        ]
    except (SyntaxError, RecursionError, MemoryError, OverflowError):
        return []


def _from_arviz(parts: list[str]) -> str:
    """('posterior', 'theta[0]', 'A') is theta[A]. The other groups are no draws of the posterior."""
    if len(parts) > 1 and _ARVIZ_GROUP.fullmatch(parts[0]) and parts.pop(0) != "posterior":
        return ""
    name, *labels = parts
    return element(name.partition("[")[0], ",".join(labels)) if labels else name


def with_brackets(name: str) -> str:
    """Stan writes m[1,2] as m.1.2, and R's data.frame as m.1.2. with a dot for each sign."""
    match = re.fullmatch(r"([^[]+?)\.(\d+(?:\.\d+)*)\.?", name) or re.fullmatch(r"([^.[]+)\.(.+)\.", name)
    return element(match[1], match[2].replace(".", ",")) if match else name


def names_of(headings: Sequence[str]) -> list[str]:
    """Each as theta or theta[A]; nothing for a column that is not of the posterior."""
    plain = set(headings)

    def name_of(heading: str) -> str:
        if parts := _tuple_in(heading):
            return _from_arviz(parts)
        stem = (name := with_brackets(heading)).partition("[")[0]
        is_decimal = ".chain" in plain and re.search(r"^b_.*\d\.\d+$", heading)  # brms' b_dose0.5
        return heading if is_decimal or stem in plain else name

    return list(map(name_of, headings))

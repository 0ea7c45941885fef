"""What each group's own data say of its unknown, what the posterior says, and the level that they share."""

from collections.abc import Iterator
from typing import NamedTuple

from slidegen.bayes.numeric.evaluate import evaluate, names_in
from slidegen.bayes.written.groups import Conditionals
from slidegen.bayes.written.laws import LAWS
from slidegen.bayes.written.lines import Line
from slidegen.bayes.written.model import Model, element
from slidegen.bayes.written.plan import grouped_unknown
from slidegen.bayes.written.quantity import Joint
from slidegen.bayes.written.replicas import drawn
from slidegen.bayes.written.target import Rows, Values, rows_for
from slidegen.support.diagnostics import Problem, unknown
from slidegen.support.expression import Expression, Name
from slidegen.support.lazy import Array, np
from slidegen.support.memo import remembered

_SHARES = 51  # quantiles that stand for a population; an odd number, so that its median is among them


class Pooled(NamedTuple):
    """An unknown with an index, and the name to show: its own, or one that is defined by it."""

    model: Model
    line: Line
    name: str

    @property
    def formula(self) -> Expression:
        shown = self.model.expanded[self.name]
        return Name(self.name) if shown.law else shown.arguments[0]


def pooled(model: Model, name: object) -> Pooled:
    grouped = [line for line in model.informed or model.unknowns if line.index]
    owners = {line.name: line for line in grouped}
    for line in model.expanded.values():
        used = [own for own in grouped if own.name in names_in(*line.arguments)]
        if line.index and not line.law and len(used) == 1:
            owners[line.name] = used[0]
    if not owners:
        raise Problem("this model has no groups; they come from a line like theta[school] ~ Normal(mu, tau)")
    if name is None and len(grouped) > 1:
        raise Problem(f'several unknowns differ by group; name one, as in name="{grouped[0].name}"')
    if name is None:  # of theta[g] = mu + tau * z[g], it is theta that is pooled
        name = grouped[0].name if names_in(*grouped[0].arguments) else [*owners][:2][-1]
    if (line_of_rows := model.expanded.get(str(name))) and not (line_of_rows.index or line_of_rows.law):
        used = [own for own in grouped if own.name in names_in(*line_of_rows.arguments)]
        if len(used) == 1:
            index, columns = used[0].index, model.columns_of(*line_of_rows.arguments)
            if others := [column for column in columns if column != index]:
                raise Problem(
                    f"{name} depends on {others[0]}, so it has a value for each row; "
                    f"for one for each {index}, define {name}[{index}] = ..."
                )
            owners[str(name)] = used[0]
    if str(name) not in owners:
        raise Problem(unknown("name with a value for each group", str(name), owners))
    return Pooled(model, owners[str(name)], str(name))


def _likeliest(model: Model, line: Line, held: Values) -> Array:
    """Whatever the prior allows. It is infinite if the likelihood never falls, and nan if that is flat."""
    rows = Rows(model, np.argsort(model.columns.named[line.index].numbers, kind="stable"))
    starts = np.unique(rows.groups[line.name], return_index=True)[1]
    if not (outcomes := [own for own in model.outcomes if line.name in names_in(*own.arguments)]):
        raise Problem(
            f"no outcome depends on {line.name} directly, so its groups have no estimates of their own"
        )

    def log_likelihoods(x: Array) -> Array:
        logs = sum(
            LAWS[own.law].log_density(
                rows.columns[own.name], *rows.evaluate(own.arguments, held | {line.name: x})
            )
            for own in outcomes
        )
        return np.add.reduceat(np.where(np.isnan(logs), -np.inf, logs), starts, axis=1)

    sizes, groups = np.logspace(-12, 12, 73), np.arange(len(starts))
    x = np.repeat(np.concatenate([-sizes[::-1], [0], sizes])[:, None], len(starts), axis=1)
    logs = log_likelihoods(x)
    falls, rises = logs[[0, -1]] >= logs.max(axis=0) - 1e-9
    for _ in range(9):
        best = logs.argmax(axis=0)
        low, middle, high = (x[(best + side).clip(0, len(x) - 1), groups] for side in (-1, 0, 1))
        x = np.concatenate([np.linspace(low, middle, 12, endpoint=False), np.linspace(middle, high, 13)])
        logs = log_likelihoods(x)
    return np.select([falls & rises, falls, rises], [np.nan, -np.inf, np.inf], x[logs.argmax(axis=0), groups])


@remembered
def own_estimates(subject: Pooled) -> list[float]:
    """By maximum likelihood, with the other unknowns at their posterior medians."""
    model, line, _ = subject
    if not model.columns.n:
        return []
    draws = drawn(Joint(model, is_prior=False), [own for own in model.informed if own != line], 4096)
    held = {name: np.median(value, axis=0, keepdims=True) for name, value in draws.items()}
    with np.errstate(all="ignore"):
        best = {line.name: _likeliest(model, line, held)[None]}
        found = rows_for(model, line).evaluate([subject.formula], held | best)[0][0]
    # A peak is flat, so its place is known to half of a double's digits.
    finite = found[np.isfinite(found)]
    size = max(np.ptp(finite), np.abs(finite).max() / 1000) if len(finite) else 0
    return [round(float(x), 6 - int(np.log10(size or 1))) + 0.0 for x in found]


@remembered
def shared_level(subject: Pooled) -> tuple[float, float, str] | None:
    """The posterior median and spread of the population's centre; and whether that is its mean or median.

    A name such as inv_logit(theta) has the median, since the groups are not pulled towards its mean.
    """
    model, line, _ = subject
    used = names_in(*line.arguments, subject.formula)
    shared = [own for own in model.unknowns if own.name in used and own != line]
    needs_rows = set(used) & {*model.columns.named, *(own.name for own in shared if own.index)}
    if not LAWS[line.law].scipy or (needs_rows and not model.columns.n):
        return None
    values = drawn(Joint(model, is_prior=False), shared, 1024 if needs_rows else 16384)
    rows, law = rows_for(model, line), LAWS[line.law]

    def shown(x: Array) -> Array:
        if not needs_rows:
            return np.atleast_2d(evaluate(subject.formula, values | {line.name: x}))
        every = np.atleast_2d(x) + np.zeros(model.size_of(line))  # each group has a level of its own
        return rows.evaluate([subject.formula], values | {line.name: every})[0]

    with np.errstate(all="ignore"):
        given = rows.evaluate(line.arguments, values)
        mean, sd = (law.ask(moment, (), given) for moment in ("mean", "std"))
        step = np.where(np.isfinite(sd), sd, 1)
        below, at, above = (shown(mean + away * step) for away in (-5, 0, 10))
        is_linear = np.allclose(above - at, 2 * (at - below), rtol=1e-4, atol=1e-12 * np.abs(at).max())
        if has_mean := np.isfinite(mean).all() and is_linear:
            level = at.mean(axis=1)
        else:
            shares = (np.arange(_SHARES) + 0.5) / _SHARES
            level = np.median([shown(law.ask("ppf", (share,), given)) for share in shares], axis=(0, 2))
    low, middle, high = np.quantile(level, [0.25, 0.5, 0.75])
    return float(middle), float(high - low), "mean" if has_mean else "median"


def _given_the_shared(subject: Pooled, formulas: dict[str, Expression]) -> Iterator[tuple[float, float]]:
    """Each group's exact mean at the same draws of the shared unknowns, so equal groups come out equal."""
    model, line, _ = subject
    count = 2048 if len(formulas) <= 30 else 1024
    shared = drawn(Joint(model, is_prior=False), [own for own in model.informed if own != line], count)
    weights, shifts = np.full(count, 1 / count), np.full(count, 0.5)
    for label, formula in formulas.items():
        x, shares = Conditionals(model, line, label).nodes(shared, weights, shifts)
        values = evaluate(formula, shared | {element(line.name, label): x})
        means = np.where(shares > 0, values * shares, 0).sum(axis=1)[shares.any(axis=1)]
        yield float(means.mean()), float(means.std() / count**0.5)


@remembered
def posterior_means(subject: Pooled) -> list[tuple[float, float]]:
    """Each with its standard error. A marginal for each group would take twenty times as long."""
    model, line, _ = subject
    formulas = {
        label: model.at_row(subject.formula, model.row_of(line, label)) for label in model.levels[line.name]
    }
    if not formulas:
        return []
    with np.errstate(all="ignore"):
        if grouped_unknown(model) == line:
            return list(_given_the_shared(subject, formulas))
        cloud = next(Joint(model, is_prior=False).clouds(list(formulas.values())))[0]
        found = (cloud.average(evaluate(formula, cloud.values)) for formula in formulas.values())
        return [(mean, float(error)) for mean, error in found]

// A prior typed as a formula, which Python has made into a table.
import { abs, exp, hypot, log, max, min, sqrt } from "../families/math.js";

/** The index of the last of the sorted values that is at most `value`, and never the very last. */
function indexBelow(sorted, value) {
  let [low, high] = [0, sorted.length - 1];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if (sorted[middle] <= value) low = middle;
    else high = middle;
  }
  return low;
}

/** The change of variable in quadrature.py. An end that is null is infinite. */
function stretch([low, high]) {
  if (low === null && high === null)
    return { x: Math.sinh, t: Math.asinh, logSlope: (x) => log(hypot(1, x)) };
  const gap = (from, to) => (from === null || to === null ? 1 : to - from);
  return {
    x: (t) => (low === null ? high - exp(-t) : low + (high === null ? exp(t) : (high - low) / (1 + exp(-t)))),
    t: (x) => log(gap(low, x) / gap(x, high)),
    logSlope: (x) => log((gap(low, x) * gap(x, high)) / gap(low, high)),
  };
}

/** A precomputed prior times a likelihood, by the trapezoid rule on a grid that closes in on the mass. */
export function tabulated(table, likelihood) {
  const axis = stretch(table.support);
  const logPrior = (t) => {
    const i = indexBelow(table.t, t);
    return (
      table.log[i] + ((table.log[i + 1] - table.log[i]) * (t - table.t[i])) / (table.t[i + 1] - table.t[i])
    );
  };
  const height = (t) => logPrior(t) + (likelihood ? likelihood.logPdf(axis.x(t)) : 0);
  const withHeight = (t) => [t, height(t)];
  const nodes = table.t.map(withHeight);
  const highest = () => max(...nodes.map(([, h]) => h));
  for (const [count, depth] of [
    [60, 30],
    [200, 30],
    [300, 14],
    [900, 7],
  ]) {
    const least = highest() - depth;
    const matters = ([, h]) => h > least;
    const [from] = nodes[max(nodes.findIndex(matters) - 1, 0)];
    const [to] = nodes[min(nodes.findLastIndex(matters) + 1, nodes.length - 1)];
    for (let i = 1; i < count; i++) nodes.push(withHeight(from + ((to - from) * i) / count));
    nodes.sort((a, b) => a[0] - b[0]);
  }
  const top = highest();
  const grid = nodes.map(([t]) => t);
  const points = grid.map(axis.x);
  const values = nodes.map(([, h]) => exp(h - top));
  const weights = values.map(
    (value, i) => (value * ((grid[i + 1] ?? grid[i]) - (grid[i - 1] ?? grid[i]))) / 2,
  );
  const below = [0];
  for (let i = 1; i < grid.length; i++)
    below.push(below[i - 1] + ((values[i] + values[i - 1]) * (grid[i] - grid[i - 1])) / 2);
  const area = below.at(-1);
  const expected = (of) =>
    weights.reduce((sum, weight, i) => (weight > 1e-16 * area ? sum + weight * of(points[i]) : sum), 0) /
    area;
  const mean = expected((x) => x);
  const support = [table.support[0] ?? -Infinity, table.support[1] ?? Infinity];
  const quantile = (p) => {
    const i = indexBelow(below, p * area);
    return axis.x(grid[i] + ((grid[i + 1] - grid[i]) * (p * area - below[i])) / (below[i + 1] - below[i]));
  };
  // Only Python can tell that a heavy tail has no mean or sd.
  const sd = sqrt(expected((x) => (x - mean) ** 2));
  const moments = likelihood
    ? { mean: abs(mean) < 1e-4 * sd ? 0 : mean, sd } // the table cannot tell so small a mean from 0
    : { mean: Number(table.mean), sd: Number(table.sd) };
  let sample; // equally likely values, for the predictive
  return {
    name: "",
    support,
    ...moments,
    spread: min(moments.sd || Infinity, quantile(0.75) - quantile(0.25)),
    quantile,
    logPdf(x) {
      const t = min(max(axis.t(x), -25, table.t[0]), 25, table.t.at(-1));
      return height(t) - top - log(area) - axis.logSlope(axis.x(t));
    },
    average(logOf) {
      sample ??= Array.from({ length: 300 }, (_, i) => quantile((i + 0.5) / 300));
      return log(sample.reduce((sum, x) => sum + exp(logOf(x)), 0) / sample.length);
    },
  };
}

// Which part of the plane the sliders' figure shows, and the points on each curve.
import { ceil, exp, max, min } from "../families/math.js";

export const widthOf = ([low, high]) => high - low;
const bulkOf = (curve) => [curve.quantile(0.05), curve.quantile(0.95)];

/** With a margin on each side, as far as the curve goes. */
const around = ([low, high], support, margin) => [
  max(low - margin, support[0]),
  min(high + margin, support[1]),
];

/** The window starts as the static figure's, and only widens: for a curve that has left it, unless that swamps the posterior. */
function widened(start, curves, ignored) {
  let window = start;
  for (const { role, bulk, support } of curves) {
    const isPosterior = role === "posterior";
    const needed = around(bulk, support, isPosterior ? widthOf(window) / 40 : 0);
    // The margin is a share of the whole window too, or a needle would stand on its edge.
    const whole = max(bulk[1], window[1]) - min(bulk[0], window[0]);
    const [low, high] = around(bulk, support, max(widthOf(bulk) / 2, whole / 6));
    const wider = [needed[0] < window[0] ? low : window[0], needed[1] > window[1] ? high : window[1]];
    if (!ignored.includes(role) && (isPosterior || widthOf(wider) <= 20 * widthOf(curves[0].bulk)))
      window = wider;
  }
  return window;
}

export function sampled(curve, window, count) {
  const [low, high] = [max(window[0], curve.support[0]), min(window[1], curve.support[1])];
  if (!(low < high)) return [];
  const xs = [];
  const add = (from, to, steps) => {
    for (let i = 0; from < to && i <= steps; i++)
      xs.push(i === steps ? to : from + ((to - from) * i) / steps);
  };
  add(low, high, count);
  if (curve.bulk) add(...around(curve.bulk, [low, high], 0.9 * widthOf(curve.bulk)), 80); // a needle gets points of its own
  if (curve.mode > low && curve.mode < high) xs.push(curve.mode);
  return xs.sort((a, b) => a - b).map((x) => [x, exp(curve.logPdf(x)) || 0]);
}

/** Its points, and the axes that suit them, unless `held` gives the axes. */
export function predictivePlan(curve, held) {
  const x = held?.x ?? (curve.discrete ? [curve.range[0] - 0.7, curve.range[1] + 0.7] : curve.range);
  const stride = ceil(widthOf(x) / 120);
  const points = curve.discrete ? [] : sampled({ ...curve, support: x }, x, 70);
  for (let y = ceil(x[0]); curve.discrete && y < x[1] && points.length < 122; y += stride)
    points.push([y, exp(curve.logPdf(y)) || 0]);
  const top = held?.top ?? (1.08 * max(...points.map(([, y]) => y)) || 1);
  return { x, top, traces: [{ role: "predictive", points, bar: curve.discrete && 0.8 * stride }] };
}

/** A table's density is finite even at a spike, but is still climbing a hair's breadth from the end. */
const isUnbounded = ({ support, logPdf, quantile }) =>
  support.some(
    (end) => logPdf(end) === Infinity || logPdf(end) > logPdf(end + (quantile(0.5) - end) / 1e4) + 0.01,
  );

/** `shown` lists the curves, the most important first. The window does not widen for the `ignored` roles. */
export function densityPlan(shown, held, window, ignored) {
  const curves = shown.map((curve) => ({ ...curve, bulk: bulkOf(curve), unbounded: isUnbounded(curve) }));
  const x = held?.x ?? widened(window, curves, ignored);
  const traces = curves.map((curve) => ({ role: curve.role, curve, points: sampled(curve, x, 90) }));
  // A curve that may run off the top at an end is judged a little way in.
  const peaks = traces.map(({ curve, points }) => {
    const isInside = ([at]) => min(at - curve.support[0], curve.support[1] - at) > widthOf(x) / 50;
    const inner = curve.unbounded ? points.filter(isInside) : points;
    return max(0, ...inner.map(([, y]) => y).filter(isFinite));
  });
  const top = min(max(0, ...peaks), (!curves[0]?.unbounded && 6 * peaks[0]) || Infinity);
  return { x, top: held?.top ?? (1.08 * top || 1), traces };
}

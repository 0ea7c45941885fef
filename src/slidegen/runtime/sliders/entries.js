// What the sliders and their boxes hold: what is possible, how a total follows n, and how a range grows.
// `state.entered` has each number as it was given, and null for a box with no number in it.
import { say } from "../deck/say.js";
import { abs, floor, log10, max, min, round } from "../families/math.js";

const LIMIT = 1e9; // the families' formulas are tested up to here

export const onStride = (value, stride) => Number((round(value / stride) * stride).toPrecision(14));

export function entriesOf(sliders, { total, model }) {
  const mostOf = (name, n) => (name === total?.name ? n && n * (model.outcomes[1] ?? Infinity) : Infinity);

  /** Why this entry cannot be drawn, or nothing. */
  function fault({ entered }, name) {
    const { label, start, low, high, whole, positive } = sliders[name];
    const value = entered[name];
    if (value === null) return `${label} ${say("needs a number")}`;
    // A total that starts from a rounded mean may be a fraction.
    if (whole && (value < 0 || (value % 1 && value !== start)))
      return `${label} ${say("is a count")}: 0, 1, 2, …`;
    if (positive && value <= 0) return `${label} ${say("must be above 0")}`;
    if (abs(value) > max(LIMIT, high, -low) || (positive && value < min(1 / LIMIT, low)))
      return `${label} ${say("is beyond the limits")}, 10⁻⁹ and 10⁹`;
    if (value > mostOf(name, entered.n) && !fault({ entered }, "n"))
      return say(`${total.excess}: ${name} = ${value}, n = ${entered.n}`);
    return "";
  }

  /** The scenario's own range, grown to take the value. So a number that is half typed leaves no trace. */
  function fitRange(state, name) {
    const { n } = state.entered;
    let { low, high, whole } = sliders[name];
    if (name === total?.name && total.means)
      [low, high] = [round(total.means[0] * n), round(total.means[1] * n) || 1];
    const value = fault(state, name) ? low : state.entered[name];
    const unit = 10 ** floor(log10(value - low));
    if (value > high) high = min(onStride(value + unit, unit), max(LIMIT, value));
    state.ranges[name] = [min(low, whole ? floor(value) : value), min(high, mostOf(name, n))];
  }

  /** Notes total / n, for a drag of n to hold. Impossible data have none, and the drag leaves their total alone. */
  function noteMean(state) {
    const { [total.name]: sum, n } = state.entered;
    state.mean = fault(state, "n") || fault(state, total.name) ? null : n ? sum / n : total.mean;
  }

  function enter(state, name, value, isTyped) {
    state.entered[name] = value;
    if (isTyped) fitRange(state, name);
    if (!total || !["n", total.name].includes(name)) return;
    if (isTyped || name !== "n") noteMean(state);
    else if (state.mean !== null) state.entered[total.name] = round(state.mean * value);
    if (name === "n" && !fault(state, "n")) fitRange(state, total.name);
  }

  /** For when a drag has ended, and may have made the data possible. */
  const settle = (state) => total && state.mean === null && noteMean(state);

  return { fault, fitRange, enter, settle };
}

// Numbers as the static slides print them. A test holds this to printing.py.
import { abs, floor, max, min } from "../families/math.js";

const superscript = (power) =>
  [...String(power)].map((digit) => "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"["-0123456789".indexOf(digit)]).join("");

const powerOf = (value) => Number(value.toExponential(13).split("e")[1]);

function rounded(value, digits) {
  // Rounding is done on decimal digits, so that 2.675 is the tie it looks like.
  const [mantissa, exponent] = abs(value)
    .toExponential(abs(value) < 1e11 && digits < 14 ? 13 : undefined)
    .split("e");
  const all = mantissa.replace(".", "").padEnd(30, "0");
  const count = exponent < 21 ? max(digits, Number(exponent) + 1) : digits;
  const kept = String(BigInt(all.slice(0, count)) + (all[count] >= "5" ? 1n : 0n));
  const power = Number(exponent) + kept.length - count;
  const plain = power >= -4 && power < 21;
  const padded = plain && power < 0 ? "0".repeat(-power) + kept : kept;
  const point = plain ? max(power, 0) + 1 : 1;
  const figures = `${padded.slice(0, point)}.${padded.slice(point)}`.replace(/\.?0*$/, "");
  return (value < 0 ? "−" : "") + (plain ? figures : `${figures} × 10${superscript(power)}`);
}

/** A `share` may be a probability or a percentage, and is not rounded up to 1 or to 100. */
export function asText(value, digits, share = true) {
  if (!isFinite(value)) return isNaN(value) ? "undefined" : value > 0 ? "∞" : "−∞";
  if (value === 0) return "0";
  let text = rounded(value, digits);
  while (share && ["1", "100"].includes(text) && value < text * (1 - 1e-9)) text = rounded(value, ++digits);
  return text;
}

/** A mean or quantile of the curve: at least as far as the second digit of its spread, or of a smaller one. */
export function locationText(value, curve, digits, smaller) {
  const spread = min(smaller || Infinity, curve.spread ?? curve.sd);
  const needed = spread > 0 && isFinite(spread + value) ? powerOf(value) - powerOf(spread) + 2 : 0;
  return asText(value, max(digits, min(needed, 15)), curve.support[1] === 1);
}

export const intervalText = ([low, high], curve, digits) =>
  [low, high].map((end) => locationText(end, curve, digits, (high - low) / 2)).join(" to ");

/** A parameter prints in full if it is short. */
export function parameterDigits(value) {
  const lastBit = Number.EPSILON * 2 ** floor(Math.log2(abs(value)));
  return abs(value.toExponential(9) - value) <= 4 * lastBit ? 10 : 6;
}

export const parameterText = (value) => asText(value, parameterDigits(value));
export const named = (family, ...parameters) => `${family}(${parameters.map(parameterText).join(", ")})`;

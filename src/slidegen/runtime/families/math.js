// Taken from Math once, so that the bundle has one short name for each.
export const { abs, ceil, exp, floor, hypot, log, log10, max, min, round, sqrt } = Math;

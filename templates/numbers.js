// Numbers as the static slides print them. A test holds this to printing.py.
window.slidegen ??= {};
(() => {
  const superscript = (power) => [...String(power)].map((digit) => "⁻⁰¹²³⁴⁵⁶⁷⁸⁹"["-0123456789".indexOf(digit)]).join("");

  function asText(value, digits) {
    if (!Number.isFinite(value)) return Number.isNaN(value) ? "undefined" : value > 0 ? "∞" : "-∞";
    if (value === 0) return "0";
    // Rounding is done on decimal digits, so that 2.675 is the tie it looks like.
    const [mantissa, exponent] = Math.abs(value).toExponential(Math.abs(value) < 1e11 && digits < 14 ? 13 : 30).split("e");
    const all = mantissa.replace(".", "");
    const count = exponent < 21 ? Math.max(digits, Number(exponent) + 1) : digits;
    const rounded = String(BigInt(all.slice(0, count)) + (all[count] >= "5" ? 1n : 0n));
    const power = Number(exponent) + rounded.length - count;
    const plain = power >= -4 && power < 21;
    const padded = plain && power < 0 ? "0".repeat(-power) + rounded : rounded;
    const point = plain ? Math.max(power, 0) + 1 : 1;
    const figures = `${padded.slice(0, point)}.${padded.slice(point)}`.replace(/\.?0*$/, "");
    return (value < 0 ? "-" : "") + (plain ? figures : `${figures} × 10${superscript(power)}`);
  }

  function intervalText(low, high, digits) {
    while (low !== high && digits < 13 && asText(low, digits) === asText(high, digits)) digits++;
    return `${asText(low, digits)} to ${asText(high, digits)}`;
  }

  Object.assign(slidegen, { asText, intervalText });
})();

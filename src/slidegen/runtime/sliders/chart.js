// Draws the sliders' figure, with the looks in figures.json that the static figures have.
(() => {
  const { min, max, exp } = Math;
  const union = (a, b) => [min(a[0], b[0]), max(a[1], b[1])];
  const widthOf = ([low, high]) => high - low;
  const escaped = (text) => text.replace(/[&<]/g, (mark) => (mark === "&" ? "&amp;" : "&lt;"));

  /** Nearly all of the mass, short of a heavy tail. */
  function span(curve) {
    const tail = curve.role === "prior" ? 0.01 : 0.001;
    const [low, near, far, high] = [tail, 0.05, 0.95, 1 - tail].map(curve.quantile);
    const reach = far - near > 1e-6 * (high - low) ? 3 * (far - near) : Infinity;
    return [max(low, near - reach), min(high, far + reach)];
  }

  /** The posterior, and each other curve that would not swamp it. */
  function frame(curves) {
    const own = curves[0].span;
    let range = own;
    for (const { role, span: other } of curves.slice(1)) {
      const both = union(range, other);
      const fits =
        widthOf(both) <= 20 * widthOf(own) && (role !== "prior" || widthOf(other) <= 5 * widthOf(range));
      if (fits || (role !== "prior" && curves[0].unbounded)) range = both;
    }
    const [first, last] = curves.map((curve) => curve.support).reduce(union);
    const width =
      widthOf(range) > 1e-11 * Math.abs(range[1]) + 1e-200 ? widthOf(range) : 1e-9 * Math.abs(range[1]) || 1;
    return [
      range[0] - first < width / 3 ? first : range[0] - width / 15,
      last - range[1] < width / 3 ? last : range[1] + width / 15,
    ];
  }

  function sampled(curve, window, count) {
    const [low, high] = [max(window[0], curve.support[0]), min(window[1], curve.support[1])];
    if (!(low < high)) return [];
    const xs = [];
    const add = (from, to, steps) => {
      for (let i = 0; from < to && i <= steps; i++)
        xs.push(i === steps ? to : from + ((to - from) * i) / steps);
    };
    add(low, high, count);
    if (curve.span)
      add(
        max(curve.span[0] - widthOf(curve.span) / 4, low),
        min(curve.span[1] + widthOf(curve.span) / 4, high),
        80,
      );
    if (curve.mode > low && curve.mode < high) xs.push(curve.mode);
    return xs.sort((a, b) => a - b).map((x) => [x, exp(curve.logPdf(x)) || 0]);
  }

  function ticks([low, high], most, whole) {
    const rough = max((high - low) / most, whole ? 1 : 0);
    const power = 10 ** Math.floor(Math.log10(rough));
    const step = power * [1, 2, 5, 10].find((lead) => lead * power >= rough);
    const first = Math.ceil(low / step - 1e-9);
    return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step);
  }

  const tickText = (value) => slidegen.asText(value, 13).replace("-", "−");

  /** The points of each curve, and the axes that suit them, unless `held` gives the axes. */
  function plan(shown, held, xlim) {
    if (shown[0]?.range) {
      const [curve] = shown;
      const x = held?.x ?? (curve.discrete ? [curve.range[0] - 0.7, curve.range[1] + 0.7] : curve.range);
      const stride = Math.ceil(widthOf(x) / 120);
      const bars = () =>
        Array.from(
          { length: Math.floor(widthOf(x) / stride) + 1 },
          (_, i) => Math.ceil(x[0]) + i * stride,
        ).filter((y) => y < x[1]);
      const points = curve.discrete
        ? bars().map((y) => [y, exp(curve.logPdf(y))])
        : sampled({ ...curve, support: x }, x, 70);
      return {
        x,
        top: held?.top ?? (1.08 * max(...points.map(([, y]) => y)) || 1),
        traces: [{ role: "predictive", points, bar: curve.discrete && 0.8 * stride }],
      };
    }
    const curves = shown.map((curve) => ({
      ...curve,
      span: span(curve),
      unbounded: curve.support.some((end) => Number.isFinite(end) && curve.logPdf(end) === Infinity),
    }));
    const x = held?.x ?? xlim ?? (curves.length ? frame(curves) : [0, 1]);
    const traces = curves.map((curve) => ({ role: curve.role, curve, points: sampled(curve, x, 90) }));
    const peaks = traces.map(({ curve, points }) => {
      const margin = curve.unbounded || !curve.name ? widthOf(x) / 50 : -1;
      const inner = points.filter(
        ([at]) => margin < 0 || (at > curve.support[0] + margin && at < curve.support[1] - margin),
      );
      return max(0, ...inner.map(([, y]) => y).filter(Number.isFinite));
    });
    const top = min(max(0, ...peaks), (!curves[0]?.unbounded && 6 * peaks[0]) || Infinity);
    return { x, top: held?.top ?? (1.08 * top || 1), traces };
  }

  const stroke = (look) =>
    `fill="none" stroke="${look.colour}" stroke-width="${look.width}" stroke-dasharray="${look.dashes.join(" ")}" stroke-linecap="round" stroke-linejoin="round"`;

  /** `shown` lists the curves, the most important first. Returns the axes, which the caller may hold. */
  slidegen.drawChart = (svg, shown, { style, size: [width, height], xlabel, title, xlim, held, shade }) => {
    const { x, top, traces } = plan(shown, held, xlim);
    const font = style.font_size * 0.86;
    const text = (atX, atY, words, anchor = "middle", more = "") =>
      `<text x="${atX}" y="${atY}" text-anchor="${anchor}" ${more}>${escaped(words)}</text>`;
    const yTicks = ticks([0, top], 4);
    const left = 1.7 * font + 0.52 * font * max(4, ...yTicks.map((tick) => tickText(tick).length));
    const [right, above, floor] = [width - 16, (title ? 3.3 : 2) * font, height - 2.7 * font];
    const toX = (value) => (left + ((value - x[0]) / widthOf(x)) * (right - left)).toFixed(1);
    const toY = (value) => (floor - min(value / top, 3) * (floor - above)).toFixed(1);
    const line = (points) => points.map(([at, y]) => `${toX(at)},${toY(y)}`).join("L");
    const area = (points, look, opacity) =>
      points.length && opacity
        ? `<path d="M${toX(points[0][0])},${floor}L${line(points)}V${floor}Z" fill="${look.colour}" opacity="${opacity}"/>`
        : "";

    const parts = yTicks.map(
      (tick) =>
        `<path d="M${left},${toY(tick)}H${right}" stroke="${style.grid}"/>${text(left - 8, Number(toY(tick)) + font / 3, tickText(tick), "end")}`,
    );
    const longest = max(...ticks(x, 8).map((tick) => tickText(tick).length));
    for (const tick of ticks(
      x,
      max(min((right - left) / ((0.56 * longest + 1.4) * font), 9), 2),
      traces[0]?.bar,
    )) {
      parts.push(
        `<path d="M${toX(tick)},${floor}v6" stroke="${style.axis}"/>`,
        text(toX(tick), floor + 1.25 * font, tickText(tick)),
      );
    }
    parts.push(text((left + right) / 2, height - 0.3 * font, xlabel), text(width / 2, font, title));
    parts.push(
      text(
        0,
        0,
        traces[0]?.bar ? "probability" : "density",
        "middle",
        `transform="translate(${0.85 * font} ${(above + floor) / 2}) rotate(-90)"`,
      ),
    );

    // A nested svg clips the curves without needing an id. Solid lines go first, so that dots and dashes show on them.
    const box = `${left - 4} ${above} ${right - left + 8} ${floor - above + 4}`;
    parts.push(
      `<svg x="${left - 4}" y="${above}" width="${right - left + 8}" height="${floor - above + 4}" viewBox="${box}">`,
    );
    for (const wanted of ["predictive", "posterior", "prior", "likelihood"]) {
      for (const { role, curve, points, bar } of traces.filter((trace) => trace.role === wanted)) {
        const look = style.roles[role];
        if (bar) {
          parts.push(
            `<path data-curve="${role}" d="${points.map(([at, y]) => `M${toX(at - bar / 2)},${floor}V${toY(y)}H${toX(at + bar / 2)}V${floor}`).join("")}" fill="${look.colour}" opacity="0.85"/>`,
          );
          continue;
        }
        parts.push(area(points, look, look.fill));
        if (shade && role === "posterior")
          parts.push(area(sampled(curve, [max(shade[0], x[0]), min(shade[1], x[1])], 40), look, 0.35));
        if (points.length && look.halo)
          parts.push(
            `<path d="M${line(points)}" ${stroke({ ...look, colour: "#fff", width: look.width + look.halo })}/>`,
          );
        if (points.length) parts.push(`<path data-curve="${role}" d="M${line(points)}" ${stroke(look)}/>`);
      }
    }
    parts.push(`</svg><path d="M${left},${floor}H${right}" stroke="${style.axis}" stroke-width="1.3"/>`);

    const keys = traces.toReversed().map(({ role, curve }) => {
      const missed =
        curve && curve.logPdf((x[0] + x[1]) / 2) < curve.logPdf((curve.span[0] + curve.span[1]) / 2) - 7;
      const where = !missed
        ? ""
        : curve.span[0] > x[1]
          ? " (far right)"
          : curve.span[1] < x[0]
            ? " (far left)"
            : "";
      return { look: style.roles[role], label: style.roles[role].name + where };
    });
    const keyWidth = ({ label }) => 84 + 0.45 * font * label.length;
    let at = max((width - keys.reduce((sum, key) => sum + keyWidth(key), 0)) / 2, 3);
    for (const key of keys) {
      parts.push(
        `<path d="M${at},${above - 1.3 * font}h55" ${stroke(key.look)}/>`,
        text(at + 64, above - font, key.label, "start"),
      );
      at += keyWidth(key);
    }
    svg.setAttribute("viewBox", `0 0 ${width} ${height}`);
    svg.innerHTML = `<g font-size="${font}" fill="${style.ink}">${parts.join("")}</g>`;
    return { x, top };
  };
})();

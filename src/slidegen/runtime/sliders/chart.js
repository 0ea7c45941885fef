// Draws the sliders' figure, with the looks in figures.json that the static figures have.
import { say } from "../deck/say.js";
import { ceil, log10, max, min } from "../families/math.js";
import { asText } from "./numbers.js";
import { sampled, widthOf } from "./plan.js";

// Solid lines go first, so that dots and dashes show on them.
const LAYERS = ["predictive", "posterior", "prior", "likelihood"];

const escaped = (text) => text.replace(/[&<]/g, (mark) => `&#${mark.charCodeAt(0)};`);
const tag = (name, attributes, inside = "") => {
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${value}"`);
  return `<${name}${written.join("")}>${inside}</${name}>`;
};
const text = (x, y, words, more) => tag("text", { x, y, "text-anchor": "middle", ...more }, escaped(words));
const stroke = (look) => ({
  fill: "none",
  stroke: look.colour,
  "stroke-width": look.width,
  "stroke-dasharray": look.dashes.join(" "),
  "stroke-linecap": "round",
  "stroke-linejoin": "round",
});
const tickText = (value) => say(asText(value, 13));
const longest = (values) => max(...values.map((value) => tickText(value).length));

function ticks([low, high], most, whole) {
  const rough = max((high - low) / most, whole ? 1 : 0);
  const power = 10 ** Math.floor(log10(rough));
  const step = power * [1, 2, 5, 10].find((lead) => lead * power >= rough);
  const first = ceil(low / step - 1e-9);
  return Array.from({ length: Math.floor(high / step + 1e-9) - first + 1 }, (_, i) => (first + i) * step);
}

/** The plotting area in pixels, and the way from values to it. */
function frameOf({ x, top }, { style, size: [width, height], title, indent }) {
  const font = style.font_size * 0.86;
  const left = max(indent, 1.7 * font + 0.52 * font * max(4, longest(ticks([0, top], 5))));
  const [right, above, floor] = [width - 16, (title ? 3.3 : 2) * font, height - 2.7 * font];
  const toX = (value) => (left + ((value - x[0]) / widthOf(x)) * (right - left)).toFixed(1);
  const toY = (value) => (floor - min(value / top, 3) * (floor - above)).toFixed(1);
  return { font, left, right, above, floor, toX, toY };
}

function* axes(
  { x, top, traces },
  { font, left, right, above, floor, toX, toY },
  { style, size, xlabel, title },
) {
  for (const tick of ticks([0, top], 5)) {
    yield tag("path", { d: `M${left},${toY(tick)}H${right}`, stroke: style.grid });
    yield text(left - 8, Number(toY(tick)) + font / 3, tickText(tick), { "text-anchor": "end" });
  }
  const room = (right - left) / ((0.5 * longest(ticks(x, 8)) + 1) * font);
  for (const tick of ticks(x, max(min(room, 9), 2), traces[0]?.bar)) {
    yield tag("path", { d: `M${toX(tick)},${floor}v6`, stroke: style.axis });
    if (size[0] + 8 - toX(tick) > 0.25 * font * longest([tick]))
      yield text(toX(tick), floor + 1.25 * font, tickText(tick));
  }
  yield text((left + right) / 2, size[1] - 0.3 * font, xlabel);
  yield text(size[0] / 2, font, title);
  const upright = `translate(${0.85 * font} ${(above + floor) / 2}) rotate(-90)`;
  yield text(0, 0, traces[0]?.bar ? say("probability") : say("density"), { transform: upright });
}

function* marks({ x, traces }, { floor, toX, toY }, { style, shade }) {
  const line = (points) => points.map(([at, y]) => `${toX(at)},${toY(y)}`).join("L");
  const area = (points, fill, opacity) =>
    points.length && opacity
      ? tag("path", { d: `M${toX(points[0][0])},${floor}L${line(points)}V${floor}Z`, fill, opacity })
      : "";
  for (const { role, curve, points, bar } of LAYERS.flatMap((role) =>
    traces.filter((trace) => trace.role === role),
  )) {
    const look = style.roles[role];
    if (bar) {
      const bars = points.map(
        ([at, y]) => `M${toX(at - bar / 2)},${floor}V${toY(y)}H${toX(at + bar / 2)}V${floor}`,
      );
      yield tag("path", { "data-curve": role, d: bars.join(""), fill: look.colour, opacity: 0.85 });
    } else if (points.length) {
      const d = `M${line(points)}`;
      yield area(points, look.colour, look.fill);
      if (shade && role === "posterior")
        yield area(sampled(curve, [max(shade[0], x[0]), min(shade[1], x[1])], 40), look.colour, 0.35);
      if (look.halo)
        yield tag("path", { d, ...stroke({ ...look, colour: "#fff", width: look.width + look.halo }) });
      yield tag("path", { "data-curve": role, d, ...stroke(look) });
    }
  }
}

/** Words at the edge for a curve that the window misses. A vague prior is not missed: it is flat there. */
function* whereabouts({ x: [low, high], traces }, { font, left, right, above }) {
  for (const { role, curve: { bulk, logPdf } = {} } of traces) {
    const isRight = bulk?.[0] > high;
    if ((isRight || bulk?.[1] < low) && logPdf((low + high) / 2) < logPdf((bulk[0] + bulk[1]) / 2) - 7)
      yield text(
        isRight ? right : left,
        (above += 1.1 * font),
        `${say(role)} (${isRight ? say("far right") : say("far left")})`,
        {
          "text-anchor": isRight ? "end" : "start",
        },
      );
  }
}

function* legend({ traces }, { font, above }, { style, size }) {
  const looks = traces.toReversed().map(({ role }) => style.roles[role]);
  const room = (look) => 88 + 0.39 * font * say(look.name).length;
  let at = max((size[0] - looks.reduce((sum, look) => sum + room(look), 0)) / 2, 3);
  for (const look of looks) {
    yield tag("path", { d: `M${at},${above - 1.3 * font}h55`, ...stroke(look) });
    yield text(at + 64, above - font, say(look.name), { "text-anchor": "start" });
    at += room(look);
  }
}

/** Returns where the plotting area starts, which is at least `options.indent`. */
export function drawChart(svg, plan, options) {
  const { style, size } = options;
  const frame = frameOf(plan, options);
  const { font, left, right, above, floor } = frame;
  const drawn = (part) => [...part(plan, frame, options)].join("");
  // A nested svg clips the curves without needing an id.
  const box = { x: left - 4, y: above, width: right - left + 8, height: floor - above + 4 };
  const curves = tag("svg", { ...box, viewBox: Object.values(box).join(" ") }, drawn(marks));
  const baseline = tag("path", { d: `M${left},${floor}H${right}`, stroke: style.axis, "stroke-width": 1.3 });
  svg.setAttribute("viewBox", `0 0 ${size.join(" ")}`);
  svg.innerHTML = tag(
    "g",
    { "font-size": font, fill: style.ink },
    drawn(axes) + curves + baseline + drawn(whereabouts) + drawn(legend),
  );
  return left;
}

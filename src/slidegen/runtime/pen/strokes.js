// A stroke is a colour's name and a list of points, in the slide's own pixels.
const SVG = "http://www.w3.org/2000/svg";
const ERASER = 14;

export function drawn(tag, attributes) {
  const element = document.createElementNS(SVG, tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return element;
}

/** Curves between the midpoints smooth the hand's jitter. One point alone is a dot. */
export function pathOf({ colour, points }) {
  const curves = points.map(([x, y], at) => {
    const [nextX, nextY] = points[at + 1] ?? [x, y];
    return `Q${x},${y} ${(x + nextX) / 2},${(y + nextY) / 2}`;
  });
  return drawn("path", { class: `ink-${colour}`, d: `M${points[0]}h0.1${curves.join("")}` });
}

function distance([x, y], [fromX, fromY], [toX, toY]) {
  const [alongX, alongY] = [toX - fromX, toY - fromY];
  const share = ((x - fromX) * alongX + (y - fromY) * alongY) / (alongX ** 2 + alongY ** 2 || 1);
  const nearest = Math.min(Math.max(share, 0), 1);
  return Math.hypot(x - fromX - nearest * alongX, y - fromY - nearest * alongY);
}

/** Less those that the eraser touched on its way. A quick hand moves far between two events. */
export function erased(strokes, from, to) {
  const count = Math.ceil(Math.hypot(to[0] - from[0], to[1] - from[1]) / ERASER) || 1;
  const way = Array.from({ length: count + 1 }, (_, step) =>
    from.map((start, axis) => start + ((to[axis] - start) * step) / count),
  );
  const isTouched = ({ points }) =>
    points.some((point, at) => way.some((spot) => distance(spot, point, points[at + 1] ?? point) < ERASER));
  return strokes.filter((stroke) => !isTouched(stroke));
}

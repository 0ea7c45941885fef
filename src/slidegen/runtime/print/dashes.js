// Chromium prints each dash as an outline of many curves, which makes a dotted line most of a PDF's
// weight and time. As short strokes of a solid line, the same dashes take little.

/** The strokes along one run of straight steps. */
function strokesAlong(points, pattern) {
  let [turn, left] = [0, pattern[0]];
  let strokes = `M${points[0]}`;
  for (const [index, [toX, toY]] of points.slice(1).entries()) {
    const [x, y] = points[index];
    const length = Math.hypot(toX - x, toY - y);
    for (; left < length; left += pattern[++turn % pattern.length]) {
      const share = left / length;
      strokes += `${turn % 2 ? "M" : "L"}${x + share * (toX - x)},${y + share * (toY - y)}`;
    }
    left -= length;
    if (turn % 2 === 0) strokes += `L${toX},${toY}`;
  }
  return strokes;
}

export function spellOutDashes() {
  for (const path of document.querySelectorAll(".plot > svg path[style*='stroke-dasharray']")) {
    const pattern = path.style.strokeDasharray.split(",").map(parseFloat);
    const outline = path.getAttribute("d") ?? "";
    const isPlain = path.style.fill === "none" && !/[^ML\d\s.-]/.test(outline);
    if (!isPlain || !(pattern.reduce((sum, length) => sum + length) >= 1)) continue;
    const runs = outline.split("M").slice(1);
    const pointsOf = (run) => run.split("L").map((point) => point.trim().split(/\s+/).map(Number));
    path.setAttribute("d", runs.map((run) => strokesAlong(pointsOf(run), pattern)).join(""));
    path.style.strokeDasharray = "none";
  }
}

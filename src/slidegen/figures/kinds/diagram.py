"""A written model as a graph: a node for each name, an arrow for each use, and a plate for each index."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from slidegen.bayes.numeric.evaluate import names_in, rewritten
from slidegen.bayes.written.model import Model
from slidegen.bayes.written.symbols import ROWS, Indices, in_text
from slidegen.figures.curves.unknowns import as_written
from slidegen.figures.figure import Figure, Spec, Subject
from slidegen.figures.fitting import fitted, text_width, unbroken
from slidegen.figures.kinds.graph import Node, Placing, Plate, layers_of
from slidegen.support.diagnostics import Problem
from slidegen.support.expression import Call

if TYPE_CHECKING:
    from slidegen.figures.marks import Mark, Panel

_LOWERED = str.maketrans("ijklmrst", "ᵢⱼₖₗₘᵣₛₜ")
_LARGEST = 165  # pixels from one node to the next
_DOT = 5  # the radius of a known column's node
_MOST_LISTED = 4  # known columns beside one node


@dataclass(frozen=True)
class Diagram(Subject):
    nodes: tuple[Node, ...]
    plates: tuple[Plate, ...]  # each before the one that holds it
    steps: bool

    def panels(self, spec: Spec, style: dict[str, Any]) -> "list[Panel]":
        from slidegen.figures.marks import Axis, Panel

        placing, font = Placing(self.nodes, self.plates), style["font_size"]
        left, right, top, bottom = placing.extent()
        width = spec.size[0] - 8
        height = spec.size[1] - 16 - 1.5 * font * (bool(spec.title) + bool(spec.xlabel))
        down = min(height / (bottom - top), _LARGEST)
        across = min(width / (right - left), _LARGEST, 1.5 * down)
        down = min(down, 3.2 * across)
        x, y = (left + right) / 2 * across, -(top + bottom) / 2 * down
        along = Axis(x - width / 2, x + width / 2, shown=False)
        up = Axis(y - height / 2, y + height / 2, shown=False)
        return [Panel(list(self.marks(placing, across, down, font)), along, up)]

    def marks(self, placing: Placing, across: float, down: float, font: float) -> Iterator["Mark"]:
        """In pixels."""
        from slidegen.figures.marks import Arrows, Boxes, Discs, Points, Text

        radius, small = (
            min(0.44 * across, 0.31 * down),
            min(0.88 * font, 2.4 * placing.letter * across + 2, 0.2 * down + 2),
        )
        at = {name: (x * across, -y * down) for name, (x, y) in placing.at.items()}
        step = {name: layer * self.steps for name, layer in placing.layers.items()}
        rim = {node.name: _DOT if node.kind == "known" else radius for node in self.nodes}
        for plate, (left, right, top, bottom) in placing.boxes.items():
            first = min(step[node.name] for node in placing.inside(plate))
            middle = [(left + right) / 2 * across], [-(top + bottom) / 2 * down]
            yield Boxes(*middle, (right - left) * across, (bottom - top) * down, role="rule", step=first)
            x = right * across - 0.36 * text_width(plate.text, small) - 8
            yield Text([x], [0.7 * small - bottom * down], [plate.text], centred=True, size=small, step=first)
        for node in self.nodes:
            (x, y), when = at[node.name], step[node.name]
            for parent in node.parents:
                (from_x, from_y), gaps = at[parent], (rim[parent] + 1, radius + 1)
                if from_y > y and abs(from_x - x) > 1.3 * (from_y - y):  # it would graze the next node
                    from_x, from_y = from_x + math.copysign(0.34, x - from_x) * radius, from_y - 0.94 * radius
                    gaps = 0, radius + 1
                yield Arrows([from_x, x], [from_y, y], gaps=gaps, role="rule", step=max(when, step[parent]))
            if node.kind == "known":
                yield Points([x], [y], 2 * _DOT, step=when)
                words = fitted(
                    [unbroken(node.text)], (placing.reach(node) * across - 8) / 0.84, 0.8 * down, small, 9
                )
                x -= 0.42 * words.width + 12
            else:
                yield Discs([x], [y], 2 * radius, opacity=0.25 * (node.kind == "observed"), step=when)
                if node.kind == "defined":
                    yield Discs([x], [y], 2 * radius - 10, step=when)
                room = 2 * radius - 10 * (node.kind == "defined")
                words = fitted([node.text], 1.05 * room, 0.75 * room, min(1.3 * font, radius), 9)
            yield Text([x], [y], words.texts, centred=True, size=words.size, step=when)


def _nodes(model: Model, indices: Indices) -> list[Node]:
    def text(name: str, key: str | None) -> str:
        return in_text(name) + ("" if key is None else indices.letters[key].translate(_LOWERED))

    observed = model.columns.named if model.columns.n else {}
    nodes, users = [], dict[str, list[str]]()
    for line in model.lines:
        # A column that only says whose turn it is shows as a plate.
        bare = (
            rewritten(
                item,
                lambda part: part.operands[0] if isinstance(part, Call) and part.function == "[" else None,
            )
            for item in line.arguments
        )
        used, key = names_in(*bare), indices.of(line.name)
        kind = "defined" if not line.law else "observed" if line.name in observed else "unknown"
        nodes.append(
            Node(
                line.name,
                text(line.name, key),
                kind,
                key,
                tuple(name for name in used if name in model.named),
            )
        )
        for name in used:
            if name in model.columns.named and name not in model.named:
                users.setdefault(name, []).append(line.name)
    # Known columns with the same uses share a node, so that a regression's do not crowd out its unknowns.
    for children in dict.fromkeys(map(tuple, users.values())):
        key = indices.of(children[0])
        names = [name for name, own in users.items() if tuple(own) == children]
        texts = [text(name, key) for name in names]
        texts = (
            texts
            if len(texts) <= _MOST_LISTED
            else [*texts[: _MOST_LISTED - 1], f"{len(texts) - _MOST_LISTED + 1} more"]
        )
        known = Node(", ".join(names), "\n".join(texts), "known", key, ())
        nodes = [
            node._replace(parents=(*node.parents, known.name)) if node.name in children else node
            for node in nodes
        ]
        nodes.append(known)
    return nodes


def diagram(scenario: Any, *, steps: bool = False, xlim: Any = None) -> Figure:
    model = as_written("diagram", scenario).model
    if xlim is not None:
        raise Problem("a diagram has no axis, so it takes no xlim")
    indices = Indices(model)
    nodes = _nodes(model, indices)
    keys = sorted(
        {node.plate for node in nodes if node.plate is not None}, key=lambda key: (key != indices.rows, key)
    )
    # Rows lie within the groups of one column, but across those of two.
    holder = keys[1] if len(keys) == 2 and keys[0] == ROWS else None
    plates = tuple(Plate(key, indices.range(key), holder if key == ROWS else None) for key in keys)
    said = {node.name: node.text.replace("\n", ", ") for node in nodes}
    sentences = [
        f"{said[node.name]} ({node.kind}) depends on {', '.join(said[name] for name in node.parents)}."
        for node in nodes
        if node.parents
    ] or [f"{', '.join(said.values())}, with no arrows."]
    sentences += [f"A plate for {plate.text}." for plate in plates]
    clicks = max(layers_of(nodes).values()) if steps else 0
    spec = Spec(Diagram(tuple(nodes), plates, bool(steps)), "", "", clicks=clicks)
    return Figure(spec, f"The model as a graph. {' '.join(sentences)}")

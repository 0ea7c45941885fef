"""Where a diagram's nodes and plates go. One unit is the room of a node, and y counts layers from the top."""

import math
from collections import Counter
from collections.abc import Sequence
from graphlib import TopologicalSorter
from itertools import product
from statistics import fmean
from typing import NamedTuple

Point = tuple[float, float]
Box = tuple[float, float, float, float]  # left, right, top and bottom
_LETTER = 0.085  # the width of a small one
_MARGIN = 0.08  # between a plate and what it holds
_CAPTION = 0.27
_FEW_ARROWS = 4


class Node(NamedTuple):
    name: str
    text: str
    kind: str  # unknown, observed, defined or known
    plate: str | None
    parents: tuple[str, ...]


class Plate(NamedTuple):
    key: str
    text: str
    holder: str | None


def layers_of(nodes: Sequence[Node]) -> dict[str, int]:
    """Each node is as low as its children allow, which keeps arrows short. A known one is beside them."""
    heights: dict[str, int] = {}
    kinds = {node.name: node.kind for node in nodes}
    for name in reversed(list(TopologicalSorter({node.name: node.parents for node in nodes}).static_order())):
        below = (heights[node.name] + (kinds[name] != "known") for node in nodes if name in node.parents)
        heights[name] = max(below, default=0)
    # The many arrows into a regression's mean would run through a node beside it, so that one steps down.
    crowded = {heights[node.name] for node in nodes if len(node.parents) > _FEW_ARROWS}
    for node in nodes:
        if not node.parents and heights[node.name] in crowded:
            heights[node.name] -= 1
    return {name: max(heights.values()) - height for name, height in heights.items()}


def _distance(point: Point, start: Point, end: Point) -> float:
    along, to = complex(*end) - complex(*start), complex(*point) - complex(*start)
    return abs(to - along * min(max((to / along).real, 0), 1))


def _cross(one: tuple[Point, Point], other: tuple[Point, Point]) -> bool:
    def parts(line: tuple[Point, Point], ends: tuple[Point, Point]) -> bool:
        (x, y), (to_x, to_y) = line
        return math.prod((to_x - x) * (end[1] - y) - (to_y - y) * (end[0] - x) for end in ends) < -1e-9

    return parts(one, other) and parts(other, one)


def _spread(wishes: Sequence[float]) -> list[float]:
    """A unit apart, and as near to these rising places as can be."""
    pools: list[list[float]] = []
    for index, wish in enumerate(wishes):
        pools.append([wish - index])
        while pools[1:] and fmean(pools[-2]) > fmean(pools[-1]):
            pools[-2:] = [pools[-2] + pools[-1]]
    return [start + index for index, start in enumerate(fmean(pool) for pool in pools for _ in pool)]


class Placing:
    """From the innermost plate outwards and from the bottom up, each as near its neighbours as is clear."""

    def __init__(self, nodes: Sequence[Node], plates: Sequence[Plate]) -> None:
        self.nodes, self.plates, self.layers = {node.name: node for node in nodes}, plates, layers_of(nodes)
        self.edges = [(parent, node.name) for node in nodes for parent in node.parents]
        # Many nodes in a layer make each unit small, and the words must stay readable.
        self.letter = _LETTER * max(max(Counter(self.layers.values()).values()) / 4, 1)
        self.at: dict[str, Point] = {}
        self.boxes: dict[Plate, Box] = {}
        for plate in (*plates, None):
            own = [node for node in nodes if node.plate == (plate.key if plate else None)]
            for layer in sorted({self.layers[node.name] for node in own}, reverse=True):
                row = [node for node in own if self.layers[node.name] == layer]
                circles = sorted((node for node in row if node.kind != "known"), key=self.wish)
                for node, x in zip(circles, _spread(list(map(self.wish, circles))), strict=True):
                    self.place(node, x)
                for node in (node for node in row if node.kind == "known"):
                    self.place(node, self.wish(node) - 0.75)
            if plate:
                self.boxes[plate] = self.around(plate)

    def inside(self, plate: Plate) -> list[Node]:
        keys = {plate.key, *(other.key for other in self.plates if other.holder == plate.key)}
        return [node for node in self.nodes.values() if node.plate in keys]

    def neighbours(self, node: Node) -> list[Point]:
        """Those that have their places."""
        return [self.at[end] for edge in self.edges if node.name in edge for end in edge if end in self.at]

    def wish(self, node: Node) -> float:
        return fmean([x for x, _ in self.neighbours(node)] or [0])

    def reach(self, node: Node) -> float:
        """To its left, where a known column has its name."""
        letters = min(max(map(len, node.text.split("\n"))), 16)
        return self.letter * (letters + 1.5) if node.kind == "known" else 0.5

    def box_of(self, name: str, point: Point) -> Box:
        node, (x, y) = self.nodes[name], point
        return x - self.reach(node), x + (0.15 if node.kind == "known" else 0.5), y - 0.31, y + 0.31

    def place(self, node: Node, wish: float) -> None:
        y = self.layers[node.name]
        gap = 0 if node.plate is None else 3 * _MARGIN  # for its own plate, which is still to come
        plates = [(left - gap, right + gap, top, bottom) for left, right, top, bottom in self.boxes.values()]
        taken = [*plates, *(self.box_of(*item) for item in self.at.items())]
        taken = [box for box in taken if box[2] < y < box[3]]
        drawn = [
            (self.at[start], self.at[end]) for start, end in self.edges if {start, end} <= self.at.keys()
        ]
        near = self.neighbours(node)

        def is_free(x: float) -> bool:
            left, right, *_ = self.box_of(node.name, (x, y))
            return not any(left < box[1] - 1e-6 and right > box[0] + 1e-6 for box in taken)

        def cost(x: float) -> float:
            own = [((x, y), end) for end in near]
            # An arrow leaves from under its node, so it misses those of the same layer.
            others = [point for point in self.at.values() if point[1] != y]
            hits = sum(_distance(point, *line) < 0.4 for line in own for point in others if point not in line)
            hits += sum(_distance((x, y), *line) < 0.4 for line in drawn if line[0][1] != y)
            return abs(x - wish) + 6 * hits + 1.5 * sum(_cross(*pair) for pair in product(own, drawn))

        # Beside its child, a node keeps far enough for an arrow, and clear of the plate's edge.
        wish += 1.4 * (node.kind != "known" and any(point[1] == y for point in near))
        places = [wish + side * step / 4 for step in range(25) for side in (1, -1)]
        beyond = max([wish, *(box[1] for box in taken)]) + self.reach(node)
        best, least = beyond, cost(beyond)
        for x in filter(is_free, places):
            if abs(x - wish) < least and (own := cost(x)) < least:
                best, least = x, own
        self.at[node.name] = best, y

    def around(self, plate: Plate) -> Box:
        boxes = [self.box_of(node.name, self.at[node.name]) for node in self.inside(plate)]
        left, right, top, bottom = _hull(
            boxes + [box for other, box in self.boxes.items() if other.holder == plate.key]
        )
        spare = max(self.letter * len(plate.text) - (right - left), 0) / 2 + _MARGIN
        return left - spare, right + spare, top - _MARGIN, bottom + _CAPTION

    def extent(self) -> Box:
        left, right, top, bottom = _hull(
            [*self.boxes.values(), *(self.box_of(*item) for item in self.at.items())]
        )
        return left - 0.02, right + 0.02, top - 0.02, bottom + 0.02


def _hull(boxes: Sequence[Box]) -> Box:
    lefts, rights, tops, bottoms = zip(*boxes, strict=True)
    return min(lefts), max(rights), min(tops), max(bottoms)

"""Where matplotlib's artists are put, in pixels of the slide from the bottom left.

It stands in for matplotlib's Figure and Axes. Loading those takes a quarter of the time to load matplotlib,
and making them most of the time to draw, while layout.py has already placed all that they would.
"""

from dataclasses import dataclass, field
from typing import Any, Self, TypeVar

from matplotlib.artist import Artist
from matplotlib.backend_bases import RendererBase
from matplotlib.text import Text
from matplotlib.transforms import Affine2D, Bbox, BboxTransform, Transform

from slidegen.figures.marks import Axis

Drawn = TypeVar("Drawn", bound=Artist)


@dataclass
class Layer:
    """Artists that are drawn together, in the order of their `zorder`."""

    canvas: "Canvas"
    artists: list[Artist] = field(default_factory=list)

    def add(self, artist: Drawn, transform: Transform | None = None) -> Drawn:
        artist.set_figure(self.canvas)  # type: ignore[arg-type]
        artist.set_transform(transform or self.canvas.pixels)
        self.artists.append(artist)
        return artist

    def text(self, x: float, y: float, text: str, **how: Any) -> Text:
        return self.add(Text(x, y, text, **how))


class Plot(Layer):
    """The layer of one panel."""

    def __init__(self, canvas: "Canvas", box: Bbox, x: Axis, y: Axis) -> None:
        super().__init__(canvas)
        self.box = box
        self._to_box = Affine2D(BboxTransform(Bbox([[x.low, y.low], [x.high, y.high]]), box).get_matrix())
        self._data = self._to_box + canvas.pixels

    def place(self, x: float, y: float) -> tuple[float, float]:
        across, up = self._to_box.transform((x, y))
        return across, up

    def mark(self, artist: Drawn, *, clipped: bool = True, spare: float = 0) -> Drawn:
        """One in the data's units. It is cut off at the top, and `spare` pixels beyond the other sides."""
        if clipped:
            box = self.box
            seen = Bbox.from_extents(box.x0 - spare, box.y0 - spare, box.x1 + spare, box.y1)
            artist.set_clip_box(seen.transformed(self.canvas.pixels))
        return self.add(artist, self._data)


class Canvas(Artist):
    def __init__(self, dpi: float) -> None:
        super().__init__()
        self.dpi = dpi
        self.pixels = Affine2D().scale(dpi / 72)
        self.plots: list[Plot] = []
        self.back, self.front = Layer(self), Layer(self)

    def get_figure(self, root: bool = False) -> Self:  # type: ignore[override]
        """An artist asks its figure for nothing but the dpi."""
        return self

    def plot(self, box: Bbox, x: Axis, y: Axis) -> Plot:
        self.plots.append(Plot(self, box, x, y))
        return self.plots[-1]

    def get_children(self) -> list[Artist]:
        layers = (self.back, *self.plots, self.front)
        return [artist for layer in layers for artist in sorted(layer.artists, key=Artist.get_zorder)]

    def draw(self, renderer: RendererBase) -> None:
        for artist in self.get_children():
            artist.draw(renderer)

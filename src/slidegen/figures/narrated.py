"""A layout with running words in place of a legend: beside a wide figure, and over a narrow one."""

import math

from matplotlib.colors import to_rgb

from slidegen.figures.artists import look_of, narrowing
from slidegen.figures.fitting import FOR_NUMBERS, fitted
from slidegen.figures.layout import Layout
from slidegen.figures.marks import Narration

_LEADING = 1.2
Page = list[Narration]  # paragraphs that are on the screen together


def _lines(page: Page, width: float, size: float, *, is_beside: bool) -> list[list[str]]:
    """Over the figure, there is no room for a paragraph's own line breaks."""
    texts = [mark.text if is_beside else mark.text.replace("\n", " ") for mark in page]
    return [text.split("\n") for text in fitted(texts, width / narrowing(), math.inf, size, 0).texts]


class NarratedLayout(Layout):
    def legend(self, top: float) -> tuple[float, float]:
        """The room does not depend on the words, so that the axes stand still in a vary."""
        pages: dict[int, Page] = {}
        for mark in self.chart.panels[0].marks:
            if isinstance(mark, Narration):
                pages.setdefault(mark.until, []).append(mark)
        is_beside, is_still = self.width > 700, len(pages) == 1
        width = (0.26 if is_still else 0.33) * self.width if is_beside else self.width - 8
        depth = top if is_beside else (0.22 if is_still else 0.3) * self.height
        size, gap = self.font * (0.96 if is_beside else 0.8), 0.6 if is_beside else 0.1

        def height(page: Page) -> float:
            paragraphs = _lines(page, width, size, is_beside=is_beside)
            return float(size * sum(_LEADING * len(lines) + gap for lines in paragraphs))

        while size > FOR_NUMBERS and max(map(height, pages.values())) > depth:
            size -= 0.5
        for page in pages.values():
            y = top + 0.25 * size
            for mark, lines in zip(page, _lines(page, width, size, is_beside=is_beside), strict=True):
                for line in lines:
                    y -= _LEADING * size
                    self.say(mark, line, self.width - width - 4, y, size)
                y -= gap * size
        return (0, width) if is_beside else (depth, 0)

    def say(self, mark: Narration, line: str, x: float, y: float, size: float) -> None:
        shade = 1 if mark.role == "guide" else 0.75  # darker than its marks, for contrast
        colour = [shade * part for part in to_rgb(look_of(mark, self.chart.style)["colour"])]
        written = self.write(x, y, line, room=math.inf, size=size, color=colour)
        self.at_step(written, mark.step, mark.until)

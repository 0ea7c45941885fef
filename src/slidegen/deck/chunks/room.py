"""How much of a slide's width a chunk has. Its figures are drawn before the slides are laid out."""

import math
import re

from slidegen.lecture.syntax import VERBATIM

_MARKS = re.compile(
    r"(?m)^[ \t]*:{3,}(?P<div>.*)$|(?P<classes>(?:\.[\w-]+)*)\[|(?P<close>\])|(?P<slide>^---[ \t]*$)"
)
_SHARES = {"-wide": 0.7, "-narrow": 0.27, "left-column": 0.22, "right-column": 0.75, ".pull-": 0.485}


def _of_div(attributes: str) -> float:
    if columns := re.search(r"""layout-ncol=["']?([1-9])""", attributes):
        return 0.97 / int(columns[1])
    if not re.search(r"\bcolumn(?![\w-])", attributes):
        return 1
    width = re.search(r"""width\s*[=:]\s*["']?(\d{1,3})[.\d]*%""", attributes)
    return min(max(int(width[1]), 10), 100) / 103 if width else 0.485


class Room:
    def __init__(self) -> None:
        self.divs: list[float] = []
        self.brackets: list[float] = []

    def read(self, text: str) -> None:
        """Follow the columns that the text opens and closes."""
        for mark in _MARKS.finditer(VERBATIM.sub("", text)):
            if mark["slide"]:
                self.brackets.clear()
            elif mark["close"]:
                del self.brackets[-1:]
            elif mark["classes"] is not None:
                self.brackets.append(next((part for name, part in _SHARES.items() if name in mark[0]), 1))
            elif mark["div"].strip():
                self.divs.append(_of_div(mark["div"]))
            else:
                del self.divs[-1:]

    @property
    def share(self) -> float:
        return max(math.prod([*self.divs, *self.brackets]), 0.2)

"""`space`: room to write in, on a printed sheet."""

from typing import Any

from slidegen.library.results import Space
from slidegen.support.diagnostics import Problem

_MOST = 23  # what a page holds, on either paper


def space(cm: Any = None) -> Space:
    if isinstance(cm, bool) or not isinstance(cm, int | float):
        raise Problem("space takes a number of centimetres, as in space(6)")
    if not 0 < cm <= _MOST:
        raise Problem(f"a space is above 0 and at most {_MOST} centimetres, which is a whole page")
    return Space(float(cm))

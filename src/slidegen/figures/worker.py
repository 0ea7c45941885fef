"""A process that draws the charts sent to its standard input, and ends when that closes."""

import gc
import pickle
import signal
import sys

from slidegen.figures.marks import Axis, Chart, Panel
from slidegen.support.diagnostics import Problem
from slidegen.support.theme import Theme


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    gc.disable()  # importing makes many objects and no garbage
    from slidegen.figures.draw import draw

    # While no chart has come yet, this loads the fonts.
    draw(
        Chart([Panel([], Axis(0, 1), Axis(0, 1))], 1, (400, 300), "", "x", "y", Theme().figure_style),
        "inline",
    )
    gc.freeze()
    gc.enable()
    while True:
        try:
            result: bytes | str = draw(*pickle.load(sys.stdin.buffer))
        except EOFError:
            return
        except Problem as problem:
            result = problem.message
        pickle.dump(result, sys.stdout.buffer)
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()

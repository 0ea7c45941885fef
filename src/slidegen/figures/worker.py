"""A process that draws the charts sent to its standard input, and ends when that closes."""

import gc
import pickle
import signal
import sys

from slidegen.support.diagnostics import Problem


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    gc.disable()  # importing makes many objects and no garbage
    from matplotlib import artist

    artist.kwdoc = lambda artist: ""  # a tenth of the import goes on docstrings, which nobody reads here
    from slidegen.figures.draw import draw, load_fonts

    load_fonts()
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

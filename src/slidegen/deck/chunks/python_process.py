"""The process in which a lecture's Python chunks run. It writes a line of JSON as each one ends."""

import ast
import base64
import io
import json
import pickle
import sys
import traceback
import warnings
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

import matplotlib as mpl
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler

from slidegen.bayes.families.beta import Beta
from slidegen.bayes.families.gamma import Gamma
from slidegen.bayes.families.normal import Normal
from slidegen.bayes.scenario import Stated
from slidegen.figures.draw import theme_settings
from slidegen.support import limits
from slidegen.support.language import CODE, speaking


class _Params(dict[str, Any]):
    """`params.n` as in Jinja, and `params["n"]` as in Python."""

    def __getattr__(self, name: str) -> Any:
        if name not in self:
            raise AttributeError(f"params has no '{name}'")
        return self[name]


class _Outputs(io.TextIOBase):
    """What a chunk prints and draws, in order."""

    def __init__(self) -> None:
        self.items: list[tuple[str, list[str]]] = []
        self.size = 0

    def write(self, text: str) -> int:
        self.size += len(text)
        if self.size > limits.TEXT_BYTES:
            raise OverflowError(f"the chunk printed more than {limits.TEXT_BYTES} characters")
        if not self.items or self.items[-1][0] != "text":
            self.items.append(("text", []))
        self.items[-1][1].append(text)
        return len(text)

    def add_figure(self, figure: Any) -> None:
        buffer = io.BytesIO()
        figure.savefig(buffer, format="svg", metadata={"Date": None, "Creator": None})
        self.items.append(("figure", [base64.b64encode(buffer.getvalue()).decode()]))

    def warn(self, message: Any, category: type, *_: Any, **__: Any) -> None:
        self.items.append(("warning", [f"{category.__name__}: {message}"]))

    def show(self) -> None:
        from matplotlib import pyplot

        for number in pyplot.get_fignums():
            self.add_figure(pyplot.figure(number))
        pyplot.close("all")


def _is_drawing(value: Any) -> bool:
    items = value if isinstance(value, list | tuple) else [value]
    return any(type(item).__module__.startswith("matplotlib") for item in items)


def _run(code: str, name: str, scope: dict[str, Any], outputs: _Outputs) -> None:
    from matplotlib import pyplot

    pyplot.show = lambda *_, **__: outputs.show()  # not the method: pyplot sets attributes on it
    tree = ast.parse(code, name)
    last = tree.body.pop() if tree.body and isinstance(tree.body[-1], ast.Expr) else None
    exec(compile(tree, name, "exec"), scope)
    if isinstance(last, ast.Expr):  # as in a notebook, the last value is shown
        value = eval(compile(ast.Expression(last.value), name, "eval"), scope)
        if isinstance(value, Figure) and value.canvas.manager is None:
            outputs.add_figure(value)
        elif value is not None and not _is_drawing(value) and not code.rstrip().endswith(";"):
            marked_up = _marked_up(value)
            outputs.items.append(("markdown", [marked_up])) if marked_up else print(value)
    outputs.show()


def _marked_up(value: Any) -> str:
    """As a notebook would show a table or `Markdown(...)`."""
    ways = (getattr(value, f"_repr_{kind}_", None) for kind in ("markdown", "html"))
    texts = (way() for way in ways if callable(way) and not isinstance(value, type))
    return next((text for text in texts if isinstance(text, str)), "")


def _inline(code: str, name: str, scope: dict[str, Any], outputs: _Outputs) -> None:
    value = eval(compile(code.strip().replace("\n", " "), name, "eval"), scope)
    marked_up = _marked_up(value)
    text = repr(float(value)) if isinstance(value, float) else str(value)
    outputs.items = [("markdown", [marked_up]) if marked_up else ("value", [text])]


def main() -> None:
    scratch = Path(sys.argv[1])
    codes, names, style = pickle.loads((scratch / "jobs").read_bytes())
    mpl.use("svg")
    colours = cycler(color=[look["colour"] for look in style["series"]])
    extras: Any = {
        "axes.prop_cycle": colours,
        "lines.linewidth": 3,
        "lines.scale_dashes": True,
        "font.size": 18,
        "legend.frameon": False,
    }
    mpl.rcParams.update(theme_settings(style) | extras | {"figure.constrained_layout.use": True})
    scenarios = {name: value for name, value in names.items() if isinstance(value, Stated)}
    scope = {"__name__": "__main__", "Gamma": Gamma, "Beta": Beta, "Normal": Normal, **scenarios}
    scope |= {"scenarios": scenarios, "params": _Params(names["params"])}
    sys.path.insert(0, str(Path.cwd()))
    for index, job in enumerate(codes):
        name, outputs = f"<chunk {index + 1}>", _Outputs()
        result: dict[str, Any] = {}
        mpl.rcParams["figure.figsize"] = job["size"]
        warnings.showwarning = outputs.warn
        try:
            with redirect_stdout(outputs), speaking(None if job["is_inline"] else CODE):
                (_inline if job["is_inline"] else _run)(job["code"], name, scope, outputs)
        except BaseException as error:  # sys.exit() in a chunk is a failure too
            lines = [
                frame.lineno for frame in traceback.extract_tb(error.__traceback__) if frame.filename == name
            ]
            is_typo = isinstance(error, SyntaxError) and error.filename == name
            line = error.lineno if isinstance(error, SyntaxError) and is_typo else lines[-1] if lines else 1
            message = f"{type(error).__name__}: {error.msg if isinstance(error, SyntaxError) else error}"
            result = {"error": " ".join(message.split())[:500], "line": (line or 1) - 1}
        result["outputs"] = [
            (kind, [*parts, ".svg"] if kind == "figure" else "".join(parts)) for kind, parts in outputs.items
        ]
        with (scratch / "results").open("a") as results:
            results.write(json.dumps(result) + "\n")


if __name__ == "__main__":
    main()

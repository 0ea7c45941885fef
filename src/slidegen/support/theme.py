"""The built-in templates and browser packages, and a course's overrides of them."""

import json
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any

from slidegen.support.diagnostics import Place, Problem
from slidegen.support.files import Missing, Tree, decode

PACKAGE = Path(__file__).parents[1]
VENDOR = PACKAGE / "vendor"
# A wheel carries the templates inside the package; an editable install reads the checkout's.
BUILT_IN = PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parents[1] / "templates"
_RETIRED = ("fit.js", "deck.js", "numbers.js", "models.js", "chart.js", "explore.js")
_UPGRADE = (
    "the scripts of 0.1.0 are now bundles: remove your copies; in your own deck.html, put "
    "{% include 'controls.html' %} in place of all its scripts, and asset('controls.css', 'deck.css') "
    "for deck.css; in your own read.html, load asset('jstat.js', 'sliders.js') for the sliders"
)
# The sliders' script counts on this class, which copies of these files from 0.1.0 lack.
_SLIDER_FILES, _SLIDER_CLASS = ("explore.html", "explore.css"), "explore-fault"


class Theme:
    def __init__(self, tree: Tree | None = None) -> None:
        self._tree = tree

    def read(self, name: str) -> bytes:
        if self._tree:
            try:
                return self._tree.read(f"templates/{name}")
            except Missing:
                pass
        for folder in (BUILT_IN, VENDOR):
            if ".." not in name and not Path(name).is_absolute() and (folder / name).is_file():
                return (folder / name).read_bytes()
        raise (
            Problem(_UPGRADE) if name in (*_RETIRED, "notes.js") else Missing(f"cannot find templates/{name}")
        )

    def refuse_retired_files(self) -> None:
        """Passing over a course's own script would silently undo its changes."""
        for name in _RETIRED:
            with suppress(Missing):
                if self._tree and self._tree.locate(f"templates/{name}"):
                    raise Problem(_UPGRADE, Place(f"templates/{name}", 1))

    def text(self, name: str) -> str:
        text = decode(self.read(name))
        if name in _SLIDER_FILES and _SLIDER_CLASS not in text:
            message = "this is for the sliders of 0.1.0: delete it, or make your changes in a new copy"
            raise Problem(message, Place(f"templates/{name}", 1))
        return text

    @cached_property
    def figure_style(self) -> dict[str, Any]:
        """Colours and line styles, for matplotlib and the sliders alike. An override may give only some."""
        style: dict[str, Any] = json.loads((BUILT_IN / "figures.json").read_bytes())
        try:
            for key, value in json.loads(self.text("figures.json")).items():
                if key == "roles":
                    value = style[key] | {role: style[key][role] | look for role, look in value.items()}
                style[key] = type(style[key])(value)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            place = Place("templates/figures.json", getattr(error, "lineno", 1))
            raise Problem(f"not laid out like the built-in figures.json: {error}", place) from error
        return style

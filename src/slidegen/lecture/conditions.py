"""Quarto's conditional content. These slides are HTML, and belong to no profile."""

from slidegen.lecture.attributes import Attributes
from slidegen.lecture.privacy import EXCLUDED, HIDDEN
from slidegen.support.diagnostics import Problem, unknown

CONDITIONAL = ("content-visible", "content-hidden")
_OURS = ("revealjs", "html", "html:js", "html5")
_OTHER_NAMES = """pdf latex beamer typst context docx odt pptx rtf epub markdown gfm commonmark ipynb jats
asciidoc dashboard email confluence docusaurus hugo-md"""
_KEYS = [f"{word}-{what}" for word in ("when", "unless") for what in ("format", "profile", "meta")]


def _holds(key: str, value: str) -> bool:
    formats = (*_OURS, *_OTHER_NAMES.split())
    if value not in formats:
        raise Problem(unknown("format", value, formats))
    return (value in _OURS) == key.startswith("when")


def conditional_kind(attributes: Attributes) -> str:
    """The kind of private part that a `.content-visible` or `.content-hidden` is; nothing if it shows."""
    given = {key: value for key, value in attributes.values if key != "style"}
    for key in given.keys() - {*_KEYS}:
        raise Problem(unknown("condition", key, _KEYS))
    met = [_holds(key, value) for key, value in given.items() if key.endswith("-format")]
    # A profile is how Quarto tells the instructor's edition from the students', whichever way round.
    if not given or len(met) < len(given):
        return HIDDEN
    return "" if all(met) != ("content-hidden" in attributes.classes) else EXCLUDED

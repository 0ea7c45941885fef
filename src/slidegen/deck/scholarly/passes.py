"""The passes around the choice of an edition. Each is loaded only for a lecture that may need it."""

import re
from collections import Counter
from functools import partial

from slidegen.deck.values import Values
from slidegen.lecture.dialects.base import SlideTree
from slidegen.lecture.edition import for_audience
from slidegen.lecture.header import Header
from slidegen.lecture.source import Source
from slidegen.support.diagnostics import Log
from slidegen.support.files import Reader

_FOOTNOTE = re.compile(r"\[\^|\^\[")
_CAPTION_OR_LABEL = re.compile(
    r"(?im)^ *(?:table)?:\s|\\(?:label|ref|eqref)\b|[#@\"'](?:eq|fig|tbl)-|@(?:sec|exr)-"
)


def edition_of(
    tree: SlideTree, header: Header, body: Source, values: Values, reader: Reader, log: Log, *, private: bool
) -> tuple[SlideTree, Counter[str]]:
    """This edition's share of the tree, with its notes, numbers and citations; and what it leaves out."""
    slides, formulas = tree.slides, tree.formulas
    chosen = partial(for_audience, solutions=header.solutions, notes_in_place=header.is_sheet)
    has_notes, has_labels = _FOOTNOTE.search(body.text), _CAPTION_OR_LABEL.search(body.text)
    if has_notes:
        from slidegen.deck.scholarly import footnotes

        slides = footnotes.at_marks(slides, body, log)
    if has_labels:
        from slidegen.deck.scholarly.captions import with_captions
        from slidegen.deck.scholarly.flat import throughout

        slides = [throughout(slide, partial(with_captions, place=slide.place)) for slide in slides]
    shown, left_out = chosen(slides, private=private)
    if has_notes:
        shown = list(footnotes.at_foot(shown, run_on=header.is_sheet))
    if has_labels:
        from slidegen.deck.scholarly.labels import Labels

        labels = Labels(body, values, log, is_sheet=header.is_sheet)
        labels.number(chosen(slides, private=True)[0], chosen(slides, private=False)[0])
        shown = labels.applied(shown)
        formulas = [labels.formulas.get(formula, formula) for formula in formulas]
    if header.bibliography and "@" in body.text + header.nocite:
        from slidegen.deck.scholarly.citations import with_citations

        shown = with_citations(shown, header, body, reader, log)
    return tree._replace(slides=shown, formulas=formulas), left_out

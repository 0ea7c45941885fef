"""The works in a .bib file, as plain text."""

import logging
import re
from functools import cache
from typing import Any, TypedDict

from slidegen.support.memo import remembered
from slidegen.support.sentinels import without_marks

_SPELLINGS = {"journaltitle": "journal", "school": "publisher", "institution": "publisher", "date": "year"}
_SPELLINGS |= {"organization": "publisher", "howpublished": "publisher"}
_AS_TYPED = ("doi", "url")
_TEXTS = ("title", "journal", "booktitle", "publisher", "year", "volume", "number", "pages", "edition")
# Zotero and Google Scholar write these, and pylatexenc would drop them.
_SYMBOLS = {"textendash": "–", "textemdash": "—", "textquotesingle": "'", "textbar": "|", "textless": "<"}
_SYMBOLS |= {"textgreater": ">", "textunderscore": "_", "LaTeX": "LaTeX", "TeX": "TeX"}


class Work(TypedDict):
    kind: str
    author: list[list[str]]  # each as family name, given names and suffix
    editor: list[list[str]]
    fields: dict[str, str]


class Contents(TypedDict):
    sources: dict[str, tuple[str, dict[str, str]]]  # by key: the kind and the fields, still in TeX
    broken: dict[str, int]  # the line of each entry that cannot be read


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    logging.getLogger("pylatexenc").setLevel(logging.CRITICAL)
    return LatexNodes2Text()


def _plain(tex: str) -> str:
    tex = re.sub(r"(?<!\\)([%&#])", r"\\\1", tex)
    tex = re.sub(r"\\(?:url|mkbibquote|mkbibemph|enquote|texttt|textsf|mbox)(?=\{)", "", tex)
    tex = re.sub(r"\\([A-Za-z]+) ?", lambda macro: _SYMBOLS.get(macro[1], macro[0]), tex)
    try:
        text = _converter().latex_to_text(tex)
    except Exception:  # it has no one error for a macro that lacks its arguments
        text = re.sub(r"[{}\\]", "", tex)
    return without_marks(" ".join(text.split()))


def _people(names: str) -> list[list[str]]:
    from bibtexparser.middlewares.names import parse_single_name_into_parts, split_multiple_persons_names

    people = (
        parse_single_name_into_parts(name, strict=False) for name in split_multiple_persons_names(names)
    )
    return [
        [_plain(" ".join(words)) for words in (name.von + name.last, name.first, name.jr)] for name in people
    ]


def _joined(value: str, strings: dict[str, str]) -> str:
    """BibTeX's `name # " text"`."""
    parts = re.findall(r'"([^"]*)"|\{((?:[^{}]|\{[^{}]*\})*)\}|([^\s#]+)', value)
    return "".join(quoted + braced + strings.get(name.lower(), name) for quoted, braced, name in parts)


@remembered
def contents(text: str) -> Contents:
    from bibtexparser.entrypoint import parse_string

    logging.getLogger("bibtexparser").setLevel(logging.CRITICAL)
    library = parse_string(text)
    strings = {string.key.lower(): str(string.value) for string in library.strings}
    found = Contents(sources={}, broken={})
    entries: list[Any] = list(library.entries)
    for block in library.failed_blocks:
        if hasattr(block.ignore_error_block, "fields"):  # a repeated key or field, which BibTeX lets pass
            entries.append(block.ignore_error_block)
        elif key := re.match(r"\s*@\w+\s*[{(]\s*([^\s,]+)", block.raw or ""):
            found["broken"][key[1]] = (block.start_line or 0) + 1
    for entry in entries:
        fields = {
            field.key.lower(): _joined(str(field.value), strings)
            if field.enclosing == "no-enclosing"
            else str(field.value)
            for field in entry.fields
        }
        found["sources"].setdefault(entry.key, (entry.entry_type.lower(), fields))
    return found


@remembered
def work(kind: str, written: dict[str, str]) -> Work:
    given = {_SPELLINGS[name]: value for name, value in written.items() if name in _SPELLINGS} | written
    fields = {name: _plain(given.get(name, "")) for name in _TEXTS}
    fields |= {name: without_marks(re.sub(r"[\\{}\s]", "", given.get(name, ""))) for name in _AS_TYPED}
    fields["year"] = re.sub(r"^(\d{4})-.*", r"\1", fields["year"])
    fields["pages"] = re.sub(r" ?[-–]+ ?", "–", fields["pages"])
    return Work(
        kind=kind,
        author=_people(given.get("author", "")),
        editor=_people(given.get("editor", "")),
        fields=fields,
    )

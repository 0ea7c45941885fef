"""Files that a lecture includes. They are no lectures: an answer key is private where it is included."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from slidegen.site.cache import Cache
from slidegen.support.diagnostics import Problem
from slidegen.support.files import Reader, Tree

# Found in the text, so that it counts in a draft, a comment, a branch not taken, or a lecture with errors.
_INCLUDE = re.compile(
    r"\{%[-+]?\s*(?:include|import|from)\b(?P<jinja>(?s:.{0,2000}?))%\}"
    r"|\{\{<\s*include\s(.{0,500}?)>\}\}|\bchild\s*[=:(](.{0,2000})|knit_child\((.{0,500})"
)
_NAME = re.compile(r"""(?i)"([^"\n]+\.[rq]?md)"|'([^'\n]+\.[rq]?md)'|([^\s"'(\[,=]+\.[rq]?md)\b""")
_SPELT_OUT = re.compile(r"""\s*(["'])[^"']*\1\s*(?:(?:ignore|with|without|as|import)\b.*|-)?""", re.DOTALL)

# Compiles a lecture, only to see what it includes.
Trial = Callable[[str, Reader], None]


def _look(lecture: str, reader: Reader, trial: Trial | None) -> None:
    files, is_computed = [lecture], False
    for file in files:
        with suppress(Problem):
            for match in _INCLUDE.finditer(reader.text(file)):
                is_computed |= match["jinja"] is not None and not _SPELT_OUT.fullmatch(match["jinja"])
                for groups in _NAME.findall(match[match.lastindex or 0]):
                    with suppress(Problem):
                        name, _ = reader.include("".join(groups), file, lecture)
                        files += [name] if name not in files else []
    if is_computed and trial:
        trial(lecture, reader)


def included_files(
    lectures: Sequence[str], tree: Tree, cache: Cache, key: str = "", trial: Trial | None = None
) -> set[str]:
    """`key` stands for the settings that a `trial` depends on."""
    before = cache.load("parts", "tried" if trial else "read")
    found: dict[str, Any] = {}
    for lecture in lectures:
        known = before.get(lecture)
        if not known or known["key"] != key or not tree.is_unchanged(known["inputs"]):
            reader = Reader(tree)
            _look(lecture, reader, trial)
            known = {"key": key, "inputs": reader.seen, "included": sorted(reader.included - {lecture})}
        found[lecture] = known
    if found != before:
        cache.save("parts", "tried" if trial else "read", found)
    return {name for known in found.values() for name in known["included"]}

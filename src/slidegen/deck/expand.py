"""The first pass: Jinja, for a lecture that uses it, and then its dialect's shortcodes."""

import re
from collections.abc import Mapping
from functools import partial
from typing import Any

from slidegen.deck.jinja.environment import through_jinja
from slidegen.deck.values import Values
from slidegen.lecture.header import Header
from slidegen.lecture.source import Source
from slidegen.support.diagnostics import Log, Place
from slidegen.support.files import Reader, is_knitrs


def _uses_jinja(body: Source, header: Header) -> bool:
    lecture = body.places[0].file
    if not is_knitrs(lecture) or header.places.get("scenarios", Place("")).file == lecture:
        return True
    return header.is_sheet and bool(re.search(r"\{\{ *space\(", body.text))


def expanded(
    body: Source, header: Header, names: Mapping[str, Any], values: Values, reader: Reader, log: Log
) -> Source:
    jinja = partial(through_jinja, header=header, names=names, values=values, reader=reader, log=log)
    render = jinja if _uses_jinja(body, header) else None
    if header.dialect.has_shortcodes:
        from slidegen.deck.shortcodes import Shortcodes

        return Shortcodes(header, render, values, reader, log).expanded(body)
    return render(body) if render else body

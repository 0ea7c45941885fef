"""The pass for chunks. What reads and runs them is loaded only for a lecture that may have one."""

import re
from collections.abc import Mapping
from typing import Any

from slidegen.deck.title import metadata
from slidegen.deck.values import Values
from slidegen.lecture.header import Header
from slidegen.lecture.source import Source
from slidegen.library import table
from slidegen.support.diagnostics import Log
from slidegen.support.files import Reader

_MAY_BE_CODE = re.compile(r"[`~][^\S\n]*\{[A-Za-z]|(?<!`)`r\s")


def knitted(
    body: Source,
    header: Header,
    names: Mapping[str, Any],
    values: Values,
    reader: Reader,
    log: Log,
    *,
    lecture: str,
    style: dict[str, Any],
    run_code: bool,
) -> tuple[Source, bool]:
    """The body with its chunks' results; and whether those depend on more than the files that were read."""
    if not (header.execute or _MAY_BE_CODE.search(body.text)):
        return body, False
    from slidegen.deck.chunks.knit import Knitter
    from slidegen.deck.chunks.r_session import RSession

    session = RSession(table.for_chunks(header.digits), {**names, "metadata": metadata(header)})
    knitter = Knitter(lecture, header, session, values, reader, log)
    return knitter.knit(body, style, run_code=run_code), knitter.volatile

"""Markdown for plain remark, which has no header."""

import re
from dataclasses import replace

from slidegen.lecture.dialects.base import Dialect
from slidegen.lecture.nodes import Math, Token
from slidegen.lecture.privacy import Classes
from slidegen.lecture.settings import Setting
from slidegen.lecture.source import Source
from slidegen.support.diagnostics import Log

_ESCAPED = re.compile(r"\\_\{|\\\\\\\\|\\\\\{|[A-Za-z]\\_\w\b")


class Remark(Dialect):
    name = "remark"

    def claims(self, header: Setting | None) -> bool:
        return header is None

    def tokens(self, body: Source, classes: Classes, log: Log) -> list[Token]:
        """remark passes math through Markdown, so its authors double backslashes and escape underscores."""
        tokens = super().tokens(body, classes, log)
        if not any(isinstance(token, Math) and _ESCAPED.search(token.tex) for token in tokens):
            return tokens
        return [
            replace(token, tex=re.sub(r"\\+(_)|\\([\\*])", r"\1\2", token.tex))
            if isinstance(token, Math)
            else token
            for token in tokens
        ]

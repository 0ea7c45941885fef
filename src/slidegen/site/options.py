"""How a build is asked for."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from slidegen.support.diagnostics import Diagnostic

# Given a lecture's files and which of them is its page, the PDF.
Printer = Callable[[Mapping[str, bytes], str], bytes]

FOLDERS = {"public": "site", "instructor": "instructor", "draft": "draft", "preview": "preview"}


@dataclass(frozen=True)
class Options:
    edition: str = "public"
    out: Path | None = None
    strict: bool = False
    run_code: bool = False
    overrides: tuple[str, ...] = ()
    printer: Printer | None = None

    @property
    def private(self) -> bool:
        return self.edition != "public"

    @property
    def errors_in_place(self) -> bool:
        return self.edition in ("draft", "preview")

    def stops_at(self, diagnostics: Iterable[Diagnostic]) -> bool:
        return any(found.is_fault if self.strict else found.severity == "error" for found in diagnostics)

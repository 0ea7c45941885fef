"""A chunk or inline expression, with all that is known of it so far."""

from dataclasses import dataclass, field
from typing import Any

from slidegen.deck.chunks.output import ChunkOptions
from slidegen.deck.chunks.split import Chunk, Inline
from slidegen.support.diagnostics import Diagnostic


@dataclass(eq=False)
class Cell:
    piece: Chunk | Inline
    code: str = ""  # as it runs
    options: ChunkOptions = field(default_factory=dict)
    shown: list[Any] = field(default_factory=list)  # text for the lecture, values to hold, and faults
    share: float = 1  # of the slide's width

    @property
    def faults(self) -> list[Diagnostic]:
        return [item for item in self.shown if isinstance(item, Diagnostic)]

    @property
    def is_inline(self) -> bool:
        return isinstance(self.piece, Inline)

"""Values that go by an author's own names, such as the unknowns of a written model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True, eq=False)
class Namespace:
    """Its own fields start with an underscore, so that none hides one of those names."""

    _example: str  # how to ask for one of them
    _names: Sequence[str]
    _make: Callable[[str], Any]
    _scenario: Any = None  # whose part this is
    _made: dict[str, Any] = field(default_factory=dict)  # one name is one variable, so it is made once

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._names:
            raise AttributeError(name)
        if name not in self._made:
            self._made[name] = self._make(name)
        return self._made[name]

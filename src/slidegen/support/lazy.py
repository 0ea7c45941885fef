"""numpy and scipy, imported on first use: an edit to prose needs neither."""

import sys
from collections.abc import Callable
from importlib import import_module, util
from typing import TYPE_CHECKING, Any

__all__ = ["Array", "before_import", "interpolate", "linalg", "ndimage", "np", "special", "stats"]

# Called once, before the first import. The build uses the moment to load matplotlib on another core.
before_import: list[Callable[[], None]] = []


def _put_off_numpys_extras() -> None:
    """scipy copies every name of numpy, and so would load these, which takes a third of its own time."""
    numpy = import_module("numpy")
    for name in ("f2py", "testing", "ma", "polynomial", "random"):
        if f"numpy.{name}" not in sys.modules and (spec := util.find_spec(f"numpy.{name}")) and spec.loader:
            spec.loader = util.LazyLoader(spec.loader)
            sys.modules[spec.name] = module = util.module_from_spec(spec)
            spec.loader.exec_module(module)
            setattr(numpy, name, module)


class _LazyModule:
    def __init__(self, name: str) -> None:
        self._name = name

    def __getattr__(self, attribute: str) -> Any:
        while before_import:
            before_import.pop()()
        if self._name.startswith("scipy") and "scipy" not in sys.modules:
            _put_off_numpys_extras()
        value = getattr(import_module(self._name), attribute)
        setattr(self, attribute, value)
        return value


# A number or a numpy array of them.
Array = Any

if TYPE_CHECKING:
    import numpy as np
    from scipy import interpolate, linalg, ndimage, special, stats
else:
    np = _LazyModule("numpy")
    special = _LazyModule("scipy.special")
    # Each of these takes about as long again, so no conjugate model may need one.
    interpolate = _LazyModule("scipy.interpolate")
    linalg = _LazyModule("scipy.linalg")
    ndimage = _LazyModule("scipy.ndimage")
    stats = _LazyModule("scipy.stats")

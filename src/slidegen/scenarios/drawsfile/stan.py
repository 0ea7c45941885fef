"""What Stan's comments say of a run."""

import math
import re
from bisect import bisect

from slidegen.scenarios.drawsfile.sheet import Sheet
from slidegen.support.diagnostics import Place, Problem

_SETTING = re.compile(r"#\s*(\w+)\s*=\s*(\w+)")


def warmup_of(sheet: Sheet) -> int:
    """How many of the first rows are warm-up. Refuses what is not the whole of a sampler's output."""
    settings: dict[str, tuple[str, int]] = {}
    for line, comment in sheet.comments.items():
        if line < sheet.header_line and (match := _SETTING.match(comment)):
            settings.setdefault(match[1], (match[2], line))
    said = {key: word for key, (word, _) in settings.items()}
    if not any(key.startswith("stan_version") for key in said):
        return 0
    if (method := said.get("method", "sample")) not in ("sample", "sampling"):
        message = f"this is the output of Stan's method {method}, and no chain; run it with method=sample"
        raise Problem(message, Place(sheet.file, settings["method"][1]))
    counts = {key: int(word) for key, word in said.items() if word.isdecimal()}
    thin, rows = counts.get("thin") or 1, len(sheet.lines)
    # fixed_param has no warm-up, whatever was asked for.
    is_saved = said.get("save_warmup") in ("1", "true") and said.get("algorithm") != "fixed_param"
    asked = math.ceil(counts.get("num_warmup", counts.get("warmup", 0)) / thin) if is_saved else 0
    ends = (line for line, comment in sheet.comments.items() if "Adaptation terminated" in comment)
    warmup = bisect(sheet.lines, end) if (end := next(ends, 0)) else asked
    if "num_samples" in counts and rows != (due := warmup + math.ceil(counts["num_samples"] / thin)):
        cause = "; was the run cut short?" if rows < due else ""
        raise sheet.problem(f"there are {rows} rows of draws, and Stan's comments tell of {due}{cause}", -1)
    return warmup

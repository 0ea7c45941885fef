"""Tables that come from the same programs as draws do, and are not draws."""

import re

from slidegen.scenarios.datafile.numerals import is_number
from slidegen.scenarios.drawsfile.sheet import Sheet

_OF_A_SUMMARY = re.compile(
    r"r[_.]?hat|n[_.]eff|ess_(bulk|tail)|(bulk|tail)_ess|mcse(_mean)?|se_mean|naive.se|est\.error|.*\d%|x97\.5\."
)
_STATISTICS = ("mean", "median", "sd", "estimate")
_REASONS = {
    r"\.log_weight": "these draws have weights; save resample_draws() of them",
    r"log_[gq]__|lp_approx__": "these are draws of an approximation, and no chain; run Stan's sampler",
    r"(x?1|chain[:.]1)\.[a-z].*": "each chain has columns of its own here; save as_draws_df() of the fit",
}


def refuse_others(sheet: Sheet, *, is_numbered: bool) -> None:
    """`is_numbered` says that its rows are plainly draws: it numbers them, or is Stan's own."""
    headings = [heading.lower() for heading in sheet.headings]
    for pattern, reason in _REASONS.items():
        found = next(filter(re.compile(pattern).fullmatch, headings), "")
        # Of chains side by side, there is a second too.
        if found and ("1" not in found or found.replace("1", "2", 1) in headings):
            raise sheet.problem(reason)
    if is_numbered:
        return
    has_names = not all(is_number(sheet.texts(at)[0]) for at in range(min(len(headings), 2)))
    if any(map(_OF_A_SUMMARY.fullmatch, headings)) or (has_names and set(_STATISTICS) & set(headings)):
        raise sheet.problem("this is a summary, with a row for each unknown; save the draws themselves")
    for row, label in enumerate(() if headings[0] else sheet.texts(0)):
        if not is_number(label):
            raise sheet.problem(f"this row is called '{label}', so it is no draw; save the draws alone", row)

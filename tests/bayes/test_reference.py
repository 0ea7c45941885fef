"""posteriors.json holds values from mpmath at 50 digits."""

import json

import pytest
from helpers import ROOT, scenario

CASES = json.loads((ROOT / "tests/data/posteriors.json").read_text())


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_reference_values(case):
    found = scenario(json.dumps({key: case[key] for key in ("model", "prior", "data")}))
    values = {expression: eval(f"s.{expression}", {"s": found}) for expression in case["expect"]}
    assert values == pytest.approx(case["expect"], rel=1e-7, abs=1e-12)

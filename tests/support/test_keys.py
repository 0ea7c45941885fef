import shutil
import subprocess
import sys

import numpy as np
import pytest
from helpers import ROOT

from slidegen.bayes.families.beta import Beta
from slidegen.bayes.families.gamma import Gamma
from slidegen.support.memo import key_of, remembered, remembering
from slidegen.support.printing import Precise


def test_long_arrays_that_differ_in_the_middle_are_told_apart():
    total = remembered(lambda values: float(values.sum()))
    first, second = np.zeros(5000), np.zeros(5000)
    second[2500] = 1
    with remembering({}):
        assert (total(first), total(second)) == (0, 1)


def test_values_that_differ_have_different_keys():
    values = [
        1,
        1.0,
        True,
        "1",
        b"1",
        [1],
        (1,),
        [[1]],
        [1, []],
        [[], 1],
        {"a": 1},
        {"a": 2},
        None,
        "a",
        ["a", "b"],
        ["ab"],
    ]
    values += [0.1, 0.1 + 1e-17 * 2, Precise(0.1, 5), Precise(0.1, 6), Gamma(1, 2), Beta(1, 2), Gamma, Beta]
    values += [np.zeros(6), np.zeros((2, 3)), np.zeros(6, dtype=int), np.array([1e-9 + 1]), np.array([1.0])]
    assert len({key_of(value) for value in values}) == len(values)


def test_a_value_that_cannot_be_encoded_whole_is_refused():
    with pytest.raises(TypeError):
        key_of([object()])


def test_every_source_file_is_in_the_key(tmp_path):
    shutil.copytree(ROOT / "src", tmp_path / "src", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copytree(ROOT / "templates", tmp_path / "templates")

    def keys():
        script = "from slidegen.site.cache import *; print(program_key(), theme_key(None))"
        return subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path / "src")

    seen = [keys()]
    for name in ("src/slidegen/a/b/c.py", "src/slidegen/_a/b/c.js", "templates/a/b/c.css"):
        (tmp_path / name).parent.mkdir(parents=True)
        for text in "12":
            (tmp_path / name).write_text(text)
            seen.append(keys())
    assert len(set(seen)) == len(seen) and keys() == seen[-1]
    (tmp_path / "src/slidegen/.#cli.py").symlink_to("nowhere")
    assert keys() == seen[-1]


def test_a_theme_file_behind_a_linked_folder_is_never_stale(course):
    (course.path / "templates").mkdir()
    (course.path / "shared/deep").mkdir(parents=True)
    (course.path / "templates/parts").symlink_to(course.path / "shared")
    (course.path / "templates/deck.html").write_text("{% include 'parts/deep/x.html' %}")
    for text in ("one", "two"):
        (course.path / "shared/deep/x.html").write_text(text)
        assert course.deck("text").read_text() == text

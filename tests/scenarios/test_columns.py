"""Missing values, exposures, and several columns at once."""

import io

import pytest
from helpers import words
from openpyxl import Workbook

from slidegen.scenarios.datafile.cells import Wanted
from slidegen.scenarios.datafile.column import read_columns
from slidegen.support.diagnostics import Log, Problem

LECTURE = "---\nscenarios:\n  s:\n    model: gamma-poisson\n    prior: {shape: 1, rate: 1}\n    data: {file: d.csv, %s}\n---\n{{ s.posterior }}"


def read(text, *wanted, **how):
    table = read_columns(text.encode(), "d.csv", wanted, Log(), **how)
    return [list(column) for column in table.columns], list(table.lines), list(table.dropped)


@pytest.mark.parametrize("gap", ["", " ", "NA", "N/A", "NaN", ".", "null", "#N/A", "<NA>"])
@pytest.mark.parametrize("layout", ["id,y\n1,{}\n2,1.5\n3,2\n", "id;y\n1;{}\n2;1,5\n3;2\n"])
def test_missing_values_are_dropped_only_if_asked(layout, gap):
    assert read(layout.format(gap), Wanted("y"), drop_missing=True) == ([[1.5, 2]], [3, 4], [2])
    with pytest.raises(Problem, match=r"row 2: .*missing: drop"):
        read(layout.format(gap), Wanted("y"))


def test_rs_own_table_may_start_with_a_gap():
    assert read('"y"\n"1" NA\n"2" 4\n', Wanted("y"), drop_missing=True)[0] == [[4]]


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        *((f"a,NA\nb,{text}\nc,2", "row 3: .* not a number") for text in ("none", "-", "12a", "#DIV/0!")),
        ("a,1\nb,NA\nc,5\naverage,3", "row 5: this 'average'"),
        ("a,1\nb,NA\nc,5\n,6", "row 5: this is the sum"),
        ("a,NA\nb,", "every row"),
    ],
)
def test_dropping_hides_no_other_fault(rows, message):
    with pytest.raises(Problem, match=message):
        read(f"id,y\n{rows}\n", Wanted("y"), drop_missing=True)


def test_columns_stay_in_their_rows():
    text = "Trial\n\narm;dose;y\nNone;1,250;1\n;2;2\n\n B ;NA;3\n007;0,5;4\nB;1;\n"
    wanted = Wanted("y"), Wanted("arm", as_text=True), Wanted("dose")
    assert read(text, *wanted, drop_missing=True) == (
        [[1, 4], ["None", "007"], [1.25, 0.5]],
        [4, 8],
        [5, 7, 9],
    )
    with pytest.raises(Problem, match="row 5, column arm: the label is missing"):
        read(text, *wanted[1:])


def test_a_total_is_found_though_its_row_has_a_gap():
    with pytest.raises(Problem, match="row 4: this 'Total'"):
        read("id,y,t\na,1,2\nb,2,2\nTotal,,4\n", Wanted("y"), Wanted("t"), drop_missing=True)


def test_a_workbooks_numbers_can_be_labels():
    book, saved = Workbook(), io.BytesIO()
    for row in (["dose", "y"], [0.5, 1], [2, 3]):
        book.active.append(row)
    book.save(saved)
    assert read_columns(saved.getvalue(), "d.xlsx", [Wanted("dose", as_text=True)], Log()).columns == [
        ["0.5", "2"]
    ]


def test_the_build_says_what_went_every_time_and_strict_lets_it_pass(course):
    course.write("d.csv", "deaths,years\n3,2\nNA,7\n1,\n0,0.5\n")
    course.write("a.md", LECTURE % "column: deaths, exposure: years, missing: drop")
    for summary in ("1 deck built", "1 unchanged"):
        output = course.build("--strict").output
        assert "a.md:6: note: dropped 2 rows of 4 in content/d.csv for a missing value (rows 3, 4)" in output
        assert summary in output and "failed" not in output
    assert words(course.soup().select_one(".remark-slide-content")) == "Gamma(4, 3.5)"


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("column: deaths, exposure: years", "d.csv:3: error: row 3, column years: an exposure must be"),
        ("column: deaths, exposure: year", "did you mean 'years'"),
        ("column: deaths, exposure: [1, 2]", "name two of its columns"),
        ("exposure: years", "name two of its columns"),
        ("column: deaths, missing: zero", "drop"),
    ],
)
def test_errors(course, options, message):
    course.write("d.csv", "deaths,years\n3,2\n1,0\n")
    assert message in course.error(LECTURE % options)

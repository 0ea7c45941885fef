import io
import zipfile

import pytest
from helpers import words
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from slidegen.scenarios.datafile.cells import Wanted
from slidegen.scenarios.datafile.column import read_columns
from slidegen.support.diagnostics import Log, Problem

LECTURE = "---\nscenarios:\n  s:\n    model: gamma-exponential\n    prior: {shape: 1, rate: 1}\n    data: {file: %s}\n---\n{{ s.data.values }}"


def workbook(*rows, notes_first=False):
    book, saved = Workbook(), io.BytesIO()
    sheet = book.create_sheet("Data") if notes_first else book.active
    for row in rows:
        sheet.append(row)
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("d.csv", "day,wait\n1,1.5\n2,2\n"),
        ("d.csv", "day;wait\r\n1;1,5\r\n2;2\r\n".encode("utf-8-sig")),
        ("d.csv", "sep=;\nJournée;Wait\n1;1,5\n2;2".encode("cp1252")),
        ("d.txt", "day\twait\n1\t1.5\n2\t2\n".encode("utf-16")),
        ("d.csv", "Waits, in hours; week 1\n\n day , WAIT \n1, 1.5\n,\n\n2, 2\n,\n"),
        ("d.csv", "Wait,\nday,wait\n1,1.5\n2,2\n"),
        ("d.csv", '"","wait"\n"1","1,5"\n"2",2\n'),
        ("d.csv", "wait\n1,5\n\n2\n"),
        ("d.xlsx", workbook(["Week 1"], [], ["day", "Wait"], [1, 1.5], [], [2, 2])),
        ("d.xlsx", workbook(["wait"], ["1,5"], [2.0], notes_first=True)),
    ],
    ids=range(10),
)
def test_files_as_people_save_them(course, name, saved):
    course.write(name, saved)
    assert words(course.slide(LECTURE % f"{name}, column: wait")) == "1.5, 2"


@pytest.mark.parametrize(
    ("saved", "options", "values"),
    [
        ("3\n4\n", "", "3, 4"),
        ("Title\nwait\n3\n4\n", "", "3, 4"),
        ('a,w\n1,"1,234.5"\n2,"2,000"\n', ", column: w", "1234.5, 2000"),
        ("a;w\n1;1.234,5\n2;1 000\n", ", column: w", "1234.5, 1000"),
        ('a,w\n1,"1,234"\n', ", column: w, decimal: ','", "1.234"),
    ],
)
def test_lone_columns_and_thousands(course, saved, options, values):
    course.write("d.csv", saved)
    assert words(course.slide(LECTURE % f"d.csv{options}")) == values


@pytest.mark.parametrize(
    ("saved", "place", "message"),
    [
        ("day,wait\n1,2\n2,\n", "d.csv:3", "row 3: the value is missing"),
        ("day,wait\n1,2\n2\n", "d.csv:3", "row 3: the value is missing"),
        ('wait\n1\n""\n', "d.csv:3", "missing"),
        ("day,wait\n1,NA\n", "d.csv:2", "'NA' is not a number"),
        ("day,wait\n1,inf\n", "d.csv:2", "finite"),
        ("day,wait\n1,-2\n", "d.csv:2", "must be a waiting time"),
        ("day,wait\n1,2,5\n", "d.csv:2", "has 3 cells"),
        ("day,wait\n1,2\nTotal,2\n", "d.csv:3", "not an observation"),
        ('day,wait\n1,"1,234"\n', "d.csv:2", "decimals or thousands"),
        ("day;wait\n1;1.000\n", "d.csv:2", "decimals or thousands"),
        ("day,waits\n1,2\n", "a.md:6", "did you mean 'waits'"),
        ("wait,Wait\n1,2\n", "a.md:6", "two columns"),
        (workbook(["day", "wait"], [1, 2], [2, None]), "d.xlsx:3", "row 3: the value is missing"),
        (b"not a workbook", "a.md:6", "not an xlsx workbook"),
    ],
    ids=range(14),
)
def test_nothing_is_dropped_or_guessed(course, saved, place, message):
    name = "d.csv" if isinstance(saved, str) else "d.xlsx"
    course.write(name, saved)
    error = course.error(LECTURE % f"{name}, column: wait")
    assert error.startswith(f"content/{place}: error:") and message in error


def altered(saved, *changes):
    """A workbook with some of its XML replaced."""
    source, result = zipfile.ZipFile(io.BytesIO(saved)), io.BytesIO()
    parts = {name: source.read(name).decode() for name in source.namelist()}
    for old, new in changes:
        assert any(old in text for text in parts.values())
        parts = {name: text.replace(old, new) for name, text in parts.items()}
    with zipfile.ZipFile(result, "w") as archive:
        for name, text in parts.items():
            archive.writestr(name, text)
    return result.getvalue()


def with_result(value, *column):
    return altered(workbook(*([cell] for cell in column)), ("</f><v />", f"</f><v>{value}</v>"))


def lecture(course, saved, options):
    name = "d.csv" if isinstance(saved, str) else "d.xlsx"
    course.write(name, saved)
    return LECTURE % (name + options)


NAMED = ", column: calls"
PLAIN = workbook(["calls"], [6], [2])
VALIDATED = '<extLst><ext uri="{CCE6A557-97BC-4b89-ADB6-D9C93CAAB3DF}"/></extLst></worksheet>'


@pytest.mark.parametrize(
    ("saved", "options", "values"),
    [
        ("kind,calls\npoor,3\naverage,5\ngood,2\n", NAMED, "3, 5, 2"),
        ("kind,calls\npoor,3\ngood,9\naverage,4\n", NAMED, "3, 9, 4"),
        ("calls,kind\n2,poor\n4,good\n3,average\n1,poor\n", NAMED, "2, 4, 3, 1"),
        ("calls,note\n2,ok\n4,total outage\n3,ok\n", NAMED, "2, 4, 3"),
        ('calls,note\n6,"late,\nvery late"\n2,5" of rain\n', NAMED, "6, 2"),
        ('"calls"\n"1" 600\n"2" 200\n', NAMED, "600, 200"),
        ('"x"\n"1" 600\n"2" 200\n', "", "600, 200"),
        ('"x"\n"1",6\n"2",2\n', "", "6, 2"),
        ('"day" "calls"\n"4" "Mon" 600\n"7" "Tue" 200\n', NAMED, "600, 200"),
        ('"day"\t"calls"\n"a"\t1\t600\n"b"\t2\t200\n', NAMED, "600, 200"),
        ("day calls\n1 600\n2 200\n", NAMED, "600, 200"),
        ("calls\n1 6\n2 2\n", NAMED, "6, 2"),
        ("calls a day\n3 600\n2 200\n", "", "3600, 2200"),
        ("1,6\n2,2\n", ", decimal: ','", "1.6, 2.2"),
        ("1,6\n2\n", "", "1.6, 2"),
        ("Desk report\n\ncalls\n6\n", "", "6"),
        ("# Exported: today\n# Source: desk\ncalls\n6\n", "", "6"),
        ("Calls\nYear,2024\nday,calls\nMon,6\n", NAMED, "6"),
        ("No\n6\n2\n8\n", "", "6, 2, 8"),
        (with_result(2, "calls", 6, "=1+1", 1), "", "6, 2, 1"),
        (with_result(7, "calls", 6, "=A2+1"), "", "6, 7"),
        (altered(PLAIN, ("</worksheet>", VALIDATED)), "", "6, 2"),
        (workbook(["calls"], [6], notes_first=True), "", "6"),
    ],
    ids=range(23),
)
def test_rows_that_are_observations(course, recwarn, saved, options, values):
    assert words(course.slide(lecture(course, saved, options), "--strict")) == values and not recwarn


@pytest.mark.parametrize(
    ("saved", "options", "line", "message"),
    [
        ("calls\nNA\nNA\n2\n1\n", "", 2, "'NA' is not a number"),
        ("Daily calls\nn/a\n2\n", "", 2, "'n/a' is not a number"),
        ("calls\nsix\n2\n", "", 2, "'six' is not a number"),
        ("Calls\n<1\n2\n", "", 2, "'<1' is not a number"),
        ("NA\n2\n", "", 1, "'NA' is not a number"),
        ("day,calls\nMon,6\nTue,2\nday,calls\nWed,3\n", NAMED, 4, "second header"),
        ("calls\n6\nday,calls\nWed,3\n", NAMED, 3, "row 3"),
        ("1,6\nday,calls\n2,3\n", NAMED, 1, "the header is in row 2"),
        ('calls,note\n6,"late\n2,ok\n1,ok\n', NAMED, 2, "never closes"),
        ('calls,note\n6,"late\n2,"ok"\n1,ok\n', NAMED, 2, "never closes"),
        ('calls,note\n6,"late\n' + "2,ok\n" * 50_000, NAMED, 2, "never closes"),
        ("calls,day\n6,Mon\n2,Tue\n8,Total\n", NAMED, 4, "'Total' is not an observation"),
        ("day,calls\nMon,6\nTue,2\nTotal calls,8\n", NAMED, 4, "'Total calls' is not an observation"),
        ("day,calls\nMon,6\nTue,2\nWeek 1 total,8\nWed,3\n", NAMED, 4, "not an observation"),
        (
            "day,calls\nMon,6\nTue,2\nWed,2\nAverage,3.33\nSD,2.31\n",
            NAMED,
            5,
            "'Average' is not an observation",
        ),
        ("day,calls\nMon,6\nTue,2\n,8\n", NAMED, 4, "the sum of the rows above"),
        ("calls\n6\n2\n\n8\n", NAMED, 5, "the sum of the rows above"),
        (
            with_result(11, "calls", 6, 2, 2, 1, "=SUM(A2:A5)"),
            "",
            6,
            "=SUM(A2:A5) is worked out from the other rows",
        ),
        (with_result(4, "calls", 6, 2, "=($A$2+A3)/2"), "", 4, "worked out from the other rows"),
        (workbook(["calls"], [6], ["=1+1"], [1]), "", 3, "open the workbook in a spreadsheet and save it"),
        (workbook(["calls"], ["=1+1"], [1]), "", 2, "no stored result"),
        ("height\n170\nno\n180\n", "", 3, "'no' is not a number"),
        (workbook(["calls"], [6], [True]), "", 3, "'True' is not a number"),
        ("1,6\n2,2\n", "", 1, "the one number 1.6, or two columns, 1 and 6"),
        ("calls\n1 600\n2 200\n", NAMED, 2, "the one number 1600, or two columns, 1 and 600"),
    ],
    ids=range(25),
)
def test_a_row_that_is_no_observation_is_named(course, saved, options, line, message):
    error = course.errors(lecture(course, saved, options))[0]
    assert (
        error.split(": error: ")[0].endswith(f":{line}")
        and error.startswith("content/d.")
        and message in error
    )


@pytest.mark.parametrize(
    ("saved", "message"),
    [
        (altered(PLAIN, ("</fills>", "<fill/></fills>")), "has cell styles that cannot be read"),
        (
            altered(
                PLAIN, ("schemas.openxmlformats.org/spreadsheetml/2006", "purl.oclc.org/ooxml/spreadsheetml")
            ),
            "Strict Open XML",
        ),
        (altered(PLAIN, ("</sheetData>", "")), "cannot be read"),
        (workbook([1, 6], [2, 2]), "several columns"),
    ],
    ids=range(4),
)
def test_a_workbook_that_cannot_be_read_says_why(course, saved, message):
    assert message in course.error(lecture(course, saved, ""))


def test_a_title_that_could_be_the_header_is_pointed_out(course):
    course.write("a.md", lecture(course, "Title\nwait\n3\n", ""))
    assert "d.csv:2: warning: 'wait' is read as the header" in course.build().stderr


@pytest.mark.parametrize("saved", ["T\nF\nT\n", "won\nyes\nNo\nTRUE\n", "t\n1\n0\n1\n"])
def test_words_are_outcomes_where_each_is_0_or_1(course, saved):
    text = (
        lecture(course, saved, "")
        .replace("gamma-exponential", "beta-binomial")
        .replace("shape", "alpha")
        .replace("rate", "beta")
    )
    assert words(course.slide(text)) == "1, 0, 1"


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("1,5; 2,25", "1.5, 2.25"),
        ("1,5 2 2,25", "1.5, 2, 2.25"),
        ("6,2,2, 1", "6, 2, 2, 1"),
        ("[6,2,2,1]", "6, 2, 2, 1"),
        ("1.5; 2", "1.5, 2"),
        ("[1,5, 2,25]", None),
        ("1,5, 2,25", None),
        ("[1,000]", None),
        ("1,500; 2,250", None),
    ],
)
def test_commas_in_typed_values(course, typed, read):
    text = LECTURE.replace("{file: %s}", f"\n      values: {typed}")
    assert words(course.slide(text)) == read if read else "a.md:7: error: 1," in course.error(text)


CELLS = st.sampled_from(["6", "2", "0", "17", "NA", "", "calls", "no", '"', '"x', "-", "3 calls"])


@given(
    st.lists(
        st.tuples(CELLS, st.sampled_from(["Mon", "day", '"a', 'b"', "average"])), min_size=1, max_size=6
    ),
    st.sampled_from(",;\t"),
)
def test_no_row_is_ever_dropped(rows, mark):
    saved = "".join(f"{value}{mark}{label}\n" for value, label in [("calls", "day"), ("1", "Sun"), *rows])
    try:
        (values,) = read_columns(saved.encode(), "d.csv", [Wanted("calls")], Log()).columns
    except Problem as problem:
        assert problem.place.line > 2
    else:
        assert list(values) == [1, *(float(value) for value, _ in rows)]

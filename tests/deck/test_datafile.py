import io

import pytest
from helpers import words
from openpyxl import Workbook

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

import re

from helpers import CourseFolder, picture

FAULTS = [
    ("- bullet\n" * 28, "shrunk to"),
    ("$$" + " + ".join(f"x_{{{n}}}" for n in range(40)) + "$$", "shrunk to"),
    ('<p style="position:absolute;bottom:0;margin:0">low words</p>', "overlaps the footer"),
    ("![](p.svg)", "no alt text"),
    ("![x](gone.png)", "cannot find"),
    ("![x](bad.png)", "cannot show this image"),
    ("![x](https://example.org/x.png)", "needs the network"),
    ("background-image: url(https://example.org/y.png)", "needs the network"),
    ("[x](#nowhere)", "no slide has that name"),
    ("[x](../week9/)", "no such page"),
    ("[x](handout.pdf)", "broken link"),
    ("[x](b.md)", "is a draft"),
]


def test_each_fault_is_reported_at_its_line(course, chromium):
    text = "---\nfooter: The footer\n---\nname: top\n[fine](#top) [fine](https://example.org) [fine](../index.html) ![fine](p.svg)\n"
    expected = {}
    for slide, message in FAULTS:
        text += "---\n"
        expected[text.count("\n") + 1] = message
        text += slide + "\n"
    for name, data in {
        "a.md": text,
        "b.md": "---\ndraft: true\n---\nb",
        "p.svg": picture(),
        "bad.png": "not a picture",
    }.items():
        course.write(name, data)
    found = re.findall(r"content/a.md:(\d+): \w+: (.*)", course.run("check", status=1).stderr)
    assert [int(line) for line, _ in found] == list(expected)
    assert all(expected[int(line)] in message for line, message in found)


def test_the_example_course_passes(chromium, tmp_path):
    assert "sheets checked: 0 findings" in CourseFolder.copy_of("content", tmp_path).run("check").stdout

"""What Windows does differently, played on any system."""

import sys
from contextlib import nullcontext
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import words

from slidegen.deck.chunks.running import find_r


def test_r_is_found_through_the_registry(rscript, tmp_path, monkeypatch):
    def open_key(root, name):
        if (root, name) != ("machine", r"SOFTWARE\R-core\R"):
            raise FileNotFoundError
        return nullcontext({"InstallPath": str(Path(rscript).parents[1])})

    monkeypatch.setenv("PATH", str(tmp_path))
    assert find_r() is None
    registry = SimpleNamespace(
        HKEY_CURRENT_USER="user",
        HKEY_LOCAL_MACHINE="machine",
        OpenKey=open_key,
        QueryValueEx=lambda key, name: (key[name], 1),
    )
    monkeypatch.setitem(sys.modules, "winreg", registry)
    assert find_r() == rscript


def test_a_file_held_open_is_named_and_the_rest_are_written(course, monkeypatch):
    def refusing(real):
        def call(*paths, **how):
            if paths[-1].name in ("a.html", "c.html"):
                raise PermissionError(13, "Access is denied")
            return real(*paths, **how)

        return call

    for name in "abc":
        course.write(f"{name}.md", "before")
    course.run("export", "--to", "html")
    for name, text in (("a", "changed"), ("b", "changed"), ("c", "---\ndraft: true\n---\n")):
        course.write(f"{name}.md", text)
    folder = course.path / "build/export"
    with monkeypatch.context() as patched:
        for method in ("replace", "unlink"):
            patched.setattr(Path, method, refusing(getattr(Path, method)))
        said = course.run("export", "--to", "html", status=1).stderr
    assert (
        "a.html: error: this cannot be replaced; close it" in said
        and "c.html: error: this cannot be removed" in said
    )
    assert "changed" in words((folder / "b.html").read_text()) and "before" in words(
        (folder / "a.html").read_text()
    )
    course.run("export", "--to", "html")
    assert not (folder / "c.html").exists()


@pytest.mark.skipif(sys.platform != "linux", reason="the stack is capped as Linux does it")
@pytest.mark.parametrize("kilobytes", [1953, 976])
def test_a_macro_that_calls_itself_is_an_error_on_a_small_stack(course, kilobytes):
    import resource

    def capped():
        resource.setrlimit(resource.RLIMIT_STACK, (kilobytes * 1024,) * 2)

    course.write("a.md", r"$\renewcommand{\vec}[1]{\mathbf{\vec{#1}}} \vec{x}$")
    course.write("b.md", "$" + r"\frac{1}{1 + \left(" * 12 + "x" + r"\right)}" * 12 + "$")
    said = course.spawn("build", status=1, preexec_fn=capped).stderr
    assert said.startswith("content/a.md:1: error: bad TeX") and "macro" in said and course.page("b").exists()

"""The command line. Each command imports what it needs when it runs, so that none waits for the others."""

import atexit
import gc
import os
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from slidegen.site.course import Course, find_course
from slidegen.site.options import Options, Printer
from slidegen.site.report import Report, describe
from slidegen.support.diagnostics import Place, Problem, counted

if TYPE_CHECKING:
    from click.decorators import FC


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except Problem as problem:
            click.echo(problem.at(Place("slidegen")), err=True)
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise
            click.echo(f"{error.filename or 'slidegen'}: error: {error.strerror or error}", err=True)
        return ctx.exit(1)


def _assignments(_: click.Context, __: click.Parameter, values: tuple[str, ...]) -> tuple[str, ...]:
    for value in values:
        if "=" not in value:
            raise click.BadParameter(f"'{value}' has no =; write it like calls.prior.shape=15")
    return values


def _examples(*lines: str) -> str:
    return "\b\nExamples:\n" + "\n".join(f"  slidegen {line}" for line in lines)


def _flag(name: str, explanation: str, **more: Any) -> "Callable[[FC], FC]":
    return click.option(name, is_flag=True, help=explanation, **more)


_path = click.argument("path", default=".", type=click.Path(path_type=Path))
_set = click.option(
    "--set",
    "overrides",
    multiple=True,
    metavar="NAME=VALUE",
    callback=_assignments,
    help="Change a value of the header for this run.",
)
_run_code = _flag(
    "--run-code", "Run the lectures' Python chunks, and R through your own knitr.", envvar="SLIDEGEN_RUN_CODE"
)
_instructor = _flag("--instructor", "Include notes, solutions and draft lectures.")
_pdf = _flag("--pdf", "Add each lecture's PDF to the site.")
_paper = click.option(
    "--paper",
    type=click.Choice(["a4", "letter"], case_sensitive=False),
    callback=lambda _, __, paper: (f"paper={paper}",) if paper else (),  # as --set would have it
    help="For sheets and handouts, in place of the header's.",
)


@contextmanager
def _printer(wanted: bool) -> Iterator[Printer | None]:
    if not wanted:
        yield None
        return
    from slidegen.commands.browser import Browser

    with Browser() as browser:
        yield browser.pdf


def _shown(path: Path) -> str:
    return str(path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path)


def _say(course: Course, report: Report, *lines: str) -> None:
    for text in describe(report.log, course.tree()):
        click.echo(text, err=True)
    for line in lines:
        click.echo(line)


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    epilog=_examples("new my-course", "serve my-course", "publish my-course"),
)
@click.version_option(package_name="slidegen")
def commands() -> None:
    """Slides for teaching Bayesian statistics. PATH is a course folder (default .) or one lecture."""


@commands.command(
    epilog=_examples("build", "build content/week3.md --instructor", "build --set calls.prior.shape=15")
)
@_path
@click.option("--out", type=click.Path(path_type=Path, file_okay=False), help="Write here instead.")
@_instructor
@_flag("--draft", "Write every deck, with its errors drawn in place, to build/draft.")
@_flag("--strict", "Let warnings fail the build.")
@_set
@_run_code
@_pdf
@_paper
def build(
    path: Path,
    out: Path | None,
    instructor: bool,
    draft: bool,
    strict: bool,
    overrides: tuple[str, ...],
    run_code: bool,
    pdf: bool,
    paper: tuple[str, ...],
) -> None:
    """Build the public site, in build/site."""
    from slidegen.site import build as site

    course = find_course(path)
    with _printer(pdf) as printer:
        options = Options(
            "draft" if draft else "instructor" if instructor else "public",
            out,
            strict,
            run_code,
            overrides + paper,
            printer,
        )
        report = site.build(course, options)
    index = site.output_folder(course, options) / "index.html"
    _say(course, report, *report.summary())
    if report.records:
        click.echo(f"open {_shown(index)}")
    sys.exit(bool(report.failed or (report.errors and not draft)))


@commands.command(epilog=_examples("figures", "figures --format svg,png,pdf"))
@_path
@click.option(
    "--format", "formats", default="svg", show_default=True, help="Any of svg, png and pdf, with commas."
)
def figures(path: Path, formats: str) -> None:
    """Draw every scenario's figures, in build/figures."""
    from slidegen.commands.figures import write_figures

    kinds = formats.lower().replace(",", " ").split()
    if not kinds or not set(kinds) <= {"svg", "png", "pdf"}:
        raise click.BadParameter("choose from svg, png and pdf", param_hint="--format")
    course = find_course(path)
    report = write_figures(course, kinds)
    folder = _shown(course.build / "figures")
    _say(course, report, f"{counted(report.drawn, 'figure')} drawn, {report.reused} reused, in {folder}")
    sys.exit(bool(report.errors))


@commands.command(epilog=_examples("words", "words content/week3.md"))
@_path
def words(path: Path) -> None:
    """List slidegen's words that the header's `words` lacks."""
    from slidegen.commands.words import words_to_translate

    course = find_course(path)
    listing, report = words_to_translate(course)
    click.echo(listing)
    _say(course, report, "# Fill these in, in content/course.yml or a lecture's header.")
    sys.exit(bool(report.errors))


@commands.command(epilog=_examples("serve", "serve content/week3.md --port 9000 --no-open"))
@_path
@click.option(
    "--port", default=8000, show_default=True, type=click.IntRange(0, 65535), help="If it is busy, the next."
)
@_flag("--no-open", "Do not open a browser.")
@_set
@_run_code
def serve(path: Path, port: int, no_open: bool, overrides: tuple[str, ...], run_code: bool) -> None:
    """Preview the instructor's edition as you edit."""
    import webbrowser
    from urllib.parse import quote

    from slidegen.commands import serve as preview
    from slidegen.support.files import page_folder

    course = find_course(path)
    chosen = list(filter(course.is_chosen, course.sources()[0]))

    def ready(address: str) -> None:
        click.echo(f"serving at {address} (Ctrl-C stops)")
        gc.freeze()
        if not no_open:
            webbrowser.open(address + (f"{quote(page_folder(chosen[0]))}/" if len(chosen) == 1 else ""))

    with suppress(KeyboardInterrupt):
        options = Options("preview", run_code=run_code, overrides=overrides)
        preview.serve(course, options, port, ready, lambda report: _say(course, report, *report.summary()))


@commands.command(epilog=_examples("check", "check content/week3.md"))
@_path
@_run_code
def check(path: Path, run_code: bool) -> None:
    """Go through every slide in a browser, before class."""
    from slidegen.commands import check as checking

    course = find_course(path)
    report = checking.check(course, run_code=run_code)
    findings = sum(found.is_fault for found in report.log)
    _say(course, report, f"{checking.extent(report)} checked: {counted(findings, 'finding')}")
    sys.exit(bool(findings))


@commands.command(
    epilog=_examples(
        "export --to pdf", "export content/week3.md --to handout --instructor", "export --to html"
    )
)
@_path
@click.option(
    "--to",
    "kind",
    default="pdf",
    show_default=True,
    type=click.Choice(["pdf", "handout", "html"], case_sensitive=False),
)
@_flag("--steps", "A page for each step, not each slide.")
@_paper
@_instructor
@_set
@_run_code
def export(
    path: Path,
    kind: str,
    steps: bool,
    paper: tuple[str, ...],
    instructor: bool,
    overrides: tuple[str, ...],
    run_code: bool,
) -> None:
    """Write each lecture as one file, in build/export or build/export-instructor."""
    from slidegen.commands import export as exporting

    course = find_course(path)
    options = Options(
        "instructor" if instructor else "public", run_code=run_code, overrides=overrides + paper
    )
    report, files = exporting.export(course, options, kind, steps=steps)
    warning = " (with notes and solutions)" if instructor else ""
    _say(
        course,
        report,
        *report.omissions(),
        *(
            f"{'wrote' if is_new else 'up to date:'} {_shown(file)}{warning}"
            for file, is_new in files.items()
        ),
    )
    sys.exit(bool(report.errors))


@commands.command(
    epilog=_examples("publish --dry-run", "publish --pdf", "publish --remote site --branch main")
)
@_path
@click.option("--remote", default="origin", show_default=True, help="The git remote to push to.")
@click.option("--branch", default="gh-pages", show_default=True, help="The branch that holds the site.")
@_pdf
@_paper
@_flag("--dry-run", "List what would be added and removed, and push nothing.")
@_run_code
def publish(
    path: Path, remote: str, branch: str, pdf: bool, paper: tuple[str, ...], dry_run: bool, run_code: bool
) -> None:
    """Build the public site and push it to GitHub Pages."""
    from slidegen.commands import publish as publishing

    course = find_course(path)
    with _printer(pdf) as printer:
        report, lines = publishing.publish(
            course,
            Options(run_code=run_code, overrides=paper, printer=printer),
            remote,
            branch,
            dry_run=dry_run,
        )
    _say(course, report, *report.summary(), *lines)
    sys.exit(bool(report.failed or report.errors))


@commands.command(epilog=_examples("new my-course", "new my-course --from https://github.com/YOU/slidegen"))
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path, file_okay=False))
@click.option(
    "--from",
    "source",
    metavar="URL",
    help="Where the workflow installs slidegen from. Default: where this copy came from.",
)
def new(folder: Path, source: str | None) -> None:
    """Start a course, with a GitHub Pages workflow."""
    from slidegen.commands.new import new_course

    for note in new_course(folder, source):
        click.echo(note, err=True)
    click.echo(f"started a course in {folder}; see it with: slidegen serve {folder}")


def main() -> None:
    if sys.getfilesystemencoding() != "utf-8":
        # In an old locale, a name typed in a lecture would not match the same name on disk.
        os.environ["PYTHONUTF8"] = "1"
        os.execv(sys.executable, [sys.executable, "-X", "utf8", "-P", "-m", "slidegen", *sys.argv[1:]])
    # Most of a build is importing, which makes many objects and little garbage.
    gc.set_threshold(200_000, 20, 100)
    # Threads here only pass work to other processes, which stand idle while those wait for their turn.
    sys.setswitchinterval(0.001)
    # Nothing here multiplies large matrices, and starting BLAS's threads takes a core from drawing.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Beautiful Soup can do without its CSS selectors. Nothing here uses them, and they are slow to import.
    sys.modules["soupsieve"] = None  # type: ignore[assignment]
    warnings.filterwarnings("ignore", "The soupsieve package")
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        commands(prog_name="slidegen")
    except SystemExit as stop:
        # Python's own way out takes all of those objects apart, which is a twentieth of a build.
        atexit._run_exitfuncs()
        with suppress(OSError):
            sys.stdout.flush()
        os._exit(int(stop.code or 0))

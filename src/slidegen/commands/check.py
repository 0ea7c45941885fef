"""`slidegen check`: what a class would stumble on, found by laying out each deck in a browser."""

from collections.abc import Callable, Iterable
from pathlib import Path
from urllib.parse import unquote, urlsplit

from slidegen.commands.browser import Browser
from slidegen.commands.tab import Visit
from slidegen.site.build import Record, build_locked, output_folder
from slidegen.site.cache import Cache
from slidegen.site.course import Course
from slidegen.site.options import Options
from slidegen.site.output import Output
from slidegen.site.report import Report, decks_and_sheets, progress
from slidegen.support.diagnostics import Log, Place, counted
from slidegen.support.files import digest, page_folder


def _link_fault(link: str, page: Path, site: Path, drafts: set[Path]) -> str:
    if link.startswith("/"):
        return "it starts with /, which leads out of the course's site on GitHub Pages"
    target = (page.parent / unquote(urlsplit(link).path)).resolve()
    target = target / "index.html" if target.is_dir() else target
    if not (target.is_relative_to(site) and target.is_file()):
        return "the site has no such page"
    return "that lecture is a draft" if target.parent in drafts and page.parent not in drafts else ""


def _report(visit: Visit, page_file: Path, site: Path, record: Record, drafts: set[Path], log: Log) -> None:
    slides = [Place(*place) for place in record["slides"]]
    links = {unquote(link): Place(*place) for link, place in record["links"].items()}
    reported = {found.place for found in log if found.message.startswith("broken link")}  # by the build
    findings, requests, errors = visit
    for error in errors:
        log.warning(slides[0], f"a script fails: {error}")
    for finding in findings:
        link = finding.get("link", "")
        place = links.get(unquote(link), slides[min(finding["slide"], len(slides) - 1)])
        if finding.get("line"):  # of a sheet
            file, _, line = finding["line"].rpartition(":")
            place = Place(file, int(line)) if line.isdecimal() else place
        if finding["kind"] == "remote":
            requests = [address for address in requests if address != finding["address"]]
            log.warning(place, f"this needs the network: {link}")
        elif finding["kind"] != "link":
            log.warning(place, finding["message"])
        elif (fault := _link_fault(link, page_file, site, drafts)) and place not in reported:
            log.warning(place, f"broken link to {link}: {fault}")
    for address in requests:
        log.warning(links.get(unquote(address), slides[0]), f"this needs the network: {address}")


def extent(report: Report) -> str:
    """What was checked, in words."""
    decks = [len(record["slides"]) for record in report.records.values() if record["kind"] != "sheet"]
    sheets = len(report.records) - len(decks)
    slides = f"{counted(sum(decks), 'slide')} in " if decks or not sheets else ""
    return slides + decks_and_sheets(len(decks), sheets)


class _Visits:
    """A page is visited again only if it, a file that it asked for, or the browser has changed."""

    def __init__(self, browser: Browser, output: Output, cache: Cache) -> None:
        self.browser, self.output = browser, output
        self.kept = {
            owner: kept for owner, kept in cache.load("visits", output.key).items() if owner in output.entries
        }

    def _seal(self, owner: str, paths: Iterable[str]) -> str:
        others = (self.output.read(path) or b"" for path in paths)
        return digest(self.browser.key, self.output.contents(owner), *others)

    def order(self, owner: str) -> Callable[[], Visit]:
        """Starts the visit, if there must be one, and returns the way to wait for it."""
        if (kept := self.kept.get(owner)) and kept["seal"] == self._seal(owner, kept["others"]):
            return lambda: Visit(*kept["visit"])
        asked: set[str] = set()

        def read(path: str) -> bytes | None:
            asked.add(path)
            return self.output.read(path)

        coming = self.browser.check(read, f"{owner}/index.html")

        def collect() -> Visit:
            visit = coming.result()
            others = sorted(asked - set(self.output.entries[owner]["files"]))
            self.kept[owner] = {"seal": self._seal(owner, others), "others": others, "visit": visit}
            return visit

        return collect


def check(course: Course, *, run_code: bool) -> Report:
    """Findings join the build's diagnostics, as warnings. The draft edition has every slide there is."""
    options, cache = Options("draft", run_code=run_code), Cache(course.build / "cache")
    site = output_folder(course, options)
    with Browser() as browser, cache.locked():
        # The other lectures are built too, so that links to them can be followed.
        everything = build_locked(course.whole(), options, cache, on_stale=browser.start)
        report = build_locked(course, options, cache) if course.chosen and not course.lone else everything
        drafts = {site / page_folder(name) for name, record in everything.records.items() if record["draft"]}
        output = Output(site, options.edition, cache)
        visits = _Visits(browser, output, cache)
        orders = {lecture: visits.order(page_folder(lecture)) for lecture in report.records}
        with progress("Checking", len(orders)) as advance:
            for lecture, collect in orders.items():
                page = site / page_folder(lecture) / "index.html"
                with report.log.catching(Place(lecture, 1)):
                    # Links are judged each time, since they depend on the other lectures.
                    _report(collect(), page, site, report.records[lecture], drafts, report.log)
                advance(1)
        cache.save("visits", output.key, visits.kept)
    return report

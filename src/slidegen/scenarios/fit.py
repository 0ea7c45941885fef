"""`model: draws`: a run that another program saved."""

from slidegen.bayes.simulation.fit import Fit
from slidegen.lecture.settings import Setting
from slidegen.scenarios.drawsfile.run import Saved
from slidegen.scenarios.from_file import Files, decimal_of
from slidegen.support import limits
from slidegen.support.diagnostics import counted, unknown


def _contents(links: Setting, files: Files) -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    for link in links.items():
        with link.blamed():
            name, saved = files.saved({"file": link})
        if same := next((other for other in found if found[other] == saved), None):
            fault = "is listed twice" if same == name else f"is a copy of {same}"
            raise link.problem(f"{name} {fault}, so its draws would count twice")
        found[name] = saved
        if sum(map(len, found.values())) > limits.SAVED_BYTES:
            raise link.problem(f"these files pass {limits.SAVED_BYTES // 1_000_000} MB; save fewer unknowns")
    return found


def read_fit(setting: Setting, files: Files) -> Fit:
    fields = setting.fields(("model", "data", "labels", "label"))
    data = fields.get("data", setting)
    own = data.fields(("file", "decimal")) if data is not setting and isinstance(data.value, dict) else {}
    if "file" not in own or not own["file"].value:
        raise data.problem("draws come from a file, as in data: {file: fit.csv}, or from a list of files")
    run = Saved(_contents(own["file"], files), decimal_of(own))
    labels = fields["labels"].entries() if "labels" in fields else {}
    fit = Fit(run, {name: entry.text() for name, entry in labels.items()}, name=setting.name)
    with own["file"].blamed():
        if not fit.unknowns:
            raise own["file"].problem(f"{next(iter(run.files))} has no column of an unknown's draws")
    for name, entry in labels.items():
        if name not in fit.stems and name not in run.names:
            raise entry.problem(unknown("name to label", name, fit.stems))
    if not run.tells_chains:
        message = f"{next(iter(run.files))} has no column for the chain, so it is read as one chain"
        files.log.note(own["file"].place, f"{message} of {counted(run.n, 'draw')}")
    return fit

"""A run that another program made, as a lecture meets it."""

import re
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

from slidegen.bayes.distribution import About
from slidegen.bayes.scenario import Imported
from slidegen.bayes.simulation.draws import Chains, Draws, chains_of, variable
from slidegen.bayes.simulation.runs import Run
from slidegen.bayes.written import symbols
from slidegen.bayes.written.model import element, split_element
from slidegen.bayes.written.scenario import Groups
from slidegen.support.diagnostics import Problem

_BOOKKEEPING = re.compile(r".*__|lprior|deviance")  # there by name, but no unknowns


def _split(name: str) -> tuple[str, str]:
    return split_element(name) if re.fullmatch(r"[^[]+\[.+\]", name) else (name, "")


@dataclass(frozen=True)
class Fit(Imported):
    run: Run
    labels: dict[str, str] = field(default_factory=dict)

    def __getstate__(self) -> dict[str, Any]:
        """Its posterior holds functions, which cannot be sent to the process that runs a lecture's code."""
        return {item.name: getattr(self, item.name) for item in fields(self)}

    @cached_property
    def stems(self) -> dict[str, dict[str, str]]:
        """For each name, the columns by their labels. A name that has none has the label ""."""
        found: dict[str, dict[str, str]] = {}
        for name in self.run.names:
            stem, label = _split(name)
            found.setdefault(stem, {})[label] = name
            if "" in found[stem] and len(found[stem]) > 1:
                raise Problem(f"{stem} is there both alone and with an index; give one another name")
        return found

    def _draws(self, name: str) -> Draws:
        stem, group = _split(name)
        label = self.labels.get(stem, "")
        label = self.labels.get(name, element(label, group) if label and group else label)
        symbol = " ".join(symbols.in_text(name if group else name.replace("[", "(")).split())
        return Draws((self.run,), variable(0, name), about=About("posterior", symbol, label, self.name))

    def _named(self, stem: str) -> Draws | Groups:
        own = {label: self._draws(name) for label, name in self.stems[stem].items()}
        return own[""] if "" in own else Groups(own)

    @cached_property
    def unknowns(self) -> dict[str, Draws]:
        """Those without labels come first, as in a written model."""
        stems = sorted(self.stems.items(), key=lambda item: "" not in item[1])
        names = (name for stem, own in stems if not _BOOKKEEPING.fullmatch(stem) for name in own.values())
        return {name: self._draws(name) for name in names}

    @cached_property
    def posterior(self) -> Chains:
        # After a dot, sigma.y has to be written sigma_y.
        meanings = {re.sub(r"\W", "_", stem): stem for stem in self.stems} | {s: s for s in self.stems}
        first = re.sub(r"\W", "_", _split(next(iter(self.unknowns)))[0])
        return chains_of(
            self.run,
            f"{self.name}.posterior.{first}",
            list(meanings),
            lambda name: self._named(meanings[name]),
            lambda: self.unknowns,
        )

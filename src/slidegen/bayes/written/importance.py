"""Points from Student t's that are fitted to the posterior, each weighed by how far that fit is off."""

import math
from typing import NamedTuple

from slidegen.bayes.written.cloud import uniforms
from slidegen.bayes.written.modes import Mode, with_more
from slidegen.bayes.written.target import Target
from slidegen.support.lazy import Array, np, special

_DF = 5.0
_PARTS = 8  # of a mixture, for a posterior that one Student t a mode does not fit
_TRIAL = 12  # a power of 2: the points of a trial


class Proposal(NamedTuple):
    target: Target
    parts: list[Mode]  # each gives as many points as the next

    def points(self, shares: Array) -> tuple[Array, Array]:
        """And the log of each one's part of the area."""
        size = self.target.size
        z = special.ndtri(shares[:, :size]) / np.sqrt(special.chdtri(_DF, shares[:, size : size + 1]) / _DF)
        t = np.concatenate([part.centre + z @ part.basis.T for part in self.parts])
        proposed = np.logaddexp.reduce([part.log_shape(t, _DF) for part in self.parts])
        return t, np.nan_to_num(self.target(t), nan=-np.inf, neginf=-np.inf) - proposed - math.log(
            len(shares)
        )

    def trial(self) -> tuple[Array, Array, float]:
        """Points, weights that are evened out until no few rule, and the share of points that count."""
        t, logs = self.points(uniforms(_TRIAL - (len(self.parts) > 2), self.target.size + 1))
        weights = special.softmax(logs)
        efficiency = 1 / (weights @ weights) / len(t)
        while weights @ weights > 1 / 300 and np.ptp(logs[logs > -np.inf]) > 1:
            weights = special.softmax(logs := 0.7 * logs)
        return t, weights, float(np.nan_to_num(efficiency))


def _refitted(parts: list[Mode], t: Array, weights: Array) -> list[Mode]:
    """One step of EM. Each part is measured in its own old basis, where the numbers are tame."""
    claims = special.softmax([part.log_shape(t, _DF) for part in parts], axis=0)
    fitted = []
    for part, claim in zip(parts, claims, strict=True):
        z, own = np.linalg.solve(part.basis, (t - part.centre).T), weights * claim + 1e-300
        spread = 0.85 * np.cov(z, aweights=own, bias=True) + 0.03 * np.eye(len(z))
        fitted.append(
            Mode(part.centre + part.basis @ np.average(z, 1, own), part.basis @ np.linalg.cholesky(spread), 0)
        )
    return fitted


def _split(parts: list[Mode], t: Array, weights: Array) -> list[Mode]:
    """New parts go where the weights are greatest, which is where the fit is worst."""
    nearest = np.argmax([part.log_shape(t, _DF) for part in parts], axis=0)
    greed = np.cumsum(weights**2)
    picks = np.searchsorted(
        greed, greed[-1] * (np.arange(_PARTS - len(parts)) + 0.5) / max(_PARTS - len(parts), 1)
    )
    nudges = np.random.default_rng(0).normal(0, 0.2, (len(picks), t.shape[1]))
    bases = (0.7 * parts[nearest[at]].basis for at in picks)
    return [
        *parts,
        *(
            Mode(t[at] + basis @ nudge, basis, 0)
            for at, basis, nudge in zip(picks, bases, nudges, strict=True)
        ),
    ]


def fitted_proposal(target: Target, modes: list[Mode]) -> Proposal:
    proposal = best = Proposal(target, modes)
    record = 0.0
    for turn in range(14):
        t, weights, efficiency = proposal.trial()
        if efficiency > record:
            best, record = proposal, efficiency
        if efficiency > (0.55 if turn < 2 else 0.4) or not np.isfinite(weights).all():
            break
        parts = _split(proposal.parts, t, weights) if turn == 3 else proposal.parts
        if turn == 1 and len(more := with_more(target, modes, t[np.argsort(-weights)[:3]])) > len(modes):
            parts = more
        for _ in range(1 if len(parts) == 1 else 3):
            parts = _refitted(parts, t, weights)
        proposal = Proposal(target, parts)
    # A mixture follows the bulk closely, and needs a margin for the tails.
    widened = [part._replace(basis=1.25 * part.basis) for part in best.parts]
    return best._replace(parts=widened) if len(best.parts) > len(modes) else best

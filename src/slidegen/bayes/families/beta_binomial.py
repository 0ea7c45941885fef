"""BetaBinomial: the successes in n trials whose probability is Beta(alpha, beta)."""

from dataclasses import dataclass

from slidegen.bayes.distribution import positive, whole
from slidegen.bayes.families.finite import Finite
from slidegen.support.lazy import Array, np

_MOST_TRIALS = 1_000_000


@dataclass(frozen=True)
class BetaBinomial(Finite):
    n: float
    alpha: float
    beta: float

    family = "BetaBinomial"

    def __post_init__(self) -> None:
        trials = whole("n", self.n, _MOST_TRIALS)
        self._keep(n=trials, alpha=positive("alpha", self.alpha), beta=positive("beta", self.beta))

    @property
    def support(self) -> tuple[float, float]:
        return 0.0, float(self.n)

    @property
    def mean(self) -> float:
        return self.n * self.alpha / (self.alpha + self.beta)

    @property
    def var(self) -> float:
        total = self.alpha + self.beta
        return self.mean * self.beta / total * (total + self.n) / (total + 1)

    def tabulate(self) -> tuple[Array, Array]:
        # From the ratio of each mass to the one before, which keeps its digits for any alpha and beta.
        k = np.arange(self.n)
        ratios = (self.n - k) / (k + 1) * (self.alpha + k) / (self.beta + (self.n - k - 1))
        logs = np.append(0, np.cumsum(np.log(ratios)))
        logs -= logs.max()
        return np.arange(self.n + 1), logs - np.log(np.exp(logs).sum())

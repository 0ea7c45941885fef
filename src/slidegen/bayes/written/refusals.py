"""Why a written model has no numbers to give."""

from slidegen.bayes.written.model import Model
from slidegen.support.diagnostics import Problem

ELSEWHERE = "fit it in Stan, PyMC or JAGS, and read the run with model: draws"


class ImproperUnderFlat(Problem):
    def __init__(self, model: Model) -> None:
        names = model.improper
        whose = (
            f"prior of {names[0]}"
            if len(names) == 1
            else f"priors of {', '.join(names[:-1])} and {names[-1]}"
        )
        cause = f"with the flat {whose}, the data leave it no finite area"
        super().__init__(f"the posterior is improper: {cause}; use a proper prior", key=names[0])


class Inexact(Problem):
    def __init__(self, reason: str, model: Model | None = None) -> None:
        reason += ", and under its flat priors it may be improper" if model and model.improper else ""
        super().__init__(f"this posterior cannot be integrated accurately: {reason}; {ELSEWHERE}")

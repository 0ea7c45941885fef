"""The named distributions."""

from slidegen.bayes.families.base import PriorFamily
from slidegen.bayes.families.beta import Beta
from slidegen.bayes.families.gamma import Gamma
from slidegen.bayes.families.normal import Normal

PRIOR_FAMILIES: tuple[type[PriorFamily], ...] = (Gamma, Beta, Normal)

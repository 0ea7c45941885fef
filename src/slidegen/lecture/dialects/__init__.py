"""The ways in which a lecture can be written. A new one is a file in this folder and a row here."""

from slidegen.lecture.dialects import quarto, remark, xaringan
from slidegen.lecture.dialects.base import Dialect
from slidegen.lecture.settings import Setting

# The first that claims a lecture reads it.
DIALECTS = (
    xaringan.Xaringan(),
    quarto.Quarto(),
    remark.Remark(),
    Dialect(),
)


def dialect_of(header: Setting | None) -> Dialect:
    dialect = next(dialect for dialect in DIALECTS if dialect.claims(header))
    return dialect.configured(header) if header else dialect

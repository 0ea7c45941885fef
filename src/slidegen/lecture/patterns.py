"""What each kind of token looks like. The scanner says what it means."""

from slidegen.lecture import syntax
from slidegen.lecture.attributes import ATTRIBUTES
from slidegen.support.sentinels import ROUND, VALUE, VARY_END, VARY_START

_CLASSES = r"(?:\.[A-Za-z_][\w-]{0,80}){1,20}"
_ADDRESS = r"""(?P<source><[^>\n]*>|(?:[^()\n]|\([^()\n]*\)){0,2000}?|data:[^()\s]+)"""


def token_pattern(separator: str, *others: str) -> str:
    """A group named x is read by the scanner's method on_x."""
    alternatives = (
        syntax.FENCE,
        syntax.COMMENT,
        rf"(?P<braces>{syntax.BRACE_COMMENT})",
        rf"(?P<separator>{separator})",
        rf"(?P<notes>^{syntax.NOTES}[ \t\xa0]*\n?)",
        r"(?P<colons>^[ \t>]{0,80}+:{3,}(?P<attributes>[ \t]*(?:\{.*\}|[\w.-]*))[ \t:]*$)",
        r"(?P<next_number>^[ \t>]{0,80}+#\.(?=[ \t]))",
        r"(?P<heading>^#{1,6}(?=[ \t]|$))",
        r"(?P<display>`?(?:\$\$|(?<!\\)\\\[|\\begin\{(?P<environment>[A-Za-z]+\*?)\}))",
        rf"(?P<definition>^{syntax.TEX_DEFINITION}.*\}}[ \t]*$)",
        syntax.INLINE_CODE,
        rf"(?P<parentheses>\\\((?P<inside>(?:(?!\\\().|{syntax.SOFT_BREAK}){{1,2000}}?)\\\))",
        r"(?P<escape>\\[\\$\[\]<`!.?])",
        r"(?P<dollar>\$)",
        r"(?P<element><(?P<raw>(?i:script|style|pre|svg|textarea|math))(?=[\s>]))",
        r"""(?P<tag></?(?P<name>[A-Za-z][\w-]{0,40})(?:\s(?:[^<>"']|"[^"]*"|'[^']*'){0,2000}+)?/?>)""",
        rf"(?P<image>!\[(?P<alt>(?:[^\[\]\n]|\[[^\[\]\n]*\]|{syntax.SOFT_BREAK}){{0,2000}}+)\]"
        rf"""\( ?{_ADDRESS}(?: (?P<quote>["'])(?P<title>[^\n]{{0,500}}?)(?P=quote))? ?\))""",
        r"""(?P<reference>^ {0,3}\[(?P<label>[^\]\n^]{1,200})\]: +\S*[/.]\S*(?: +["'(].*)?$)""",
        r"(?P<spaced>(?<![\w.])\.(?P<spaced_name>[A-Za-z-]{3,20}) +\[)",
        rf"(?P<classes>{_CLASSES}\[)",
        rf"(?P<span_end>\](?P<of_span>{ATTRIBUTES}))",
        r"(?P<bracket>[\[\]])",
        r"(?P<content>\{\{content\}\})",
        rf"(?P<round>{VARY_START}?{ROUND}(?P<caption>{VALUE.opener}\d+{VALUE.closer}))",
        rf"(?P<endvary>{VARY_END})",
        rf"(?P<attributed>{ATTRIBUTES})",
        *others,
    )
    return "|".join(alternatives)

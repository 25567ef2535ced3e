"""What the lower-case words before a statement say about it."""

import re
from enum import StrEnum


class Connective(StrEnum):
    """How a statement is joined to the text before it. Each value is printed in a reading."""

    NONE = ";"
    AND = "and"
    OR = "or"
    THEREFORE = "so"
    IMPLIES = "⇒"
    EQUIVALENT = "⇔"
    BECAUSE = "because"
    IF = "if"
    WHERE = "where"
    LET = "let"


# The first match applies.
_PATTERNS = {
    Connective.EQUIVALENT: r"⇔\W*$|equivalent to$",
    Connective.IMPLIES: r"⇒|(?<!which )(?<!this )\b(?:implies|only if)(?: that)?$",
    Connective.LET: r"\b(?:let(?:'s|ting)?|defin(?:e|ing)|denote|put|call)"
    r"(?: (?:us(?: define)?|the [\w -]*))?(?: :)?$",
    Connective.WHERE: r"\b(?:where|with|write|writing)(?: the [\w -]*| weights)?$",
    Connective.IF: r"\b(?:if|when(?:ever)?|suppos\w+|assum(?:e|ing)|provided|given|set(?:ting)?"
    r"|tak(?:e|ing)|choos\w+|(?<!solve )(?<!solving )for(?: all| any)?|(?<!arrive )at"
    r"|as long as|solve|solving|whether|(?:not true|false) that)(?: that)?(?: we have)?$",
    Connective.BECAUSE: r"\b(?:because(?: of)?|since|as|using|by|from|substituting)"
    r"(?: the fact)?(?: that)?$",
    Connective.THEREFORE: r"\b(?:so|then|hence|thus|therefore|consequently|giv(?:es|ing)|yields"
    r"|get|obtain|follows|means|implies|leads to|becomes|that is|equivalently)\b",
    Connective.OR: r"\bor$",
    Connective.AND: r"^(?:,|(?:[(),_] )*and)$",
}
STATEMENT_MARK = "\0"  # stands for a statement among the words of a line
FIRST_ORDER_CONDITION = re.compile(r"minimum|optimum|first.order|\bfocs?\b|to zero|normal equation")
_VERBAL_CONDITION = re.compile(
    r"\b(?:if|when|provided|assuming|assume|suppose|unless)\b"
    rf"(?! (?:we|you)\b|(?: that)? *{STATEMENT_MARK}"
    rf"|[^{STATEMENT_MARK}]*(?:varies|not all|invertible|full rank|fixed))"
    r"|\b[xyz] (?:are|is) (?:independent|uncorrelated)"
    r"|through the origin|(?:no|without an) intercept"
)


def find_connective(opening: str) -> Connective:
    matches = (key for key, pattern in _PATTERNS.items() if re.search(pattern, opening))
    return next(matches, Connective.NONE)


def has_verbal_condition(words: str) -> bool:
    """Whether words state a condition that is not a formula, nor one that always holds here."""
    return bool(_VERBAL_CONDITION.search(words))

"""Telling an English word from a name, and from a mistyped name."""

import re
from difflib import get_close_matches

from olsedu.algebra.syntax.spelling import GREEK

_CONNECTIVES = """also and because but clearly consequently finally get hence have implies now
likewise obtain or similarly since so then therefore thus we"""
_DETERMINERS = "the an our its their estimated fitted true sample population ols least-squares"
_MODIFIERS = """adjusted centered centred demeaned expected logged normalised normalized predicted
rescaled scaled squared standardised standardized summed transposed weighted"""
_OTHER_WORDS = """
about above add after again algebra all although always answer any apply are as assume at be
becomes been before being below between blue both by call can cancel cancels cannot case chain
check claim clt collect combine compute conclude condition consider constant constants could cross
def define defn denote derive did differentiate distribute divide do does done each earlier eg else
end eq eqn equal equals equate error estimate estimator etc even every exercise expand fact factor
find first foc focs follows for form formula from give given gives goal got had has here hold holds
how however if iid implies in indeed intercept into is it just know last leads left lemma let let's
line linear linearity lln make may mean means might minimise minimize minimum minus mlr model
multiply must my need next no normal not note notice number numbers observe of ok on once one only
other our out over part plug plus previous problem proof property prove proves put question real
rearrange recall remember residual result rewrite right rule same satisfy say says second see set
should show shown shows side sides simplify slope slr solve some split square squares st start step
still substitute subtract such sum sums suppose take tells term terms than that them theorem there
these they this those though times to too two under unless until us use variance via want was
weights were what when whenever where whereas which while why will with within without wlog work
would write wrt yes yields you zero
"""
CONNECTIVES = frozenset(_CONNECTIVES.split())  # a line with no other word is not prose
DETERMINERS = frozenset(_DETERMINERS.split())
# Before a letter, each of these names another quantity: "squared r" is not r.
MODIFIERS = frozenset(_MODIFIERS.split())
ENGLISH_WORDS = CONNECTIVES | DETERMINERS | frozenset(_OTHER_WORDS.split())
_ENGLISH_SUFFIX = re.compile(r"[a-z]{2,}(?:ing|ed|ly|[ts]ions?|ives?|ity|ments?|ness|ies)")
_NAME_PART = re.compile(r"^.{0,7}(?:bar|hat|tilde).?$|^.?(?:sum|mean|var|cov|sqrt).{0,2}$|.[A-Z]")
_SPELLED_NAMES = (*GREEK, "xbar", "ybar", "yhat", "sxx", "sxy", "syy", "sqrt", "slope", "intercept")
MIN_WORD_LENGTH = 3
NAME_SIMILARITY = 0.75


def is_english_word(word: str) -> bool:
    """Whether word is certainly English. Of a hyphenated word, every part must be possible."""
    parts = re.split("[-–]", word)
    if len(parts) > 1:
        return all(is_english_word(part) or is_possible_word(part) for part in parts)
    lowered = word.lower()
    return lowered in ENGLISH_WORDS or bool(_ENGLISH_SUFFIX.fullmatch(lowered))


def is_possible_word(word: str) -> bool:
    """Whether an unknown word could be prose, because it resembles no name."""
    if len(word) < MIN_WORD_LENGTH or _NAME_PART.search(word):
        return False
    if not re.search("[aeiouà-ÿ]", word.lower()):
        return False
    return not get_close_matches(word.lower(), _SPELLED_NAMES, n=1, cutoff=NAME_SIMILARITY)

"""The statements of a line, each with the role that the words around it give it."""

import re
from dataclasses import dataclass, replace
from enum import Enum, StrEnum, auto
from itertools import pairwise

from olsedu.algebra.budget import MAX_LINE_LENGTH, require_at_most
from olsedu.algebra.errors import UnreadableError
from olsedu.algebra.lines import lexicon
from olsedu.algebra.lines.connectives import (
    FIRST_ORDER_CONDITION,
    STATEMENT_MARK,
    Connective,
    find_connective,
    has_verbal_condition,
)
from olsedu.algebra.lines.markup import GAP, RELATION, remove_markup
from olsedu.algebra.lines.segments import NamePredicate, Segment, has_relation, split_segments
from olsedu.algebra.syntax.spelling import normalize_spelling
from olsedu.algebra.syntax.vocabulary import Vocabulary


class ClauseRole(Enum):
    CLAIM = auto()
    PREMISE = auto()  # before "so" or after "because": a claim, or else a condition on unknowns
    ANTECEDENT = auto()  # before an arrow: it need not be true of all data
    SUPPOSITION = auto()  # after "if" or "suppose"
    ALTERNATIVE = auto()  # beside "or": it may be false in a true line


class IndexCondition(StrEnum):
    NONE = ""
    DISTINCT = "i ≠ j"
    EQUAL = "i = j"


@dataclass(frozen=True)
class Clause:
    formula: str
    connective: Connective
    role: ClauseRole
    is_trailing: bool = False  # a reason, condition or definition for the clause before it
    index_condition: IndexCondition = IndexCondition.NONE


@dataclass(frozen=True)
class SplitLine:
    """A line's statements, in the order written. A line of prose has none."""

    clauses: tuple[Clause, ...]
    declared_letters: tuple[str, ...]  # the k of "for any constant k"
    has_verbal_condition: bool  # such as "if x is centred", which cannot be checked


_ROLES = {
    Connective.IF: ClauseRole.SUPPOSITION,
    Connective.LET: ClauseRole.SUPPOSITION,  # unless it defines a name
    Connective.WHERE: ClauseRole.PREMISE,
    Connective.BECAUSE: ClauseRole.PREMISE,
    Connective.OR: ClauseRole.ALTERNATIVE,
}
_PRECEDING_ROLES = {
    Connective.THEREFORE: ClauseRole.PREMISE,
    Connective.IMPLIES: ClauseRole.ANTECEDENT,
    Connective.EQUIVALENT: ClauseRole.ANTECEDENT,
    Connective.OR: ClauseRole.ALTERNATIVE,
}
_SUBORDINATING = (Connective.BECAUSE, Connective.IF, Connective.WHERE)
_QUANTIFIER = re.compile(
    r"\b(?:all|any|every|constants?|numbers?)(?: real| weights)?(?: \w (?:,|and))*$"
)
_TYPE_STATEMENT = re.compile(r"(?:is|be|are)\b")
_OPERATOR_WORDS = r"over(?! all| the)|times|plus|minus|(?:divided|multiplied) by"
_WORDS_BEFORE_OPERAND = re.compile(rf"\b(?:(?<!because )of|respect to|wrt|{_OPERATOR_WORDS})$")
_WORDS_AFTER_OPERAND = re.compile(rf"(?:squared|of|{_OPERATOR_WORDS})\b")
_NUMBER = (
    r"(?:[A-Z]\.)?\d{1,3}(?:\.\d{1,3})?[a-z']?|[ivx]{2,4}|i|I{1,3}|IV|\*+|†|\\(?:ast|star|dagger)"
)
_ASSUMPTION = r"(?!R2|[XY]\d|SS)[A-Z]{1,3}\.?\d{1,2}"  # such as A3 or SLR.4
_LABEL = rf"(?:\((?:{_NUMBER}|{_ASSUMPTION})\)|\[\d{{1,3}}\])"
_STEP_NUMBER = re.compile(
    r"(?i)^\s*(?:(?:step|line|part)\s*\d+(?:\.\d+)*[.):]?|\d{1,3}(?:\.\d{1,2})*[a-z]?[.):]"
    r"|\d{1,2}(?:\.\d{1,2}){2,}|\(?(?:[a-h]|[ivx]{1,4})\)"
    r"|[iv]{1,4}\.|q\d{1,2}[.):]|[*•>](?=\s+[A-Za-z\\]))"
    r"\s+(?![*/^+])"
)
# A step number that could also be a factor: "1.2 Sxx", "2.Sxx", or "2" before a wide space.
_AMBIGUOUS_STEP_NUMBER = re.compile(
    rf"\s*[1-9]\d?(?:\.[1-9]\d?[a-h]?\s|\.(?!\d)| *{GAP})(?!\s*(?:[*/^+]|[-−]\s|{RELATION}))"
)
_LEADING_LABEL = re.compile(rf"^{_LABEL}(?:\s+(?![\s*/^+=]|-\s)|$)")
_TRAILING_LABEL = re.compile(rf"(?:\s*(?:…+|-{{2,}})\s*|\s+){_LABEL}$")
_NEEDS_OPERAND = re.compile(
    rf"(?:[-+−*/^√Σ]|{RELATION}|sqrt|sum|abs|cdot|times|\b(?:E|V|Var|SSR))$"
)
_INDEX_CONDITIONS = {
    IndexCondition.DISTINCT: r"[ij]\s*(?:≠|!=|<>|=/=|\\neq?|\\not\s*=)\s*[ij]",
    IndexCondition.EQUAL: r"i\s*=\s*j|j\s*=\s*i",
}
_INDEX_RANGE = re.compile(
    r"[ijk](?:\s*(?:∈|\\in\b).*)?|1\s*(?:≤|<=|\\leq?)\s*[ijk]\s*(?:≤|<=|\\leq?)\s*n"
)
_OTHER_SIDE = re.compile(r"=\s*[LR]HS$")  # only remarks that the goal is reached
_EQUALITY_CASE = re.compile(r"\bequality\b[\w ]*(?:⇔|if|when|at|for)$")
_INEQUALITY = re.compile(r"[<>]=|[≤≥⩽⩾]|\\[lg]eq?(?:slant)?(?![A-Za-z])")
_ZERO_WITHOUT_SUBJECT = re.compile(r"[A-Za-z]{2,}\s*=\s*(?:0|zero)")


def split_line(line: str, vocabulary: Vocabulary) -> SplitLine:
    """Separate the statements of line from its words."""

    def is_name(word: str) -> bool:
        return vocabulary.lookup_word(word) is not None

    require_at_most(len(line), MAX_LINE_LENGTH, "characters in the line")
    segments = split_segments(_STEP_NUMBER.sub("", remove_markup(line)), is_name)
    clauses: list[Clause] = []
    letters = []
    pending_condition = IndexCondition.NONE
    opening = words = ""  # since the last statement; and in the whole line
    for segment, following in pairwise(segments):
        opening = f"{opening} {segment.opening.lower()}".strip()
        formula = _remove_labels(segment.formula)
        if condition := _find_index_condition(formula):
            if clauses and not re.search(r"[.;]|\b(?:and|but)\b", opening):
                clauses[-1] = replace(clauses[-1], index_condition=condition)
            else:
                pending_condition = condition
            opening = ""
        elif _is_mention(formula, opening, following, is_name):
            if _QUANTIFIER.search(opening) or _TYPE_STATEMENT.match(following.opening):
                letters.append(re.sub(r"[\s{}]", "", normalize_spelling(formula)))
            opening += f" {formula.lower()}" if len(formula) == 1 else " _"
        else:
            _require_whole_formula(formula, opening, following)
            _append_clause(clauses, formula, opening, pending_condition)
            words += f"{opening} {STATEMENT_MARK} "
            opening, pending_condition = "", IndexCondition.NONE
    words += f"{opening} {segments[-1].opening.lower()}"
    if not clauses and not line.strip():
        raise UnreadableError("The line is empty.")
    return SplitLine(tuple(clauses), tuple(letters), has_verbal_condition(words))


def split_ambiguous_number(line: str) -> tuple[str, str] | None:
    """Return the number that starts line and the rest, if it may be a step number or a factor."""
    text = remove_markup(line)
    match = _AMBIGUOUS_STEP_NUMBER.match(text)
    if not match or _STEP_NUMBER.match(text):
        return None
    rest = text[match.end() :]
    is_arithmetic = not any(map(str.isalpha, rest))
    return None if is_arithmetic else (match[0].strip(), rest)


def _remove_labels(formula: str) -> str:
    """Remove an equation number from either end. In pure arithmetic, 2 (3) is a product."""
    formula = _LEADING_LABEL.sub("", formula)
    if match := _TRAILING_LABEL.search(formula):
        rest = formula[: match.start()]
        is_product = match[0].startswith(" (") and not any(map(str.isalpha, rest))
        if not is_product and not _NEEDS_OPERAND.search(rest):
            return rest
    return formula


def _find_index_condition(formula: str) -> IndexCondition:
    matches = (key for key, pattern in _INDEX_CONDITIONS.items() if re.fullmatch(pattern, formula))
    return next(matches, IndexCondition.NONE)


def _is_mention(formula: str, opening: str, following: Segment, is_name: NamePredicate) -> bool:
    """Whether the words only refer to formula, as in 'divide by n'. If not, it is a statement."""
    if not formula or (opening and _INDEX_RANGE.fullmatch(formula)):
        return True
    if _ZERO_WITHOUT_SUBJECT.fullmatch(formula):  # as in "setting these = 0"
        subject = formula.partition("=")[0].strip()
        return bool(opening) and lexicon.is_english_word(subject) and not is_name(subject)
    if has_relation(formula):
        return False
    if sum(map(formula.count, "([{")) != sum(map(formula.count, ")]}")):
        return False
    before = re.findall(r"[^\W\d]+", re.split("[.;⇒⇔]", opening)[-1])
    after = re.match(r"[^\W\d]+|:", following.opening.lower())
    if after and after[0] not in (*lexicon.CONNECTIVES, "by", "from", "as", "using"):
        return True
    if re.fullmatch(r"\S{1,12}", formula) and not re.search(r"[-+*/(]", formula):
        # A single name is a mention beside any word, and also in a list such as "for all a, b".
        return bool(before or after or (opening.endswith(",") and not formula[0].isdigit()))
    return not set(before) <= lexicon.CONNECTIVES


def _require_whole_formula(formula: str, opening: str, following: Segment) -> None:
    """Reject a formula that words continue, since the part in symbols is not what is claimed."""
    match = _WORDS_BEFORE_OPERAND.search(opening) or _WORDS_AFTER_OPERAND.match(following.opening)
    if match and has_relation(formula):
        raise UnreadableError(
            f"Part of the formula is in words ({match[0]!r}). Write all of it in symbols."
        )


def _append_clause(
    clauses: list[Clause], formula: str, opening: str, index_condition: IndexCondition
) -> None:
    """Append the clause for formula, and revise the roles of those that it follows from."""
    if has_relation(shortened := _OTHER_SIDE.sub("", formula)):
        formula = shortened
    if clauses and re.match(RELATION, formula) and not re.search("[⇒⇔]", opening):
        # It continues the last main statement, as the rows of an align block do.
        position = max((k for k, other in enumerate(clauses) if not other.is_trailing), default=0)
        clauses[position] = replace(
            clauses[position], formula=f"{clauses[position].formula} {formula}"
        )
        return
    connective = find_connective(opening)
    if clauses and _EQUALITY_CASE.search(opening):
        # "A ≥ B, with equality if C" also claims that A = B if C.
        equation = _INEQUALITY.sub("=", clauses[-1].formula)
        clauses.append(Clause(equation, Connective.NONE, ClauseRole.CLAIM))
        connective, opening = Connective.IF, ""
    if ":=" in formula and connective is not Connective.WHERE:
        connective = Connective.LET
    role = _ROLES.get(connective, ClauseRole.CLAIM)
    if role is ClauseRole.CLAIM and FIRST_ORDER_CONDITION.search(opening):
        role = ClauseRole.PREMISE
    starts_sentence = not clauses or re.search(r"[.;⇒]|\b(?:and|but|so|then)\b", opening)
    is_trailing = connective in _SUBORDINATING and not starts_sentence
    clause = Clause(formula, connective, role, is_trailing, index_condition)
    if clauses and connective is Connective.AND:
        previous = clauses[-1]
        # "If A and B" supposes both, but "If A, B" claims B.
        if previous.is_trailing or ("and" in opening and previous.connective is not Connective.LET):
            clause = replace(clause, role=previous.role, is_trailing=previous.is_trailing)
    if connective in _PRECEDING_ROLES:
        _assign_preceding_role(clauses, connective)
    clauses.append(clause)


def _assign_preceding_role(clauses: list[Clause], connective: Connective) -> None:
    """Give the claims before connective their role. One that was itself deduced stays a claim."""
    for position, clause in reversed(list(enumerate(clauses))):
        is_deduced = position > 0 and clause.connective in _PRECEDING_ROLES
        if clause.role is ClauseRole.CLAIM and (not is_deduced or connective is Connective.OR):
            clauses[position] = replace(clause, role=_PRECEDING_ROLES[connective])
        if clause.connective is not Connective.AND and not clause.is_trailing:
            return

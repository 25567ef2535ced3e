"""The spellings of the symbols in a notation's data file."""

import re
from functools import lru_cache
from itertools import product

from olsedu.algebra.syntax.names import (
    FUNCTIONS,
    Spellings,
    create_function,
    list_column_spellings,
    list_number_spellings,
    mark_descriptive,
    mark_scalar,
)
from olsedu.algebra.syntax.spelling import normalize_spelling
from olsedu.algebra.syntax.tree import (
    ALPHA,
    ALPHA_HAT,
    BETA,
    BETA_2,
    BETA_HAT,
    BETA_HAT_2,
    INDICES,
    SIGMA,
    SIGMA_HAT,
    Expression,
    Operator,
    apply_operator,
    create_name,
)
from olsedu.notation.convention import Notation
from olsedu.notation.roles import Role

X_I, Y_I = create_name("x", "i"), create_name("y", "i")
FITTED_SSR = Expression(Operator.CALL, label="fitted SSR")  # never a function of trial values
OBJECTIVE_SSR = Expression(Operator.CALL, label="objective SSR")  # Q, which is not the fitted sum
# The nodes of the roles that are single numbers. Of two roles with one symbol, the later applies.
NUMBER_ROLES = {
    Role.TOTAL_SQUARES: create_name("SST"),
    Role.EXPLAINED_SQUARES: create_name("ESS"),
    Role.RESIDUAL_SQUARES: FITTED_SSR,
    Role.OBJECTIVE: Expression(Operator.CALL, label="SSR"),
    Role.X_SQUARES: Expression(Operator.CENTERED_SUM, (X_I, X_I), index="i"),
    Role.COVARIANCE: mark_descriptive(Operator.SAMPLE_COVARIANCE, X_I, Y_I),
    Role.STANDARD_ERROR: create_function(Operator.STANDARD_ERROR),
    Role.VARIANCE_ESTIMATE: SIGMA_HAT**2,
    Role.SIGMA_ESTIMATE: SIGMA_HAT,
}
# Each marker, with the roles of its intercept, slope and vector. Later rows take precedence.
COEFFICIENT_ROLES = {
    Operator.TRIAL: (Role.INTERCEPT_TRIAL, Role.SLOPE_TRIAL, Role.COEFFICIENTS_TRIAL),
    Operator.PARAMETER: (Role.INTERCEPT, Role.SLOPE, Role.COEFFICIENTS),
    Operator.ESTIMATE: (Role.INTERCEPT_ESTIMATE, Role.SLOPE_ESTIMATE, Role.COEFFICIENTS_ESTIMATE),
}


@lru_cache(maxsize=32)
def list_notation_spellings(notation: Notation) -> Spellings:
    spellings = _list_leverage_spellings(notation) | _list_error_spellings(notation)
    for marker in COEFFICIENT_ROLES:
        spellings |= _list_coefficient_spellings(notation, marker)
    for role, node in NUMBER_ROLES.items():
        for symbol in notation.symbols[role]:
            if symbol.startswith("("):  # an expression in other symbols
                continue
            word = to_plain_word(symbol)
            # In s², the name s is the root of the role's value.
            is_root = symbol.endswith("²") and role is Role.VARIANCE_ESTIMATE
            spellings[word] = SIGMA_HAT if is_root else node
            if role is Role.OBJECTIVE and symbol not in notation.symbols[Role.RESIDUAL_SQUARES]:
                spellings[word] = OBJECTIVE_SSR
            if word.replace("_", "") not in FUNCTIONS:  # s_e is not se()
                spellings |= list_number_spellings(word, spellings[word])
    return spellings | _list_operator_spellings(notation)


def to_plain_word(symbol: str) -> str:
    """Return a notation's symbol as the tokenizer spells it, less any square: β̂₀ is beta_hat_0."""
    return re.sub(r"[\s{}]", "", normalize_spelling(symbol.removesuffix("²")))


def _list_words(notation: Notation, role: Role) -> list[str]:
    return [to_plain_word(symbol) for symbol in notation.symbols[role]]


def _list_coefficient_spellings(notation: Notation, marker: Operator) -> Spellings:
    intercepts, slopes, vectors = (_list_words(notation, r) for r in COEFFICIENT_ROLES[marker])
    is_estimate = marker is Operator.ESTIMATE
    intercept, slope, second_slope = (
        (ALPHA_HAT, BETA_HAT, BETA_HAT_2) if is_estimate else (ALPHA, BETA, BETA_2)
    )
    nodes = {}
    for word in intercepts:
        nodes[word] = mark_scalar(intercept) if word[-1].isdigit() else intercept
    for word in slopes:
        nodes[word] = mark_scalar(slope) if word[-1].isdigit() else slope
        if word.endswith("1"):
            nodes[f"{word[:-1]}2"] = second_slope
    nodes |= dict.fromkeys(vectors, slope)
    spellings: Spellings = {}
    for word, node in nodes.items():
        has_accent = "hat" in word or "tilde" in word  # so it is never a constant
        spellings |= list_number_spellings(
            word, node if is_estimate and has_accent else apply_operator(marker, node)
        )
    return spellings


def _list_error_spellings(notation: Notation) -> Spellings:
    """Return the spellings of errors and residuals. A hat makes an error a residual."""
    spellings: Spellings = {}
    for word in _list_words(notation, Role.ERROR):
        stem = word.replace("_", "")
        spellings |= list_column_spellings("epsilon", stem)
        spellings |= list_column_spellings("e", stem, "hat")
        spellings |= {f"sigma_{stem}": SIGMA, f"s_{stem}_hat": SIGMA_HAT}
        spellings[f"sigma_hat_{stem}"] = SIGMA_HAT
        covariance = mark_descriptive(Operator.SAMPLE_COVARIANCE, create_name("e", "i"), X_I)
        spellings[f"s{stem}hatX"] = spellings[f"sX{stem}hat"] = covariance
    for word in _list_words(notation, Role.RESIDUAL):
        stem, _, accent = word.partition("_")
        spellings |= list_column_spellings("e", stem, accent.replace("_", ""))
        if len(stem) > 2:  # a word, which may start a line
            spellings |= list_column_spellings("e", stem.capitalize())
    return spellings


def _list_leverage_spellings(notation: Notation) -> Spellings:
    """Return the spellings of hᵢ, which is hᵢᵢ, and of hᵢⱼ."""
    spellings = {}
    for word, row, column in product(_list_words(notation, Role.LEVERAGE), INDICES, INDICES):
        stem = word.replace("_", "")
        entry = apply_operator(Operator.HAT_ENTRY, create_name("x", row), create_name("x", column))
        spellings[stem + row + column] = entry
        if row == column:
            spellings[stem + row] = entry
    return spellings


def _list_operator_spellings(notation: Notation) -> Spellings:
    spellings = {}
    for symbol in notation.symbols[Role.EXPECTATION]:
        spellings[to_plain_word(symbol[:-2])] = create_function(Operator.EXPECTATION)
    for symbol in notation.symbols[Role.VARIANCE]:
        name = symbol[:-2]
        operator = Operator.SAMPLE_SD if name.endswith("²") else Operator.SAMPLE_VARIANCE
        spellings[to_plain_word(name)] = create_function(operator)
    spellings.pop("sigma", None)  # σ is also a number; see disambiguation.py
    return spellings

"""Hypotheses in and out: the spellings of a model's terms, and a test's result as displayed."""

import math
import re
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import permutations

from olsedu.core.errors import OlseduError
from olsedu.core.numerals import count_decimal_places, to_decimal_numeral
from olsedu.core.text import format_count, format_list
from olsedu.document.blocks import Block, BulletList, Grid
from olsedu.explain.arithmetic import MAX_DIGITS
from olsedu.explain.equations import (
    PARAMETER_ROLES,
    get_coefficient_subscript,
    list_coefficient_symbols,
)
from olsedu.explain.notes import format_warnings
from olsedu.formula.functions.factors import unwrap_factor
from olsedu.formula.labels import DesignLabels
from olsedu.formula.restrictions import Restriction, TermSpellings, parse_restrictions
from olsedu.maths import Math, format_fraction, format_math, format_value, join_math
from olsedu.notation.roles import Role
from olsedu.regression.f_test import FTest
from olsedu.regression.hypothesis import LinearHypothesisTest
from olsedu.regression.model import LinearModel
from olsedu.regression.nested import NestedTest
from olsedu.table import format_cell, format_p_value

INTERCEPT_SPELLINGS = ("(Intercept)", "Intercept", "intercept", "const", "constant", "_cons")
SYMBOL_STEMS = ("β", "beta", "\\beta", "b")
MAX_PERMUTED_PARTS = 3  # of an interaction, which can be typed in any order


def read_hypotheses(model: LinearModel, hypotheses: Sequence[object]) -> list[Restriction]:
    """Parse the texts of `hypotheses`, which are given one by one or as one list."""
    if len(hypotheses) == 1 and isinstance(hypotheses[0], list | tuple):
        hypotheses = hypotheses[0]
    spellings, restrictions = _list_spellings(model), []
    for text in hypotheses:
        if not isinstance(text, str):
            raise OlseduError(
                f'A hypothesis is text, such as "{model.terms[-1]} = 0"; got a '
                f"{type(text).__name__}. To compare two fits, use small.anova(large)."
            )
        restrictions += parse_restrictions(text, spellings, model.terms)
    if not restrictions:
        raise OlseduError(f'Give at least one hypothesis, such as "{model.terms[-1]} = 0".')
    return restrictions


def _list_spellings(model: LinearModel) -> TermSpellings:
    """Where two meanings have one spelling, the later one here replaces the earlier."""
    spellings = {symbol: [j] for symbol, j in _iter_symbols(model)}
    spellings |= _group_columns_by_term(model)
    labels = DesignLabels(model.design)
    spellings |= {labels.format_term(j): [j] for j in range(len(model.terms))}
    for j, parts in enumerate(model.design.column_parts):
        if 1 < len(parts) <= MAX_PERMUTED_PARTS:
            spellings |= {":".join(p.name for p in order): [j] for order in permutations(parts)}
    spellings |= {term.replace("`", ""): [j] for j, term in enumerate(model.terms)}
    spellings |= {term: [j] for j, term in enumerate(model.terms)}
    quoted = {f"`{text}`": columns for text, columns in spellings.items()}
    # A column named 2020 needs its backticks, or it would hide that number.
    return quoted | {t: c for t, c in spellings.items() if not re.fullmatch(r"[-+\d.\s]*", t)}


def _iter_symbols(model: LinearModel) -> Iterator[tuple[str, int]]:
    """Yield β₁, beta_1, b1 and the like, each with the index of its column."""
    for stem in SYMBOL_STEMS:
        if any(re.fullmatch(rf"{re.escape(stem)}_?\d+", term) for term in model.terms):
            continue  # beside the terms b1 and b3, b2 is a column that the model lacks
        for j in range(len(model.terms)):
            subscript = get_coefficient_subscript(model, j)
            digits = "".join(str(ord(digit) - ord("₀")) for digit in subscript)
            for suffix in (subscript, digits, f"_{digits}", f"_{{{digits}}}"):
                yield stem + suffix, j
    if model.constant_column is not None:
        yield from ((spelling, model.constant_column) for spelling in INTERCEPT_SPELLINGS)
    if len(model.terms) == 2 and model.constant_column == 0:
        yield from [("α", 0), ("alpha", 0), ("β", 1), ("beta", 1), ("slope", 1)]
    for j, symbol in enumerate(list_coefficient_symbols(model, PARAMETER_ROLES)):
        yield symbol, j


def _group_columns_by_term(model: LinearModel) -> dict[str, list[int]]:
    """Return the columns of each term of the formula, such as all of a category's dummies."""
    labels = DesignLabels(model.design)
    columns_by_term: dict[tuple[str, str, str], list[int]] = {}
    for j in model.estimates.kept_columns:
        if nodes := [part.node for part in model.design.column_parts[j]]:
            name = ":".join(node.label for node in nodes)
            short_name = ":".join(unwrap_factor(node).label for node in nodes)
            key = name, short_name, labels.format_interaction(nodes)
            columns_by_term.setdefault(key, []).append(j)
    return {text: columns for texts, columns in columns_by_term.items() for text in texts}


def format_combination(restriction: Restriction, symbols: Sequence[str]) -> Math:
    """Return the left side of `restriction`, such as 2β₁ − β₂."""
    pieces: list[Math] = []
    for j, multiplier in sorted(restriction.multipliers.items()):
        if pieces:
            pieces.append(format_math(" − " if multiplier < 0 else " + "))
        elif multiplier < 0:
            pieces.append(format_math("−"))
        pieces.append(format_multiple(abs(multiplier), symbols[j]))
    return join_math("", pieces)


def split_ratio(number: Fraction) -> tuple[Fraction, int]:
    """Return `number` as a decimal over 1 or, if it has no exact one, as a ratio of integers."""
    if math.isfinite(count_decimal_places(number)):
        return number, 1
    return Fraction(number.numerator), number.denominator


def format_multiple(number: Fraction, symbol: str = "") -> Math:
    """Return `number`, or its product with `symbol`, unrounded: 0.5 × β₁, β₂ / 3 or 2 / 3."""
    numerator, denominator = split_ratio(number)
    product = format_value(numerator, MAX_DIGITS, fractions=False)
    if symbol:
        product = format_math(symbol) if numerator == 1 else format_math("{} × " + symbol, product)
    return product if denominator == 1 else format_fraction(product, format_math(str(denominator)))


def format_null_hypothesis(test: LinearHypothesisTest) -> list[Math]:
    """Return an equation for each restriction."""
    symbols = list_coefficient_symbols(test.model, PARAMETER_ROLES)
    return [
        format_math("H₀: {} = {}", format_combination(r, symbols), format_multiple(r.value))
        for r in test.restrictions
    ]


def describe_symbols(test: LinearHypothesisTest) -> str:
    """Say which term each symbol in the hypothesis belongs to."""
    model, labels = test.model, DesignLabels(test.model.design)
    symbols = list_coefficient_symbols(model, PARAMETER_ROLES)
    columns = sorted({j for restriction in test.restrictions for j in restriction.multipliers})
    meanings = (
        f"{symbols[j]} is the intercept"
        if not model.design.column_parts[j]
        else f"{symbols[j]} is the coefficient of {labels.format_term(j, in_sentence=True)}"
        for j in columns
    )
    return f"Here {format_list(meanings)}."


def format_model(model: LinearModel) -> str:
    """Return the model's formula, with labels in place of names."""
    formula, labels = model.design.spec.formula, DesignLabels(model.design)
    if not any(map(labels.has_label, formula.list_columns())):
        return formula.text
    terms = list(map(labels.format_interaction, formula.terms))
    if not formula.intercept:
        terms.insert(0, "0")
    return f"{labels.format_response()} ~ {' + '.join(terms) or '1'}"


def build_test_blocks(test: FTest) -> list[Block]:
    """Return what a test displays by itself."""
    blocks: list[Block] = []
    if isinstance(test, LinearHypothesisTest):
        blocks += [*format_null_hypothesis(test), describe_symbols(test)]
    if isinstance(test, NestedTest):
        blocks.append(build_model_grid(test))
    return [*blocks, _format_result(test), BulletList(format_warnings(test.warnings))]


def build_model_grid(test: NestedTest) -> Grid:
    models = {"Reduced": test.reduced_model, "Full": test.model}
    rows = [
        [
            name,
            format_model(m),
            f"{m.variation.df_residual:,}",
            to_decimal_numeral(m.variation.ssr).text,
        ]
        for name, m in models.items()
    ]
    symbol = test.model.design.notation.get_symbol(Role.RESIDUAL_SQUARES)
    return Grid(["Model", "Formula", format_math("df"), format_math(symbol)], rows, align="llrr")


def _format_result(test: FTest) -> str:
    if math.isnan(test.statistic):
        return f"F is undefined for {format_count(test.restriction_count, 'restriction')}."
    is_robust = isinstance(test, LinearHypothesisTest) and test.model.robust_kind
    label = f"F ({test.model.robust_kind} Wald test)" if is_robust else "F"
    return (
        f"{label} is {format_cell(test.statistic, 4)} on {test.df[0]:,} and {test.df[1]:,} degrees "
        f"of freedom, p-value {format_p_value(test.p_value)}"
    )

"""The traces of the F tests of nested models and of a linear hypothesis."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from fractions import Fraction

import numpy as np

from olsedu.core.reals import compute_sqrt
from olsedu.core.text import format_count
from olsedu.core.types import Array
from olsedu.document.steps import Step, Steps
from olsedu.explain.arithmetic import Arithmetic, format_calculation
from olsedu.explain.equations import list_coefficient_symbols
from olsedu.explain.hypotheses import (
    describe_symbols,
    format_combination,
    format_model,
    format_multiple,
    format_null_hypothesis,
    split_ratio,
)
from olsedu.explain.traces.conclusion import collect_steps
from olsedu.explain.traces.covariance import trace_vcov
from olsedu.explain.traces.distributions import trace_tail_area
from olsedu.explain.traces.kinds import (
    StepKind,
    UndefinedFigureError,
    create_step,
    format_ratio,
    require_defined,
)
from olsedu.explain.traces.matrices.products import create_product_step, format_dot_product
from olsedu.explain.traces.matrices.row_operations import EliminationRecord
from olsedu.explain.traces.matrix_format import format_array
from olsedu.explain.traces.variation import format_residual_df, trace_ssr
from olsedu.formula.restrictions import Restriction
from olsedu.linalg.elimination import append_identity
from olsedu.maths import (
    format_fraction,
    format_math,
    format_sqrt,
    join_math,
    subscript,
)
from olsedu.notation.roles import Role
from olsedu.regression.f_test import FTest
from olsedu.regression.hypothesis import (
    MAX_EXACT_RESTRICTIONS,
    LinearHypothesisTest,
    WaldStatistic,
    build_restriction_matrix,
)
from olsedu.regression.nested import NestedTest


def trace_test(test: FTest) -> Steps:
    return collect_steps(_iter_test_steps(test), test.warnings, test.warnings)


def _iter_test_steps(test: FTest) -> Iterator[Step]:
    if isinstance(test, NestedTest):
        yield from _trace_nested_test(test)
    elif isinstance(test, LinearHypothesisTest):
        yield from _trace_linear_hypothesis(test)
    q, df = test.df
    yield trace_tail_area(
        format_math("p = P(F ≥ {})", test.statistic),
        test.p_value,
        {"f": test.statistic, "k": q, "df": df},
        f"If the null hypothesis were true, F would follow its distribution on {q:,} and {df:,} "
        "degrees of freedom. p is the area beyond this F.",
    )


def _trace_nested_test(test: NestedTest) -> Iterator[Step]:
    symbol = test.model.design.notation.get_symbol(Role.RESIDUAL_SQUARES)
    for name, model in {"reduced": test.reduced_model, "full": test.model}.items():
        (step,) = trace_ssr(model)
        title = f"Fit the {name} model, {format_model(model)}, and find its {symbol}."
        yield replace(step, title=title, reason=f"Call it {symbol}_{name[0].upper()}.")

    (q, df), n = test.df, test.model.design.n
    yield create_step(
        StepKind.DEGREES_OF_FREEDOM,
        "Count the coefficients that the full model adds, and its degrees of freedom.",
        format_calculation("q", Arithmetic(n - df) - (n - df - q), q),
        format_residual_df(test.model),
        operands={"n": n, "p": n - df},
        value=df,
        reason="The null hypothesis is that the q added coefficients are all zero.",
    )
    require_defined(test.statistic)
    full, reduced = test.model.variation.ssr, test.model.variation.ssr + test.extra_squares
    formula = format_ratio("F = ", f"(({symbol}_R − {symbol}_F) / q)", f"({symbol}_F / df)")
    arithmetic = ((Arithmetic(reduced) - full) / q) / (Arithmetic(full) / df)
    yield create_step(
        StepKind.NESTED_F,
        f"F sets the fall in {symbol} for each added coefficient against what noise would give.",
        format_calculation(formula, arithmetic, (test.extra_squares / q) / (full / df)),
        operands={"ssr_reduced": reduced, "ssr_full": full, "q": q, "df": df},
        value=test.statistic,
    )


def _trace_linear_hypothesis(test: LinearHypothesisTest) -> Iterator[Step]:
    R, columns = build_restriction_matrix(test.restrictions)
    yield create_step(
        StepKind.HYPOTHESIS,
        f"State the null hypothesis, which has q = {format_count(len(R), 'restriction')}.",
        *format_null_hypothesis(test),
        format_array(R, "R"),
        operands={"terms": [test.model.terms[j] for j in columns]},
        value={"R": R, "c": [restriction.value for restriction in test.restrictions]},
        reason=f"{describe_symbols(test)} R has a row for each restriction, with its multiplier of "
        "each of them.",
    )
    yield _trace_differences(test)
    if test.wald is None:
        raise UndefinedFigureError
    yield from _trace_covariance(test, R, columns, test.wald)
    if len(R) == 1:
        yield _trace_single_restriction(test, test.wald)
    else:
        yield from _trace_joint_restrictions(test, test.wald)


def _trace_differences(test: LinearHypothesisTest) -> Step:
    beta, symbols = (
        test.model.estimates.detailed_solution.beta,
        list_coefficient_symbols(test.model),
    )
    lines = []
    for k, restriction in enumerate(test.restrictions):
        name = "d" if len(test.restrictions) == 1 else f"d{subscript(k + 1)}"
        formula = format_math(f"{name} = {{}}", format_combination(restriction, symbols))
        arithmetic = _express_combination(restriction, beta)
        if value := restriction.value:
            sign = " − " if value > 0 else " + "
            formula = join_math(sign, [formula, format_multiple(abs(value))])
            constant = _express_multiple(abs(value))
            arithmetic = arithmetic - constant if value > 0 else arithmetic + constant
        lines.append(format_calculation(formula, arithmetic, test.differences[k]))
    return create_step(
        StepKind.RESTRICTION_DIFFERENCES,
        "Put in the estimates, and see how far they miss each restriction.",
        *lines,
        operands={"coefficients": list(beta)},
        value=test.differences,
    )


def _express_combination(restriction: Restriction, beta: Sequence[Fraction]) -> Arithmetic:
    (j, multiplier), *others = sorted(restriction.multipliers.items())
    total = _express_multiple(multiplier, beta[j])
    for j, multiplier in others:
        term = _express_multiple(abs(multiplier), beta[j])
        total = total + term if multiplier > 0 else total - term
    return total


def _express_multiple(number: Fraction, estimate: Fraction | None = None) -> Arithmetic:
    """Return what `format_multiple` writes, with `estimate` in place of its symbol."""
    numerator, denominator = split_ratio(number)
    product = Arithmetic(numerator)
    if estimate is not None:
        product = Arithmetic(estimate) if numerator == 1 else product * estimate
    return product if denominator == 1 else product / denominator


def _trace_covariance(
    test: LinearHypothesisTest, R: Array, columns: list[int], wald: WaldStatistic
) -> Iterator[Step]:
    model = test.model
    kind = model.robust_kind or "classical"
    yield create_step(
        StepKind.COVARIANCE,
        f"Take V, the {kind} covariance of those estimates, from the fit.",
        format_array(wald.V, "V"),
        operands={"terms": [model.terms[j] for j in columns], "se": kind},
        value=wald.V,
        reason="Its diagonal holds the squares of their standard errors.",
        substeps=lambda: list(trace_vcov(model)),
    )
    title, symbol = "Find S, the covariance of d.", format_math("S = R V R′")
    if R.shape == (len(R), len(R)) and (np.identity(len(R)) == R).all():
        yield create_step(
            StepKind.COVARIANCE,
            f"{title} Each d is one estimate, less a constant, so S is V.",
            format_array(wald.S, symbol),
            operands={"R": R, "V": wald.V},
            value=wald.S,
        )
        return
    left = R @ wald.V
    yield create_product_step("Multiply V by R on the left.", format_math("RV"), R, wald.V, left)
    yield create_product_step(title, symbol, left, R.T, wald.S)


def _trace_single_restriction(test: LinearHypothesisTest, wald: WaldStatistic) -> Step:
    (d,), ((variance,),) = test.differences, wald.S
    t = d / compute_sqrt(variance)
    return create_step(
        StepKind.SINGLE_RESTRICTION_F,
        "t counts the standard errors by which the estimates miss, and F is its square.",
        format_calculation(
            format_math("t = {}", format_fraction(format_math("d"), format_sqrt(format_math("S")))),
            Arithmetic(d) / Arithmetic(variance).to_sqrt(),
            t,
        ),
        format_calculation("F = t²", Arithmetic(t).to_square(), wald.value),
        operands={"difference": d, "variance": variance},
        value=test.statistic,
    )


def _trace_inversion(S: Array) -> list[Step]:
    return list(EliminationRecord(append_identity(S), len(S), bar=len(S)).steps)


def _trace_joint_restrictions(test: LinearHypothesisTest, wald: WaldStatistic) -> Iterator[Step]:
    d, q = test.differences, test.restriction_count
    yield create_step(
        StepKind.INVERSE,
        "Invert S.",
        format_array(wald.inverse, "S⁻¹"),
        operands={"matrix": wald.S},
        value=wald.inverse,
        substeps=(lambda: _trace_inversion(wald.S)) if q <= MAX_EXACT_RESTRICTIONS else None,
    )
    v = wald.inverse @ d
    yield create_product_step(
        "Multiply the inverse by d.", format_math("v = S⁻¹d"), wald.inverse, d[:, None], v[:, None]
    )
    yield create_step(
        StepKind.WALD_F,
        "W measures the misses in units of their own uncertainty, and F is W per restriction.",
        format_dot_product("W = d′S⁻¹d = d′v", d, v, wald.value),
        format_calculation(
            format_ratio("F = ", "W", "q"), Arithmetic(wald.value) / q, wald.value / q
        ),
        operands={"wald_statistic": wald.value, "q": q},
        value=test.statistic,
    )

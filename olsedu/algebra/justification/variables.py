"""Random values for every variable, at which no two different expressions coincide."""

from collections.abc import Collection
from dataclasses import dataclass
from fractions import Fraction
from math import isqrt
from random import Random

import numpy as np

from olsedu.algebra.checking.context import ProofContext
from olsedu.algebra.justification.dual import INDEX_AXES, ROW_AXIS, Dual, Floats, create_dual
from olsedu.algebra.justification.moves import ErrorTerm, Move
from olsedu.algebra.numeric.sample import BETA_VECTOR_KEY, Sample
from olsedu.algebra.syntax.names import COEFFICIENT_COUNT, FREE_MATRICES

MAX_DRAWS = 40  # in search of values that satisfy the assumed inequalities
DENOMINATOR = 997


@dataclass(frozen=True, eq=False)
class Variables:
    """The values in sample, as dual numbers."""

    sample: Sample
    constrained_keys: Collection[str]  # the variables that conditions or assumptions determine
    is_random: bool  # whether y is α + βx + ε, with one value for each outcome of the errors
    has_derivatives: bool = True

    @property
    def row_count(self) -> int:
        return self.sample.row_count

    def get_number(self, label: str) -> Dual:
        if label == COEFFICIENT_COUNT.label:
            return create_dual(2)
        return self._get_variable(label, 1, ROW_AXIS)

    def get_column(self, label: str) -> Dual:
        if label == "y" and self.is_random:
            return self._simulate_response()
        return self._get_variable(f"{label}_i", self.row_count, INDEX_AXES["i"])

    def get_array(self, label: str, has_two_predictors: bool) -> Dual:
        """Return a vector or a matrix. X is a column of ones beside the predictors."""
        ones = create_dual([1] * self.row_count, ROW_AXIS)
        match label:
            case "I":
                return create_dual(1)
            case "1":
                return ones
            case "J":
                return ones * create_dual([1] * self.row_count)
            case "X":
                predictors = "xz" if has_two_predictors else "x"
                first, *others = np.eye(1 + len(predictors))
                design = ones * create_dual(first)
                for predictor, unit in zip(predictors, others, strict=True):
                    design += self.get_array(predictor, has_two_predictors) * create_dual(unit)
                return design
            case "x" | "y" | "z":
                return self.get_column(label).map_linear(
                    lambda array: array.swapaxes(INDEX_AXES["i"], ROW_AXIS)
                )
            case _ if label in FREE_MATRICES:
                entries = self._get_variable(f"matrix {label}", 4, ROW_AXIS).value
                size = isqrt(entries.size)
                return Dual(entries.reshape(1, 1, 1, 1, size, size))
        return self._get_variable(f"vector {label}", 2, ROW_AXIS)

    def _get_variable(self, key: str, count: int, axis: int) -> Dual:
        """Return a variable of count entries. One that a student has declared is drawn here."""
        values = self.sample.variables.get(key) or _draw_values(
            Random(f"{key} {self.row_count}"), count
        )
        variable = create_dual(values, axis)
        if key in self.constrained_keys and self.has_derivatives:
            return variable.add_error(ErrorTerm(None, key), variable.value.shape)
        return variable

    def _simulate_response(self) -> Dual:
        mean = self.get_number("alpha") + self.get_number("beta") * self.get_column("x")
        errors = _create_error_outcomes(self.row_count).reshape(-1, self.row_count, 1, 1, 1, 1)
        response = mean + self.get_number("sigma") * Dual(errors)
        if not self.has_derivatives:
            return response
        return response.add_error(ErrorTerm(Move.ERRORS, "y"), response.value.shape)


def draw_sample(context: ProofContext, row_count: int, seed: int) -> Sample:
    """Return a sample of row_count rows on which the assumptions of context hold."""
    template = next(context.select_samples(1), None) or next(context.iter_samples())
    indicators = context.reset_normalizer().indicator_columns
    generator = Random(seed)
    for attempt in range(MAX_DRAWS):
        is_signed = (seed + attempt) % 2 == 1
        variables = {
            key: _draw_values(
                generator, row_count if key.endswith("_i") else len(values), is_signed
            )
            for key, values in template.variables.items()
        }
        variables |= {f"matrix {label}": _draw_values(generator, 4) for label in FREE_MATRICES}
        variables["sigma"] = _draw_values(generator, 1)
        variables[BETA_VECTOR_KEY] = variables["alpha"] + variables["beta"]
        for column in indicators:
            variables[f"{column}_i"] = [Fraction(row % 2) for row in range(row_count)]
        if sample := context.solve_unknowns(Sample(row_count, variables)):
            return sample
    return template  # the assumptions are too narrow for random values


def _draw_values(generator: Random, count: int, is_signed: bool = False) -> list[Fraction]:
    """Return numbers of order 1, none of them near zero."""
    signs = (-1, 1) if is_signed else (1,)
    return [
        Fraction(generator.choice(signs) * generator.randint(300, 3_000), DENOMINATOR)
        for _ in range(count)
    ]


def _create_error_outcomes(row_count: int) -> Floats:
    """Return row_count + 1 equally likely outcomes of uncorrelated errors of mean 0 and variance 1.

    Their columns are random vectors that Gram–Schmidt makes orthogonal to 1 and to each other.
    """
    outcome_count = row_count + 1
    basis = [np.ones(outcome_count)]
    for vector in np.random.default_rng(0).normal(size=(row_count, outcome_count)):
        residual = vector - sum((vector * other).mean() * other for other in basis)
        basis.append(residual / np.sqrt((residual**2).mean()))
    return np.column_stack(basis[1:])

"""Small test samples, simplest first, that are identical on every machine."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from random import Random

import numpy as np
import sympy

from olsedu.algebra.errors import UndecidedError, UndefinedValueError
from olsedu.algebra.numeric.sample import BETA_VECTOR_KEY, Sample
from olsedu.algebra.numeric.values import Value, from_sympy
from olsedu.algebra.syntax.expansion import Expander
from olsedu.algebra.syntax.names import (
    DATA_COLUMNS,
    EXTRA_FREE_NUMBERS,
    FREE_MATRICES,
    FREE_VECTORS,
)
from olsedu.algebra.syntax.tree import Link, Setting, create_name
from olsedu.algebra.syntax.vocabulary import CORE_VOCABULARY, Vocabulary

# x and y for the first trials: integer means and slopes; then falling, flat and perfect lines.
FIXED_DATA = [
    ([1, 2, 6], [3, 10, 11]),
    ([1, 2, 3, 6], [9, 4, 6, 1]),
    ([-4, -3, 0, -1, -7], [-2, 3, -9, -6, -1]),
    ([-1, 0, 1], [1, -2, 1]),
    ([1, 3], [2, 8]),
    ([0, 1, 2], [5, 3, 1]),
]
# The free numbers for the first trials: distinct, and neither 0 nor 1, which could mask an error.
FIXED_NUMBERS = [
    {"alpha": 2, "beta": 5, "c": 7},
    {"alpha": 6, "beta": 15, "c": 21},
    {"alpha": -4, "beta": -10, "c": -14},
]
ROW_COUNTS = (3, 4, 5, 2, 3, 6, 4, 7, 3, 9, 4, 12)
SCALES = (1, Fraction(1, 10), 1, 100, Fraction(1, 1000))
POSITIVE_TRIAL_COUNT = 2  # the first trials draw only positive numbers
MINIMUM_TRIAL = 6  # has α = α̂, β = β̂ and c = ȳ, where strict inequalities fail
TRIAL_COUNT = 42

type Slot = tuple[str, int]  # a key of Sample.variables, and a position in its list


def generate_sample(
    trial: int, vocabulary: Vocabulary, indicator_columns: set[str]
) -> Sample | None:
    """Return the sample numbered trial, or None if one of its data columns is constant."""
    has_fixed_data = trial < len(FIXED_DATA)
    n = len(FIXED_DATA[trial][0]) if has_fixed_data else ROW_COUNTS[trial % len(ROW_COUNTS)]
    variables = {f"{label}_i": _draw_numbers(label, trial, n) for label in vocabulary.columns}
    variables |= {
        label: _draw_numbers(label, trial, 1)
        for label in (*vocabulary.numbers, *EXTRA_FREE_NUMBERS)
    }
    variables |= {f"vector {label}": _draw_numbers(label, trial, 2) for label in FREE_VECTORS}
    matrix_size = n if trial % 2 else 2
    variables |= {
        f"matrix {label}": _draw_numbers(label, trial, matrix_size**2) for label in FREE_MATRICES
    }
    variables[BETA_VECTOR_KEY] = _draw_numbers("vector", trial, 2)
    variables["sigma"] = [abs(variables["sigma"][0]) + 1]
    if has_fixed_data:
        x, y = FIXED_DATA[trial]
        variables |= {"x_i": list(map(Fraction, x)), "y_i": list(map(Fraction, y))}
    if trial < len(FIXED_NUMBERS):
        variables |= {label: [Fraction(value)] for label, value in FIXED_NUMBERS[trial].items()}
    for column in indicator_columns:
        variables[f"{column}_i"] = [Fraction(1 if (row + trial) % 3 else 0) for row in range(n)]
    sample = Sample(n, variables)
    if any(_is_constant_column(sample, column) for column in DATA_COLUMNS):
        return None
    return _move_to_minimum(sample) if trial == MINIMUM_TRIAL else sample


def widen_samples(samples: Iterable[Sample]) -> Iterator[Sample]:
    """Give X four columns, so that neither half of it is a single column."""
    predictors = ("x", "z", "x_3")
    column_count = 1 + len(predictors)
    for trial, sample in enumerate(samples):
        if sample.row_count > column_count:
            variables = sample.variables | {
                f"vector {label}": _draw_numbers(label, trial, column_count)
                for label in ("beta", *FREE_VECTORS)
            }
            variables["x_3_i"] = _draw_numbers("x_3", trial, sample.row_count)
            yield Sample(sample.row_count, variables, predictors)


def satisfy_assumptions(
    sample: Sample, assumptions: Sequence[Link], unknown_keys: Sequence[str]
) -> Sample | None:
    """Return sample adjusted so that the expanded assumptions hold, or None if that fails.

    unknown_keys has one key of sample.variables for each equation that is to be solved.
    """
    slots = _choose_slots(sample, unknown_keys)
    try:
        if slots:
            sample = _solve_slots(sample, [link for link in assumptions if link.is_equation], slots)
        is_satisfied = all(map(sample.satisfies_link, assumptions))
    except UndefinedValueError, UndecidedError, ValueError, IndexError:
        return None
    if not is_satisfied or any(_is_constant_column(sample, column) for column in "xy"):
        return None
    return sample


@lru_cache(maxsize=8192)  # each definition makes a new context, which draws the same numbers
def _draw_numbers(label: str, trial: int, count: int) -> list[Fraction]:
    generator = Random(f"{label} {trial}")
    scale = 1 if trial < 2 * len(FIXED_DATA) else generator.choice(SCALES)
    minimum = 1 if trial < POSITIVE_TRIAL_COUNT else -9
    return [Fraction(generator.randint(minimum, 9)) * scale for _ in range(count)]


def _is_constant_column(sample: Sample, column: str) -> bool:
    return len(set(sample.variables.get(f"{column}_i", ()))) == 1


def _move_to_minimum(sample: Sample) -> Sample:
    expand = Expander(CORE_VOCABULARY, Setting.SAMPLE)
    alpha, beta = (
        sample.evaluate_node(expand(create_name(label))).item()
        for label in ("alpha_hat", "beta_hat")
    )
    y_mean = sum(sample.variables["y_i"]) / Fraction(sample.row_count)
    return sample.with_variables(
        {"alpha": [alpha], "beta": [beta], "c": [y_mean], BETA_VECTOR_KEY: [alpha, beta]}
    )


def _choose_slots(sample: Sample, unknown_keys: Sequence[str]) -> list[Slot]:
    # Weights on two rows with equal x cannot satisfy two conditions, so repeats of x₁ come last.
    x = sample.variables.get("x_i")
    rows = sorted(range(sample.row_count), key=lambda row: row > 0 and (not x or x[row] == x[0]))
    slots: list[Slot] = []
    for key in unknown_keys:
        if key == BETA_VECTOR_KEY:
            slots += [(key, position) for position in range(1 + len(sample.predictors))]
        else:  # the next unused row of a column; a number occurs once, and so gets position 0
            used_count = [used_key for used_key, _ in slots].count(key)
            slots.append((key, rows[used_count % sample.row_count]))
    return slots


def _solve_slots(sample: Sample, equations: list[Link], slots: list[Slot]) -> Sample:
    """Solve equations that are linear in the slots. Each unit vector gives one column of A."""

    def fill_slots(numbers: Sequence[int | Fraction]) -> Sample:
        changes = {key: list(sample.variables[key]) for key, _ in slots}
        for (key, position), number in zip(slots, numbers, strict=True):
            changes[key][position] = Fraction(number)
        return sample.with_variables(changes)

    def evaluate_differences(numbers: Sequence[int]) -> Value:
        candidate = fill_slots(numbers)
        differences = [link.difference for link in equations if not link.difference.free_indices]
        entries = np.concatenate([candidate.evaluate_node(node).ravel() for node in differences])
        if not all(isinstance(entry, Fraction) for entry in entries):
            raise UndecidedError("The equations have a root in them.")
        return entries

    b = evaluate_differences([0] * len(slots))
    unit_vectors = np.identity(len(slots), int).tolist()
    a = sympy.Matrix([list(evaluate_differences(unit) - b) for unit in unit_vectors]).T
    solution, free_parameters = a.gauss_jordan_solve(sympy.Matrix(-b))
    return fill_slots(
        [from_sympy(number) for number in solution.subs(dict.fromkeys(free_parameters, 1))]
    )

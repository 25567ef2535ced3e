"""The statistics stand apart from the words: they give numbers and typed warnings."""

from fractions import Fraction

import numpy as np

import olsedu as ols
from olsedu.formula.warnings import DroppedRows
from olsedu.regression.normal_equations import (
    NormalEquations,
    compute_minimum_ssr,
    compute_ssr,
    solve_normal_equations,
)
from olsedu.regression.warnings import (
    ColumnRelation,
    PerfectFit,
    RedundantColumn,
    list_model_warnings,
)


def test_warnings_are_records_of_numbers():
    data = {"x": [1, 2, 3, 4, None], "z": [1, 3, 5, 7, 9], "y": [2, 4, 6, 8, 0]}
    fit = ols.lm("y ~ x + z", data)
    dropped, redundant, perfect = list_model_warnings(fit.model)
    assert dropped == DroppedRows(1, 5, {"x": 1})
    assert redundant == RedundantColumn(ColumnRelation("z", [(-1, None), (2, "x")]), None)
    assert isinstance(perfect, PerfectFit)
    assert "because z = −1 + 2·x." in fit.notes[1]


def test_the_textbook_method_stands_alone():
    X = np.array([[Fraction(1), Fraction(x)] for x in (1, 2, 3, 4)])
    y = np.array([2, 3, 5, 4])
    equations = NormalEquations(X.T @ X, X.T @ y, Fraction(int(y @ y)))
    beta, inversion = solve_normal_equations(equations)
    assert beta.tolist() == [Fraction(3, 2), Fraction(4, 5)]
    assert (inversion.inverse @ equations.xtx).tolist() == [[1, 0], [0, 1]]
    assert compute_minimum_ssr(equations, beta) == compute_ssr(equations, beta) == Fraction(9, 5)

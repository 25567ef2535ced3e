"""`Matrix`: exact linear algebra, in which every result can show its steps."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import repeat
from numbers import Integral, Number
from typing import Any, Literal

import numpy as np

from olsedu.api import matrix_arguments as arguments
from olsedu.api.matrix_results import Factorization, TracedFraction, TracedInteger, UnsolvableError
from olsedu.api.matrix_value import MatrixValue
from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.core.types import Array
from olsedu.data.matrices import convert_number
from olsedu.explain.traces.matrices import failures
from olsedu.explain.traces.matrices.history import Computation, Operation, link_operands
from olsedu.explain.traces.matrix_format import format_shape
from olsedu.linalg import factorizations, systems, two_by_two
from olsedu.linalg.cost import count_digits, enforce_digit_limit, enforce_entry_limit
from olsedu.linalg.product import multiply_matrices, sum_fractions
from olsedu.maths import format_math


class Matrix(MatrixValue):
    """An exact, immutable matrix. Each result has `.steps()`, which shows how it was computed.

    `@` multiplies matrices, `+` and `-` work entry by entry, and `*` and `/` take a number.
    Indexes start at 0, as in Python; the steps count rows from 1, as a textbook does.

    Parameters
    ----------
    data
        A list of rows, a numpy array, a data frame, a sympy matrix, or text such as "0 1; 2 1/3".
        A flat list is a column. The float 0.1 is taken as 1/10.
    name : str, optional
        What the steps call this matrix.

    Examples
    --------
    >>> A = Matrix("0 1; 2 3")
    >>> A.inv() @ A == Matrix.identity(2)
    True
    """

    @classmethod
    def identity(cls, size: int) -> Matrix:
        """Return the identity matrix I of `size` rows."""
        if not isinstance(size, Integral) or size < 1:
            raise OlseduError(f"size must be a positive integer; got {size!r}.")
        return cls._wrap_array(systems.create_identity(int(size)), format_math("I"))

    # Arithmetic

    @property
    def T(self) -> Matrix:
        """The transpose, whose columns are this matrix's rows."""
        computation = _link_history(Computation(Operation.TRANSPOSE, self._values.T), self)
        return Matrix._wrap_computation(computation, self._column_names, self._row_names)

    def __matmul__(self, other: Any) -> Matrix:
        other = _to_matrix(other, "Use * to multiply by a number.")
        arguments.require_product_shapes(self._values, other._values)
        product = multiply_matrices(self._values, other._values)
        computation = _link_history(Computation(Operation.PRODUCT, product), self, other)
        return Matrix._wrap_computation(computation, self._row_names, other._column_names)

    def __rmatmul__(self, other: Any) -> Matrix:
        return _to_matrix(other, "Use * to multiply by a number.") @ self

    def __add__(self, other: Any) -> Matrix:
        other = _to_matrix(other)
        arguments.require_equal_shapes(self._values, other._values, "add")
        return self._keep_names(Computation(Operation.SUM, self._values + other._values), other)

    def __radd__(self, other: Any) -> Matrix:
        if isinstance(other, int) and other == 0:  # with which the built-in sum starts
            return self
        return _to_matrix(other) + self

    def __sub__(self, other: Any) -> Matrix:
        other = _to_matrix(other)
        arguments.require_equal_shapes(self._values, other._values, "subtract")
        difference = self._values - other._values
        return self._keep_names(Computation(Operation.DIFFERENCE, difference), other)

    def __rsub__(self, other: Any) -> Matrix:
        return _to_matrix(other) - self

    def __mul__(self, factor: Any) -> Matrix:
        factor = _to_factor(factor)
        multiple = self._values * factor
        return self._keep_names(Computation(Operation.MULTIPLE, multiple, factor=factor))

    __rmul__ = __mul__

    def __truediv__(self, divisor: Any) -> Matrix:
        number = _to_factor(divisor)
        if number == 0:
            raise OlseduError("A matrix cannot be divided by 0.")
        return self * (1 / number)

    def __neg__(self) -> Matrix:
        return self * -1

    def __pow__(self, exponent: int) -> Matrix:
        arguments.require_square(self._values, "powers")
        if not isinstance(exponent, Integral) or abs(exponent) > limits.MAX_POWER:
            raise OlseduError(
                f"The exponent must be an integer from −{limits.MAX_POWER} to {limits.MAX_POWER}; "
                f"got {exponent!r}."
            )
        if exponent == 0:
            return Matrix.identity(len(self))
        base = self if exponent > 0 else self.inv()
        return reduce(Matrix.__matmul__, repeat(base, abs(exponent)))

    def trace(self) -> TracedFraction:
        """Return the sum of the diagonal: a Fraction with `steps()`."""
        arguments.require_square(self._values, "a trace")
        total = sum_fractions(self._values.diagonal())
        computation = Computation(Operation.TRACE, np.array([[total]]))
        return TracedFraction(total)._attach_history(_link_history(computation, self))

    def augment(self, other: Any) -> Matrix:
        """Return [A | other], to reduce by hand or with `rref`."""
        other = self._to_right_side(other, "augment")
        enforce_entry_limit(len(self), self.shape[1] + other.shape[1])
        values = np.hstack([self._values, other._values])
        computation = _link_history(
            Computation(Operation.AUGMENT, values, bar=self.shape[1]), self, other
        )
        return Matrix._wrap_computation(computation)

    # Row operations

    def swap_rows(self, first: int, second: int) -> Matrix:
        """Return the matrix with two rows exchanged."""
        i, k = self._resolve_row(first), self._resolve_row(second)
        M = self._values.copy()
        M[[i, k]] = M[[k, i]]
        return self._apply_row_operation(Operation.SWAP_ROWS, M, (i, k))

    def scale_row(self, row: int, factor: Any) -> Matrix:
        """Return the matrix with `row` multiplied by `factor`, which may be text such as "1/3"."""
        i, factor = self._resolve_row(row), _to_factor(factor)
        if factor == 0:
            raise OlseduError("factor cannot be 0: a row operation must be one that can be undone.")
        M = self._values.copy()
        M[i] *= factor
        return self._apply_row_operation(Operation.SCALE_ROW, M, (i, i), factor)

    def add_row_multiple(self, target: int, source: int, factor: Any) -> Matrix:
        """Return the matrix with `factor` × row `source` added to row `target`."""
        i, k, factor = self._resolve_row(target), self._resolve_row(source), _to_factor(factor)
        if i == k:
            raise OlseduError(
                f"target and source must be different rows; got {target} and {source}. "
                "To multiply one row, use scale_row."
            )
        M = self._values.copy()
        M[i] += factor * M[k]
        return self._apply_row_operation(Operation.ADD_ROW_MULTIPLE, M, (i, k), factor)

    # Elimination

    def rref(self) -> Matrix:
        """Return the reduced row echelon form."""
        reduced = systems.reduce_system(self._values).left
        computation = Computation(Operation.RREF, reduced, bar=self._computation.bar)
        return Matrix._wrap_computation(_link_history(computation, self), (), self._column_names)

    def rank(self) -> TracedInteger:
        """Return the number of independent columns: an int with `steps()`."""
        rank = systems.reduce_system(self._values).rank
        computation = Computation(Operation.RANK, np.array([[rank]], object))
        return TracedInteger(rank)._attach_history(_link_history(computation, self))

    def det(self) -> TracedFraction:
        """Return the determinant: a Fraction with `steps()`."""
        arguments.require_square(self._values, "a determinant")
        determinant = factorizations.compute_determinant(factorizations.factorize_lu(self._values))
        computation = Computation(Operation.DETERMINANT, np.array([[determinant]]))
        return TracedFraction(determinant)._attach_history(_link_history(computation, self))

    def inv(self, method: Literal["rows", "formula"] = "rows") -> Matrix:
        """Return the inverse, by row operations or, for a 2 × 2 matrix, by the "formula" ad − bc.

        A singular matrix raises an OlseduError, whose `steps()` show the missing pivot.
        """
        A = self._values
        arguments.require_square(A, "an inverse")
        if method not in ("rows", "formula"):
            raise OlseduError(f'method must be "rows" or "formula"; got {method!r}.')
        if method == "formula" and len(A) != 2:
            raise OlseduError(f"The formula ad − bc inverts a 2 × 2 matrix; got {format_shape(A)}.")
        operation = Operation.INVERSE if method == "rows" else Operation.INVERSE_BY_FORMULA
        system = systems.reduce_system(A, systems.create_identity(len(A)))
        if system.rank < len(A):
            cause = failures.describe_singularity(system)
            raise _create_error(
                f"The matrix is singular: it has no inverse. {cause}", operation, self
            )
        inverse = system.right
        if method == "formula":
            inverse = two_by_two.compute_adjugate(A) / two_by_two.compute_cross_difference(A)
        computation = _link_history(Computation(operation, inverse), self)
        return Matrix._wrap_computation(computation, self._column_names, self._row_names)

    def solve(self, b: Any) -> Matrix:
        """Return the one x for which Ax = b. Each column of `b` is a right side.

        With no solution, or with many, this raises an OlseduError that shows the contradictory row
        or the general solution. The error has `steps()` too.
        """
        b = self._to_right_side(b, "solve")
        system = systems.reduce_system(self._values, b._values)
        if contradiction := system.find_contradiction():
            cause = failures.describe_contradiction(system, *contradiction)
            message = f"The system has no solution. {cause} For the nearest Ax, use project."
            raise _create_error(message, Operation.SOLVE, self, b)
        if system.free_columns:
            solution = failures.describe_general_solution(system)
            message = f"The system has infinitely many solutions. {solution}"
            raise _create_error(message, Operation.SOLVE, self, b)
        computation = _link_history(
            Computation(Operation.SOLVE, system.get_particular_solution()), self, b
        )
        return Matrix._wrap_computation(computation, self._column_names, b._column_names)

    def nullspace(self) -> Matrix:
        """Return a basis of the solutions of Ax = 0, as columns: none, if x must be 0."""
        basis = systems.reduce_system(self._values).get_null_basis()
        computation = _link_history(Computation(Operation.NULLSPACE, basis), self)
        return Matrix._wrap_computation(computation, self._column_names)

    def project(self, b: Any) -> Matrix:
        """Return the combination of this matrix's columns that is nearest to `b`."""
        b = self._to_right_side(b, "project")
        projection = systems.project_onto_columns(self._values, b._values)
        computation = _link_history(Computation(Operation.PROJECTION, projection.p), self, b)
        return Matrix._wrap_computation(computation, self._row_names, b._column_names)

    # Factorisations

    def lu(self) -> Factorization[Matrix]:
        """Return P, L and U, for which PA = LU. L is unit lower triangular."""
        factors = factorizations.factorize_lu(self._values)
        return self._wrap_factors(Operation.LU, {"P": factors.P, "L": factors.L, "U": factors.U})

    def gram_schmidt(self) -> Factorization[Matrix]:
        """Return Q and R, for which A = QR. Q's columns are orthogonal, and R is unit triangular.

        The columns keep their lengths, so they stay exact. A dependent one becomes zero.
        """
        Q, R = factorizations.orthogonalize_columns(self._values)
        return self._wrap_factors(Operation.GRAM_SCHMIDT, {"Q": Q, "R": R})

    def _wrap_factors(
        self, operation: Operation, factors: Mapping[str, Array]
    ) -> Factorization[Matrix]:
        whole = _link_history(Computation(operation, self._values, factors=factors), self)
        parts = (
            link_operands(Computation(Operation.FACTOR, values, name=format_math(letter)), [whole])
            for letter, values in factors.items()
        )
        return Factorization(map(Matrix._wrap_computation, parts))._attach_history(whole)

    def _keep_names(self, computation: Computation, *others: Matrix) -> Matrix:
        linked = _link_history(computation, self, *others)
        return Matrix._wrap_computation(linked, self._row_names, self._column_names)

    def _resolve_row(self, index: object) -> int:
        return arguments.resolve_index(index, len(self), "row")

    def _apply_row_operation(
        self, operation: Operation, M: Array, rows: Sequence[int], factor: Fraction = Fraction(1)
    ) -> Matrix:
        bar = self._computation.bar
        computation = Computation(operation, M, rows=tuple(rows), factor=factor, bar=bar)
        return Matrix._wrap_computation(_link_history(computation, self), (), self._column_names)

    def _to_right_side(self, data: Any, method: str) -> Matrix:
        """Convert `data`. One line of text, such as "1 2", is a column if only that would fit."""
        other = _to_matrix(data)
        if isinstance(data, str) and len(self) > 1 and other.shape == (1, len(self)):
            other = Matrix._wrap_array(other._values.T)
        if not self._values.size or not other._values.size:
            shapes = f"{format_shape(self._values)} and {format_shape(other._values)}"
            raise OlseduError(f"{method} needs matrices that have entries; got {shapes}.")
        arguments.require_equal_row_counts(self._values, other._values, method)
        return other


def _link_history(computation: Computation, *operands: Matrix) -> Computation:
    enforce_digit_limit(count_digits(computation.value.flat))
    return link_operands(computation, [operand._computation for operand in operands])


def _create_error(message: str, operation: Operation, *operands: Matrix) -> UnsolvableError:
    attempt = _link_history(Computation(operation, operands[0]._values), *operands)
    return UnsolvableError(message)._attach_history(attempt)


def _to_matrix(data: Any, advice: str = "") -> Matrix:
    if isinstance(data, Number):
        raise OlseduError(f"A matrix is needed here; got the number {data}. {advice}".strip())
    return data if isinstance(data, Matrix) else Matrix(data)


def _to_factor(factor: Any) -> Fraction:
    if isinstance(factor, Matrix) and factor.shape == (1, 1):
        raise OlseduError("The factor is a 1 × 1 matrix. For its one entry, write [0, 0] after it.")
    if isinstance(factor, Matrix | list | tuple) or np.ndim(factor) > 0:
        raise OlseduError("The factor must be one number. To multiply two matrices, use A @ B.")
    return convert_number(factor, "The factor")

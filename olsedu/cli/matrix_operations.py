"""The operations of `olsedu matrix`, each with the arguments that it takes."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.core.text import format_count
lazy from olsedu.api.matrix import Matrix
lazy from olsedu.api.matrix_results import Traceable


@dataclass(frozen=True)
class MatrixOperation:
    """`apply` takes the first argument as a Matrix, and the others as text."""

    parameters: str
    description: str
    apply: Callable[..., Traceable]


def _parse_row(text: str, A: Matrix) -> int:
    """Return the index of a row that is counted from 1, as the steps count it."""
    if not re.fullmatch(r"[0-9]{1,9}", text) or not 1 <= int(text) <= len(A):
        raise OlseduError(f"A row must be a number from 1 to {len(A)}; got {text!r}.")
    return int(text) - 1


def _swap_rows(A: Matrix, first: str, second: str) -> Matrix:
    return A.swap_rows(_parse_row(first, A), _parse_row(second, A))


def _scale_row(A: Matrix, row: str, factor: str) -> Matrix:
    return A.scale_row(_parse_row(row, A), factor)


def _add_row_multiple(A: Matrix, target: str, source: str, factor: str) -> Matrix:
    return A.add_row_multiple(_parse_row(target, A), _parse_row(source, A), factor)


def _raise_to_power(A: Matrix, exponent: str) -> Matrix:
    if not re.fullmatch(r"[-+]?[0-9]{1,9}", exponent):
        raise OlseduError(f"The exponent must be an integer; got {exponent!r}.")
    return A ** int(exponent)


def _solve_least_squares(A: Matrix, response: str) -> Matrix:
    X, y = A.with_name("X"), Matrix(response, "y")
    if y.shape == (1, len(X)):  # typed on one line
        y = Matrix(y.T, "y")
    return (X.T @ X).inv() @ (X.T @ y)


OPERATIONS = {
    "inv": MatrixOperation("A", "The inverse", lambda A, method="rows": A.inv(method)),
    "solve": MatrixOperation("A b", "The solution of Ax = b", lambda A, b: A.solve(b)),
    "rref": MatrixOperation("A", "The reduced row echelon form", lambda A: A.rref()),
    "det": MatrixOperation("A", "The determinant", lambda A: A.det()),
    "trace": MatrixOperation("A", "The sum of the diagonal", lambda A: A.trace()),
    "rank": MatrixOperation("A", "The rank", lambda A: A.rank()),
    "nullspace": MatrixOperation("A", "A basis of the null space", lambda A: A.nullspace()),
    "lu": MatrixOperation("A", "The factorisation PA = LU", lambda A: A.lu()),
    "gram-schmidt": MatrixOperation("A", "Gram–Schmidt, A = QR", lambda A: A.gram_schmidt()),
    "project": MatrixOperation(
        "A b", "The projection of b on A's columns", lambda A, b: A.project(b)
    ),
    "least-squares": MatrixOperation("X y", "Least squares, (X′X)⁻¹X′y", _solve_least_squares),
    "transpose": MatrixOperation("A", "The transpose", lambda A: A.T),
    "multiply": MatrixOperation("A B", "The product", lambda A, B: A @ B),
    "add": MatrixOperation("A B", "The sum", lambda A, B: A + B),
    "subtract": MatrixOperation("A B", "The difference", lambda A, B: A - B),
    "scale": MatrixOperation("A k", "A multiple of a matrix", lambda A, k: A * k),
    "power": MatrixOperation("A n", "A power of a matrix", _raise_to_power),
    "swap-rows": MatrixOperation("A i j", "Swap rows i and j", _swap_rows),
    "scale-row": MatrixOperation("A i k", "Multiply row i by k", _scale_row),
    "add-row-multiple": MatrixOperation("A i j k", "Add k × row j to row i", _add_row_multiple),
}
SYNONYMS = {
    "inverse": "inv",
    "determinant": "det",
    "qr": "gram-schmidt",
    "t": "transpose",
    "mul": "multiply",
    "matmul": "multiply",
    "product": "multiply",
}


def resolve_operation(name: str) -> str:
    normalized = name.lower().replace("_", "-")
    normalized = SYNONYMS.get(normalized, normalized)
    if normalized not in OPERATIONS:
        raise create_unknown_name_error("matrix operation", name, OPERATIONS)
    return normalized


def apply_operation(name: str, arguments: Sequence[str], **options: str) -> Traceable:
    operation = OPERATIONS[name]
    expected_count = len(operation.parameters.split())
    if len(arguments) != expected_count:
        raise OlseduError(
            f"{name} takes {format_count(expected_count, 'argument')}, {operation.parameters}; got "
            f'{len(arguments)}. Put each matrix in quotes, with ; between its rows: "0 1; 2 3"'
        )
    first, *others = map(str.strip, arguments)
    return operation.apply(Matrix(first), *others, **options)

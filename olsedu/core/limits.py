"""Limits on input size, which are checked before memory is allocated."""

from olsedu.core.errors import OlseduError

MAX_ROWS = 10_000_000
MAX_PRINTED_ROWS = 10_000  # in one table of a trace
MAX_SUMMARISED_ROWS = 10**15  # the n of a fit from summary statistics
MAX_COLUMNS = 20_000  # in a table
MAX_CELLS = 200_000_000  # rows × columns, in a table or a design matrix
MAX_COEFFICIENTS = 300  # in a model; elimination takes time in proportion to their cube
MAX_ROUTE_COEFFICIENTS = 30  # in a trace by Gram–Schmidt, partialling out or gradient descent
MAX_HAT_MATRIX_ROWS = 500  # it has an exact entry for each pair of rows
MAX_HAT_MATRIX_COEFFICIENTS = 50
MAX_LEVELS = 300  # of one category
MAX_FORMULA_LENGTH = 10_000
MAX_NESTING_DEPTH = 40
MAX_POWER = 50
MAX_DIGITS = 100  # of one number
MAX_EXPONENT = 308  # of one number, in powers of ten
MAX_WORKING_DIGITS = 2_000  # of a column over one denominator, after powers and products
MAX_COLUMN_DIGITS = 2_000_000_000  # a column's working digits times its row count

MAX_MATRIX_ENTRIES = 1_000_000
MAX_MATRIX_DIGITS = 4_000  # of the numerator or the denominator of one entry
MAX_MATRIX_PIVOTS = 100  # the shorter side of a matrix that is eliminated or orthogonalised
MAX_MATRIX_COST = 5_000_000  # of one operation, in multiplications of short fractions
MAX_MATRIX_HISTORY = 1_000  # consecutive operations whose steps a matrix keeps

# The defaults of Steps.to_dict, which truncates the tree at these limits and does not raise.
DEFAULT_MAX_SUBSTEPS = 50  # under one step
DEFAULT_MAX_STEPS = 5_000  # in the whole tree
DEFAULT_EXPORT_TIMEOUT = 5.0  # seconds


def enforce_limit(count: float, limit: int, plural_noun: str, advice: str = "") -> None:
    """Raise OlseduError if `count` exceeds `limit`. `plural_noun` names what is counted: 'rows'."""
    if count > limit:
        raise OlseduError(
            f"Too many {plural_noun}: {count:,}, and the limit is {limit:,}. {advice}".strip()
        )

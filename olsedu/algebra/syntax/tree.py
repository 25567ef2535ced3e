"""The syntax tree of a line, which preserves the author's order of terms."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum, auto
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

INDICES = "ijk"


class Operator(StrEnum):
    """The kind of a node. A comment gives its notation, and its use of `label`."""

    NUMBER = auto()  # label: the digits
    NAME = auto()  # α, or xᵢ if it has an index
    ARRAY = auto()  # a named matrix or vector: X, y, β
    DATA_VECTOR = auto()  # a data column as a vector; label "1" is the column of ones
    MATRIX = auto()  # [a, b; c, d]; args: the entries by row; label: the column count

    ADD = auto()
    NEGATE = auto()
    MULTIPLY = auto()
    DIVIDE = auto()
    POWER = auto()  # label: the exponent
    SQRT = auto()
    ABS = auto()
    TRANSPOSE = auto()
    DETERMINANT = auto()
    TRACE = auto()  # once expanded, its second argument is the matrix's row count
    NORM = auto()
    DERIVATIVE = auto()  # args: the variable, then the operand
    CALL = auto()  # SSR(a, b); label: the function's name
    IMPLICIT_CALL = auto()  # SSR, with arguments inferred from the line

    SUM = auto()
    MEAN = auto()
    CENTERED_SUM = auto()  # Sxy
    Z_SCORE = auto()
    SAMPLE_VARIANCE = auto()
    SAMPLE_COVARIANCE = auto()
    SAMPLE_SD = auto()
    SAMPLE_CORRELATION = auto()
    HAT_ENTRY = auto()  # hᵢⱼ; args: xᵢ and xⱼ
    STANDARD_ERROR = auto()
    ESTIMATED_COVARIANCE = auto()  # a variance or a covariance, with σ̂ for σ
    T_STATISTIC = auto()  # t; args: the estimate and its hypothesised value

    EXPECTATION = auto()
    VARIANCE = auto()
    COVARIANCE = auto()
    SD = auto()
    CORRELATION = auto()
    ERROR_EXPECTATION = auto()  # E over the errors ε with x fixed; only in expanded trees
    AMBIGUOUS = auto()  # its argument has no one meaning; label: the reason

    # These exist only until the line's setting is resolved.
    UNRESOLVED_NAME = auto()  # X without an index: a column, a random variable or a matrix
    # Each of these markers records how its one argument was spelled.
    SLOPE = auto()  # β₁ or β₀, which unlike β is never the coefficient vector
    PARAMETER = auto()  # β
    TRIAL = auto()  # b, where it is not the notation's estimate
    ESTIMATE = auto()  # b, where it is
    SECOND_X = auto()  # x_{i2}, which unlike z is a predictor in the fit
    NUMBERED_X = auto()  # x₁ or x₂ without a row index; label: "x" or "X"
    DESCRIPTIVE = auto()  # s_xy, which unlike Cov(x, y) is always of the data
    POPULATION_MOMENT = auto()  # σ_XY, which is always of the population
    CONDITIONAL = auto()  # a moment given x

    # These exist only in tokens.
    FUNCTION = auto()  # a function's name; label: the operator that it applies
    DIFFERENTIAL = auto()  # d or ∂; with args, the variables of a prefix such as ∂/∂β
    INVERSE = auto()  # inv


# The operator that each sample statistic becomes when its arguments are random variables.
POPULATION_OPERATORS = {
    Operator.SAMPLE_VARIANCE: Operator.VARIANCE,
    Operator.SAMPLE_COVARIANCE: Operator.COVARIANCE,
    Operator.SAMPLE_SD: Operator.SD,
    Operator.SAMPLE_CORRELATION: Operator.CORRELATION,
    Operator.EXPECTATION: Operator.EXPECTATION,
}
ROW_SUMS = frozenset({Operator.SUM, Operator.MEAN, Operator.CENTERED_SUM})
# These range over the rows, so they bind their index.
BINDERS = ROW_SUMS.union(POPULATION_OPERATORS.keys(), POPULATION_OPERATORS.values())
VARIABLES = frozenset({Operator.NAME, Operator.ARRAY, Operator.DATA_VECTOR})


class Setting(StrEnum):
    """What the letters of a line denote."""

    SAMPLE = auto()  # a data set
    POPULATION = auto()  # random variables
    MODEL = auto()  # data whose errors are random
    MATRIX = auto()  # matrices
    DESIGN = auto()  # matrices, where X is a column of ones and the column x
    # SAMPLE, MODEL and DESIGN, for the regression of y on x and z
    TWO_PREDICTOR_SAMPLE = auto()
    TWO_PREDICTOR_MODEL = auto()
    TWO_PREDICTOR_DESIGN = auto()

    @property
    def has_matrices(self) -> bool:
        return self is Setting.MATRIX or self.is_design

    @property
    def is_design(self) -> bool:
        return self in (Setting.DESIGN, Setting.TWO_PREDICTOR_DESIGN)

    @property
    def is_model(self) -> bool:
        return self in (Setting.MODEL, Setting.TWO_PREDICTOR_MODEL)

    @property
    def has_two_predictors(self) -> bool:
        return self in TWO_PREDICTOR_SETTINGS.values()


TWO_PREDICTOR_SETTINGS = {
    Setting.SAMPLE: Setting.TWO_PREDICTOR_SAMPLE,
    Setting.MODEL: Setting.TWO_PREDICTOR_MODEL,
    Setting.MATRIX: Setting.TWO_PREDICTOR_DESIGN,
    Setting.DESIGN: Setting.TWO_PREDICTOR_DESIGN,
}


class Relation(StrEnum):
    EQUAL = "="
    LESS = "<"
    GREATER = ">"
    LESS_EQUAL = "≤"
    GREATER_EQUAL = "≥"
    NOT_EQUAL = "≠"

    @property
    def is_ascending(self) -> bool:
        return self in (Relation.LESS, Relation.LESS_EQUAL)

    @property
    def is_strict(self) -> bool:
        """Whether it is false for equal sides."""
        return self in (Relation.LESS, Relation.GREATER, Relation.NOT_EQUAL)


@dataclass(frozen=True)
class Expression:
    """An immutable node: `operator` applied to `args`."""

    operator: Operator
    args: tuple[Expression, ...] = ()
    label: str = ""
    index: str = ""  # the i of xᵢ, or the index that a sum binds

    def __hash__(self) -> int:
        return self._hash

    @cached_property
    def _hash(self) -> int:
        return hash((self.operator, self.args, self.label, self.index))

    @cached_property
    def free_indices(self) -> frozenset[str]:
        """The indices that no sum binds."""
        indices = frozenset[str]().union(*(arg.free_indices for arg in self.args))
        return indices - {self.index} if self.operator in BINDERS else indices | set(self.index)

    @cached_property
    def size(self) -> int:
        return 1 + sum(arg.size for arg in self.args)

    @cached_property
    def depth(self) -> int:
        return 1 + max((arg.depth for arg in self.args), default=0)

    @cached_property
    def names(self) -> frozenset[str]:
        """The labels of all names and arrays in the tree."""
        labels = [self.label] if self.operator in (Operator.NAME, Operator.ARRAY) else []
        return frozenset(labels).union(*(arg.names for arg in self.args))

    @cached_property
    def operators(self) -> frozenset[Operator]:
        """All operators in the tree."""
        return frozenset([self.operator]).union(*(arg.operators for arg in self.args))

    @property
    def has_array(self) -> bool:
        return Operator.ARRAY in self.operators

    @property
    def has_derivative(self) -> bool:
        return Operator.DERIVATIVE in self.operators

    @cached_property
    def is_random(self) -> bool:
        """Whether it contains an error term outside every expectation."""
        return self.label == "epsilon" or (
            self.operator is not Operator.ERROR_EXPECTATION
            and any(arg.is_random for arg in self.args)
        )

    def iter_nodes(self) -> Iterator[Expression]:
        """Yield every node of the tree, in pre-order."""
        yield self
        for arg in self.args:
            yield from arg.iter_nodes()

    def map_args(self, transform: Callable[[Expression], Expression]) -> Expression:
        """Return this node with transform applied to each argument."""
        args = tuple(map(transform, self.args))
        return (
            self if args == self.args else Expression(self.operator, args, self.label, self.index)
        )

    def substitute_nodes(self, replacements: dict[Expression, Expression]) -> Expression:
        """Apply all replacements simultaneously."""
        if self in replacements:
            return replacements[self]
        return self.map_args(lambda arg: arg.substitute_nodes(replacements))

    def swap_index(self, index: str) -> Expression:
        """Exchange i and index throughout. Bound indices swap too, so none is captured."""
        if index in ("i", ""):
            return self
        swapped = {"i": index, index: "i"}.get(self.index, self.index)
        return replace(self.map_args(lambda arg: arg.swap_index(index)), index=swapped)

    def to_sqrt(self) -> Expression:
        return Expression(Operator.SQRT, (self,))

    def to_transpose(self) -> Expression:
        return Expression(Operator.TRANSPOSE, (self,))

    def __add__(self, other: Expression) -> Expression:
        return Expression(Operator.ADD, (self, other))

    def __neg__(self) -> Expression:
        return Expression(Operator.NEGATE, (self,))

    def __sub__(self, other: Expression) -> Expression:
        return self + -other

    def __mul__(self, other: Expression) -> Expression:
        return Expression(Operator.MULTIPLY, (self, other))

    def __truediv__(self, other: Expression) -> Expression:
        return Expression(Operator.DIVIDE, (self, other))

    def __pow__(self, exponent: int | Fraction) -> Expression:
        return Expression(Operator.POWER, (self,), str(exponent))


def apply_operator(operator: Operator, *args: Expression) -> Expression:
    return Expression(operator, args)


def mark_ambiguous(node: Expression, reason: str) -> Expression:
    return Expression(Operator.AMBIGUOUS, (node,), reason)


def create_number(value: int | str) -> Expression:
    return Expression(Operator.NUMBER, label=str(value))


def create_name(label: str, index: str = "") -> Expression:
    return Expression(Operator.NAME, label=label, index=index)


def create_array(label: str) -> Expression:
    return Expression(Operator.ARRAY, label=label)


def create_data_vector(label: str) -> Expression:
    return Expression(Operator.DATA_VECTOR, label=label)


def create_sum(summand: Expression, index: str = "i") -> Expression:
    return Expression(Operator.SUM, (summand,), index=index)


def create_mean(column: Expression) -> Expression:
    return Expression(Operator.MEAN, (column,), index=column.index)


def add_terms(terms: Sequence[Expression]) -> Expression:
    if not terms:
        return ZERO
    return terms[0] if len(terms) == 1 else Expression(Operator.ADD, tuple(terms))


def multiply_factors(factors: Sequence[Expression]) -> Expression:
    if not factors:
        return ONE
    return factors[0] if len(factors) == 1 else Expression(Operator.MULTIPLY, tuple(factors))


def list_operands(node: Expression, operator: Operator) -> list[Expression]:
    """Return the operands of nested sums or products: a, b and c for (ab)c. Otherwise, node."""
    if node.operator is not operator:
        return [node]
    return [operand for arg in node.args for operand in list_operands(arg, operator)]


ZERO, ONE = create_number(0), create_number(1)
N, ALPHA, BETA = create_name("n"), create_name("alpha"), create_name("beta")
ALPHA_HAT, BETA_HAT = create_name("alpha_hat"), create_name("beta_hat")
BETA_2, BETA_HAT_2 = create_name("beta_2"), create_name("beta_hat_2")  # of the second predictor
SIGMA, SIGMA_HAT = create_name("sigma"), create_name("sigma_hat_")
ESTIMATE_LABELS = {"alpha": "alpha_hat", "beta": "beta_hat", "beta_2": "beta_hat_2"}
COEFFICIENT_LABELS = frozenset({*ESTIMATE_LABELS, *ESTIMATE_LABELS.values()})


class Link(NamedTuple):
    """One equation or inequality."""

    left: Expression
    relation: Relation
    right: Expression

    @property
    def sides(self) -> tuple[Expression, Expression]:
        return self.left, self.right

    @property
    def is_equation(self) -> bool:
        return self.relation is Relation.EQUAL

    @property
    def difference(self) -> Expression:
        """The side claimed to be greater minus the other; left − right for = and ≠."""
        return self.right - self.left if self.relation.is_ascending else self.left - self.right

    @property
    def assumes_distinct_rows(self) -> bool:
        """Whether it is about a moment of two rows, such as Cov(yᵢ, yⱼ), which implies i ≠ j."""
        moments = {Operator.EXPECTATION, Operator.COVARIANCE, Operator.CORRELATION}
        moments |= {Operator.ERROR_EXPECTATION, Operator.VARIANCE}
        difference = self.difference
        return len(difference.free_indices) > 1 and any(
            node.operator in moments and len(node.free_indices) > 1
            for node in difference.iter_nodes()
        )

    def map_sides(self, transform: Callable[[Expression], Expression]) -> Link:
        return Link(transform(self.left), self.relation, transform(self.right))


@dataclass(frozen=True)
class Chain:
    """A whole line, such as a = b ≤ c."""

    sides: tuple[Expression, ...]
    relations: tuple[Relation, ...]
    setting: Setting = Setting.SAMPLE
    # Whether α and β were spelled as parameters, where trial values have other symbols.
    has_parameters: bool = field(default=False, compare=False, kw_only=True)

    @property
    def links(self) -> list[Link]:
        return list(map(Link, self.sides[:-1], self.relations, self.sides[1:], strict=True))

    @property
    def is_equation(self) -> bool:
        """Whether every relation is =."""
        return set(self.relations) == {Relation.EQUAL}

    @property
    def root(self) -> Expression:
        """One node over all the sides, for querying the line's names and operators."""
        return Expression(Operator.ADD, self.sides)

    def map_sides(self, transform: Callable[[Expression], Expression]) -> Chain:
        return replace(self, sides=tuple(map(transform, self.sides)))

    def split_links(self) -> list[Chain]:
        """Return each link as a chain of its own, in the same setting."""
        return [Chain(link.sides, (link.relation,), self.setting) for link in self.links]

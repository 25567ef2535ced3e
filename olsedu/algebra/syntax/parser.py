"""A recursive-descent parser for lines of algebra. The text is never executed.

line    = sum (relation sum)*
sum     = term (("+" | "-") term)*
term    = factor (("*" | "/" | nothing) factor)*     for the operands of Σ and ∂/∂β, see scope.py
factor  = atom ("^" exponent | "'")*
atom    = number | name | function bracket | bracket | "|" sum "|" | matrix
"""

from collections.abc import Callable
from fractions import Fraction
from math import prod
from typing import Concatenate

from olsedu.algebra.budget import MAX_NESTED_POWER, require_at_most
from olsedu.algebra.errors import UnreadableError
from olsedu.algebra.syntax.disambiguation import DIFFERENTIAL, GIVEN_X, resolve_tokens
from olsedu.algebra.syntax.scope import TermFactor, apply_derivatives, bind_index, build_term
from olsedu.algebra.syntax.tokenizer import LineToken, tokenize_line
from olsedu.algebra.syntax.tree import (
    BINDERS,
    ONE,
    POPULATION_OPERATORS,
    Chain,
    Expression,
    Operator,
    Relation,
    add_terms,
)
from olsedu.algebra.syntax.vocabulary import Vocabulary
from olsedu.core import limits

RELATIONS = tuple(Relation)
CLOSING_BRACKETS = {"(": ")", "[": "]", "{": "}"}
BINARY_FUNCTIONS = (
    Operator.SAMPLE_COVARIANCE,
    Operator.SAMPLE_CORRELATION,
    Operator.ESTIMATED_COVARIANCE,
    Operator.DERIVATIVE,
)
# The operator that each standard deviation becomes with two arguments, and when it is squared.
SECOND_MOMENTS = {
    Operator.SAMPLE_SD: (Operator.SAMPLE_COVARIANCE, Operator.SAMPLE_VARIANCE),
    Operator.STANDARD_ERROR: (Operator.ESTIMATED_COVARIANCE, Operator.ESTIMATED_COVARIANCE),
}
MAX_MATRIX_SIZE = 3
INVALID_EXPONENT = "An exponent must be a whole number or a half, such as 2 or -1/2."


def parse_line(text: str, vocabulary: Vocabulary) -> Chain:
    """Return the tree of text as written, with its setting not yet resolved."""
    return LineParser(resolve_tokens(tokenize_line(text, vocabulary), vocabulary)).parse_chain()


def _limit_recursion[**Args, Result](
    rule: Callable[Concatenate[LineParser, Args], Result],
) -> Callable[Concatenate[LineParser, Args], Result]:
    """Limit the depth of a recursive grammar rule. Each bracket enters two such rules."""

    def apply_rule(parser: LineParser, /, *args: Args.args, **kwargs: Args.kwargs) -> Result:
        parser.depth += 1
        require_at_most(parser.depth / 2, limits.MAX_NESTING_DEPTH, "levels of nesting")
        result = rule(parser, *args, **kwargs)
        parser.depth -= 1
        return result

    return apply_rule


class LineParser:
    def __init__(self, tokens: list[LineToken]) -> None:
        self.tokens = tokens
        self.position = 0
        self.depth = 0
        self.open_delimiters: list[str] = []  # the stack of unclosed brackets and bars

    def get_token(self, offset: int = 0) -> LineToken:
        """Look ahead by offset. Past the end, the token's text is empty."""
        position = self.position + offset
        return self.tokens[position] if position < len(self.tokens) else LineToken("")

    def consume_token(self, *texts: str) -> str:
        """Consume and return the next token's text if it is one of texts; otherwise return ""."""
        text = self.get_token().text
        if text not in texts:
            return ""
        self.position += 1
        return text

    def require_token(self, text: str) -> None:
        if not self.consume_token(text):
            raise self.create_syntax_error(repr(text))

    def create_syntax_error(self, expected: str) -> UnreadableError:
        actual = self.get_token().text
        if actual in ("≈", "⇒"):
            return UnreadableError(
                f"{actual!r} cannot be checked. Write one exact statement a line."
            )
        if not actual:
            return UnreadableError(f"The line ends where {expected} should come.")
        location = f" after {self.get_token(-1).text!r}" if self.position else ""
        return UnreadableError(f"Found {actual!r}{location}, where {expected} should come.")

    def parse_chain(self) -> Chain:
        sides, relations = [self.parse_sum()], []
        while relation := self.consume_token(*RELATIONS):
            relations.append(Relation(relation))
            if relations == [Relation.EQUAL] and self.consume_token("±"):
                sides = [_to_magnitude(sides[0]), _to_magnitude(self.parse_term())]
                break
            sides.append(self.parse_sum())
        if self.get_token().text:
            raise self.create_syntax_error("'=', an operator or the end of the line")
        chain = Chain(tuple(sides), tuple(relations))
        if Operator.DIFFERENTIAL in chain.root.operators:
            raise UnreadableError("A derivative lacks its operand, as in d/dbeta (...).")
        nested_power = _compute_nested_power(chain.root)
        require_at_most(nested_power, MAX_NESTED_POWER, "powers of powers, multiplied together")
        return chain

    def parse_sum(self) -> Expression:
        terms = [self.parse_term(self.consume_token("+", "-"))]
        while sign := self.consume_token("+", "-"):
            terms.append(self.parse_term(sign))
        return add_terms(terms)

    def parse_term(self, sign: str = "") -> Expression:
        factors = self.parse_factor("")
        while True:
            separator = self.consume_token("*", "/")
            if not separator and not factors[-1].is_prefix:
                if not self.is_at_atom():
                    break
                if self.get_token().text[:1] in "0123456789.":
                    raise self.create_syntax_error("an operator, such as * or ^,")
            factors += self.parse_factor(separator)
        term = build_term(factors)
        return -term if sign == "-" else term

    def is_at_atom(self) -> bool:
        token = self.get_token()
        is_opening_bar = token.text in ("|", "‖") and token.text not in self.open_delimiters[-1:]
        return bool(token.node) or token.text in (*CLOSING_BRACKETS, "sum") or is_opening_bar

    @_limit_recursion
    def parse_factor(self, separator: str) -> list[TermFactor]:
        if sign := self.consume_token("-", "+"):
            first, *rest = self.parse_factor(separator)
            if sign == "+":
                return [first, *rest]
            if first.is_prefix:
                return [TermFactor(separator, -ONE), first, *rest]
            return [TermFactor(separator, -first.node), *rest]
        if self.consume_token("sum"):
            return self.parse_sum_call(separator)
        node = self.parse_atom()
        is_bare_sigma = node.operator is Operator.SUM and not node.args
        if is_bare_sigma or node.operator is Operator.DIFFERENTIAL:
            return [TermFactor(separator, node, is_prefix=True)]
        return [TermFactor(separator, self.parse_powers(node))]

    def parse_sum_call(self, separator: str) -> list[TermFactor]:
        """sum(a) is a call, but in sum(a - b)^2 and sum(a - b)(c - d), sum is a prefix like Σ."""
        argument = self.parse_bracket()
        following = self.get_token()
        continues_summand = (
            following.text == "^"
            or (following.text, self.get_token(1).text) == ("*", "(")
            or bool(following.node and following.node.free_indices)
        )
        if following.text == "(" or (argument.operator is Operator.ADD and continues_summand):
            prefix = TermFactor(separator, Expression(Operator.SUM), is_prefix=True)
            return [prefix, TermFactor("", self.parse_powers(argument))]
        return [
            TermFactor(
                separator, self.parse_powers(bind_index(Expression(Operator.SUM, (argument,))))
            )
        ]

    def parse_powers(self, base: Expression) -> Expression:
        """Apply the exponents and transposes that follow base."""
        while mark := self.consume_token("^", "'"):
            if mark == "'":
                base = base.to_transpose()
            else:
                exponent = self.parse_exponent()
                is_symbolic = base.names or Operator.UNRESOLVED_NAME in base.operators
                max_exponent = limits.MAX_POWER if is_symbolic else MAX_NESTED_POWER
                require_at_most(abs(exponent), max_exponent, "factors in a power")
                base = base**exponent
            require_at_most(base.depth, limits.MAX_NESTING_DEPTH, "levels of nesting")
        return base

    @_limit_recursion
    def parse_exponent(self) -> Fraction:
        sign = -1 if self.consume_token("-", "+") == "-" else 1
        value = _evaluate_exponent(self.parse_atom())
        if self.consume_token("^"):
            power = self.parse_exponent()
            if value < 1 or power < 0 or power.denominator > 1:
                raise UnreadableError(INVALID_EXPONENT)
            require_at_most(power, 10, "powers of powers")
            value = value ** int(power)
        if value.denominator > 2:
            raise UnreadableError(INVALID_EXPONENT)
        return sign * value

    @_limit_recursion
    def parse_atom(self) -> Expression:
        text, node = self.get_token()
        if text in CLOSING_BRACKETS:
            return self.parse_bracket()
        if bar := self.consume_token("|", "‖"):
            self.open_delimiters.append(bar)
            operand = self.parse_sum()
            self.require_token(self.open_delimiters.pop())
            return Expression(Operator.ABS if bar == "|" else Operator.NORM, (operand,))
        if not node:
            raise self.create_syntax_error("a number, a name or a bracket")
        self.position += 1
        if node.operator is Operator.CALL:
            return self.parse_call(node)
        if node.operator is Operator.FUNCTION:
            return self.parse_function(text, Operator(node.label))
        return node

    def parse_function(self, name: str, operator: Operator) -> Expression:
        """Parse what follows the name of a function."""
        if operator is Operator.DIVIDE:
            return self.parse_fraction()
        if operator is Operator.DIFFERENTIAL:
            return self.parse_derivative()
        if operator is Operator.SQRT:
            following = self.get_token().text
            if following == "[" and self.get_token(2).text == "]":
                raise UnreadableError("Only square roots are in the notation.")
            if following not in CLOSING_BRACKETS:
                radicand = self.parse_term() if following in ("Σ", "sum") else self.parse_atom()
                return radicand.to_sqrt()
        is_matrix_function = operator in (Operator.DETERMINANT, Operator.TRACE)
        if is_matrix_function and self.get_token().node:  # det H
            return Expression(operator, (self.parse_powers(self.parse_atom()),))
        if operator in SECOND_MOMENTS and self.consume_token("^"):
            if self.parse_exponent() != 2:
                raise UnreadableError(f"Write the exponent after the bracket of {name}.")
            _, operator = SECOND_MOMENTS[operator]
        args = self.parse_arguments()
        if operator in SECOND_MOMENTS and len(args) == 2:
            operator, _ = SECOND_MOMENTS[operator]
        if operator is Operator.SAMPLE_COVARIANCE and len(args) == 1:  # a covariance matrix
            operator = Operator.SAMPLE_VARIANCE
        if operator is Operator.ESTIMATED_COVARIANCE and len(args) == 1:
            args *= 2
        if operator in BINARY_FUNCTIONS and len(args) != 2:
            raise UnreadableError(f"{name} takes two arguments.")
        if operator not in BINARY_FUNCTIONS and len(args) != 1:
            raise UnreadableError(f"{name} takes one argument.")
        if operator is Operator.DERIVATIVE:
            operand, variable = args
            return Expression(Operator.DERIVATIVE, (variable, operand))
        if operator is Operator.INVERSE:
            return args[0] ** -1
        node = Expression(operator, args)
        # A moment of two rows, such as Cov(yᵢ, yⱼ), is over the errors and binds neither index.
        is_error_moment = operator in POPULATION_OPERATORS and len(node.free_indices) > 1
        if operator in BINDERS and not is_error_moment:
            node = bind_index(node)
        return Expression(Operator.CONDITIONAL, (node,)) if self.consume_token(GIVEN_X) else node

    def parse_rows(self) -> list[list[Expression]]:
        """Parse a bracket, in which commas separate entries and semicolons separate rows."""
        opening = self.consume_token(*CLOSING_BRACKETS)
        if not opening:
            raise self.create_syntax_error("a bracket")
        self.open_delimiters.append(opening)
        rows = [[self.parse_sum()]]
        while separator := self.consume_token(",", ";"):
            if separator == ";":
                rows.append([])
            rows[-1].append(self.parse_sum())
        self.require_token(CLOSING_BRACKETS[self.open_delimiters.pop()])
        return rows

    def parse_arguments(self) -> tuple[Expression, ...]:
        return tuple(node for row in self.parse_rows() for node in row)

    def parse_bracket(self) -> Expression:
        """Parse a bracketed expression or a matrix literal."""
        opening, first = self.get_token().text, self.get_token(1).text
        rows = self.parse_rows()
        if len(rows) == len(rows[0]) == 1:
            return rows[0][0]
        if opening != "[":
            raise UnreadableError(
                "A comma is out of place. Decimals take a point; matrices take [ ]."
            )
        if len(rows) == 1 and first == "[":  # [[a, b], [c, d]]
            rows = [list(row.args) if row.operator is Operator.MATRIX else [row] for row in rows[0]]
        if len({len(row) for row in rows}) > 1:
            raise UnreadableError("The rows of a matrix must be equally long.")
        require_at_most(
            max(len(rows), len(rows[0])), MAX_MATRIX_SIZE, "rows or columns in a written matrix"
        )
        return Expression(
            Operator.MATRIX, tuple(entry for row in rows for entry in row), str(len(rows[0]))
        )

    def parse_fraction(self) -> Expression:
        r"""Parse the arguments of \frac."""
        if self.get_token().text == "{" and self.get_token(1).node == DIFFERENTIAL:
            self.position += 2
            return self.parse_derivative(in_braces=True)
        return self.parse_atom() / self.parse_atom()

    def parse_derivative(self, in_braces: bool = False) -> Expression:
        r"""Parse ∂f/∂β, ∂²f/∂α∂β or the prefix ∂/∂β, after the first ∂. in_braces is for \frac."""
        order = self.parse_exponent() if self.consume_token("^") else 1
        divider = "}{" if in_braces else "/"
        operands = []
        if self.get_token().text != divider[0]:
            operands = [self.parse_sum() if in_braces else self.parse_numerator()]
        for character in divider:
            self.require_token(character)
        is_enclosed = in_braces or self.consume_token("(")
        variables: list[Expression] = []
        while self.get_token().node == DIFFERENTIAL and len(variables) < order:
            self.position += 1
            variable = self.parse_atom()
            if self.consume_token("'") and order == 1:  # in ∂β∂β′ the prime changes nothing
                variable = variable.to_transpose()
            repeat_count = min(int(self.parse_exponent()), 3) if self.consume_token("^") else 1
            variables += [variable] * repeat_count
        if len(variables) != order or order not in (1, 2):
            raise UnreadableError("Write a derivative like dSSR/dbeta or d/dbeta (...).")
        if is_enclosed:
            self.require_token("}" if in_braces else ")")
        if not operands:
            return Expression(Operator.DIFFERENTIAL, tuple(variables))
        return apply_derivatives(variables, operands[0])

    def parse_numerator(self) -> Expression:
        """Parse the factors between ∂ and /, as in ∂e′e/∂β or ∂Σeᵢ²/∂β."""
        factors = self.parse_factor("")
        while self.is_at_atom():
            factors += self.parse_factor("")
        return build_term(factors)

    def parse_call(self, function: Expression) -> Expression:
        """Parse what follows a function's name: SSR(a, b), the derivative SSR′(c), or nothing."""
        order = next((k for k in range(3) if self.get_token(k).text != "'"), 0)
        if self.get_token(order).text != "(":
            return function
        self.position += order
        call = Expression(Operator.CALL, self.parse_arguments(), function.label)
        if order and len(call.args) > 1:
            raise UnreadableError("Say which argument varies, as in dSSR/dbeta.")
        return apply_derivatives(call.args * order, call)


def _to_magnitude(side: Expression) -> Expression:
    """Return |side|, since a = ±b says that |a| = |b|. Bars round a matrix would mean det."""
    if side.operators & {Operator.ARRAY, Operator.MATRIX, Operator.TRANSPOSE}:
        raise UnreadableError("± can stand only between two numbers, as in r = ±sqrt(R2).")
    return Expression(Operator.ABS, (side,))


def _evaluate_exponent(node: Expression) -> Fraction:
    if node.operator is Operator.NUMBER:
        return Fraction(node.label)
    values = [_evaluate_exponent(arg) for arg in node.args]
    match node.operator:
        case Operator.NEGATE:
            return -values[0]
        case Operator.ADD:
            return Fraction(sum(values))
        case Operator.MULTIPLY:
            return Fraction(prod(values))
        case Operator.DIVIDE if values[1]:
            return values[0] / values[1]
    raise UnreadableError("An exponent must be a plain number, such as 2 or -1/2.")


def _compute_nested_power(node: Expression) -> float:
    """Return the largest product of exponents on any path from node to a leaf."""
    exponent = max(1, abs(float(Fraction(node.label)))) if node.operator is Operator.POWER else 1
    return exponent * max(map(_compute_nested_power, node.args), default=1)

"""A linear hypothesis, such as "hp = 2 * wt", to rows of Rβ = c. No part of it is run as Python.

The name of a term can contain spaces and operators, as `educationHigh school` and `I(x^2)` do, so
the tokenizer looks for the model's own names before anything else.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from fractions import Fraction
from typing import NamedTuple

from olsedu.core import limits
from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.formula.parser import validate_number
from olsedu.formula.tree import create_syntax_error

# Each accepted spelling, with its columns of X. The name of a whole category has several.
TermSpellings = Mapping[str, Sequence[int]]


class TokenKind(Enum):
    TERM = auto()
    NUMBER = auto()
    INEQUALITY = auto()
    EQUALS = auto()
    SEPARATOR = auto()
    PLUS = auto()
    MINUS = auto()
    TIMES = auto()
    DIVIDE = auto()
    OPEN = auto()
    CLOSE = auto()
    END = auto()


TOKEN_PATTERNS = {
    TokenKind.NUMBER: r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?",
    TokenKind.INEQUALITY: r"=?[<>≤≥≠]|!=",
    TokenKind.EQUALS: r"==?",
    TokenKind.SEPARATOR: r"(?:[,;&\n]\s*|and\b\s*)+",
    TokenKind.PLUS: r"\+",
    TokenKind.MINUS: r"[-−–]",
    TokenKind.TIMES: r"\*(?!\*)|[×·]",
    TokenKind.DIVIDE: r"/",
    TokenKind.OPEN: r"\(",
    TokenKind.CLOSE: r"\)",
}
TOKEN = re.compile("|".join(f"(?P<{kind.name}>{text})" for kind, text in TOKEN_PATTERNS.items()))
SPACE = re.compile(r"[^\S\n]*")
HEADING = re.compile(r"\s*(?:H_?[0o₀]\s*:\s+|H_?[0₀]:)?\s*")
NAME_CONTINUATION = re.compile(r"[\w.:(\u0300-\u036f]")
UNKNOWN_NAME = re.compile(r"`[^`]*`|(?:\([^()]*\)|[^\s=,;()+*/-])+|.")
SIDE_ENDS = (TokenKind.EQUALS, TokenKind.SEPARATOR, TokenKind.END)
NONLINEAR_MESSAGE = (
    "The hypothesis must be linear: a coefficient can be multiplied or divided only by a number. "
    'Write a ratio as "a = 2 * b", an interaction as a:b, and a power as I(a^2).'
)


class Token(NamedTuple):
    kind: TokenKind
    text: str
    position: int
    columns: Sequence[int] = ()


class Restriction(NamedTuple):
    """Σ multipliers[j] × βⱼ = value."""

    multipliers: Mapping[int, Fraction]
    value: Fraction


@dataclass(frozen=True)
class LinearForm:
    """Σ multipliers[j] × βⱼ + constant. No multiplier is zero."""

    multipliers: Mapping[int, Fraction]
    constant: Fraction = Fraction(0)

    def __add__(self, other: LinearForm) -> LinearForm:
        sums = dict(self.multipliers)
        for j, multiplier in other.multipliers.items():
            sums[j] = sums.get(j, Fraction(0)) + multiplier
        return _create_form(sums, self.constant + other.constant)

    def __sub__(self, other: LinearForm) -> LinearForm:
        return self + other * Fraction(-1)

    def __mul__(self, factor: Fraction) -> LinearForm:
        products = {j: multiplier * factor for j, multiplier in self.multipliers.items()}
        return _create_form(products, self.constant * factor)


def _create_form(multipliers: Mapping[int, Fraction], constant: Fraction) -> LinearForm:
    for number in (*multipliers.values(), constant):
        bit_count = max(number.numerator.bit_length(), number.denominator.bit_length())
        limits.enforce_limit(bit_count * 3 // 10, limits.MAX_WORKING_DIGITS, "digits in a number")
    return LinearForm({j: m for j, m in multipliers.items() if m}, constant)


def parse_restrictions(
    source: str, spellings: TermSpellings, terms: Sequence[str]
) -> list[Restriction]:
    """Return the restrictions in `source`. An unknown name gets a suggestion from `terms`."""
    limits.enforce_limit(len(source), limits.MAX_FORMULA_LENGTH, "characters in the hypothesis")
    tokens = list(_iter_tokens(source, spellings, terms))
    return list(_RestrictionParser(source, tokens).iter_restrictions())


def _iter_tokens(source: str, spellings: TermSpellings, terms: Sequence[str]) -> Iterator[Token]:
    position = 0 if _match_term(source, 0, spellings) else _skip_pattern(HEADING, source, 0)
    while position < len(source):
        token = _match_term(source, position, spellings) or _match_symbol(source, position)
        if token is None:
            raise create_syntax_error(source, position, _diagnose_text(source, position, terms))
        yield token
        position = _skip_pattern(SPACE, source, position + len(token.text))
    yield Token(TokenKind.END, "", len(source))


def _skip_pattern(pattern: re.Pattern[str], source: str, position: int) -> int:
    match = pattern.match(source, position)
    return match.end() if match else position


def _match_term(source: str, position: int, spellings: TermSpellings) -> Token | None:
    """Return the longest spelling at `position` that is not the start of a longer name."""
    matches = []
    for spelling, columns in spellings.items():
        end = _match_spelling(source, position, spelling)
        if end is not None and not NAME_CONTINUATION.match(source, end):
            matches.append(Token(TokenKind.TERM, source[position:end], position, columns))
    return max(matches, key=lambda token: len(token.text), default=None)


def _match_spelling(source: str, position: int, spelling: str) -> int | None:
    """Return the index after `spelling`. Spaces inside a call, as in I(x ^ 2), are ignored."""
    if source.startswith(spelling, position):
        return position + len(spelling)
    function, bracket, arguments = spelling.partition("(")
    if not bracket or not source.startswith(function + bracket, position):
        return None
    pieces = (
        r"(?:\^|\*\*)" if p == "^" else re.escape(p) for p in re.findall(r"\w+|\S", arguments)
    )
    pattern = re.compile(r"\s*".join([re.escape(function + bracket), *pieces]))
    match = pattern.match(source, position)
    return match.end() if match else None


def _match_symbol(source: str, position: int) -> Token | None:
    match = TOKEN.match(source, position)
    return Token(TokenKind[str(match.lastgroup)], match[0], position) if match else None


def _diagnose_text(source: str, position: int, terms: Sequence[str]) -> str:
    if source.startswith(("^", "**", "²"), position):
        return NONLINEAR_MESSAGE
    name = source[position : _skip_pattern(UNKNOWN_NAME, source, position)]
    return str(create_unknown_name_error("term", name.strip("`"), terms))


class _RestrictionParser:
    """A recursive-descent parser that evaluates each expression to a LinearForm."""

    def __init__(self, source: str, tokens: Sequence[Token]) -> None:
        self.source, self.tokens, self.index = source, tokens, 0
        self.has_equals = any(token.kind is TokenKind.EQUALS for token in tokens)

    @property
    def token(self) -> Token:
        return self.tokens[self.index]

    def accept_token(self, kind: TokenKind) -> bool:
        if self.token.kind is not kind:
            return False
        self.index += 1
        return True

    def create_error(self, message: str, token: Token | None = None) -> OlseduError:
        if self.token.kind is TokenKind.INEQUALITY:
            token = self.token
            message = 'State the null hypothesis with =, as in "x = 0". The test is two-sided.'
        return create_syntax_error(self.source, (token or self.token).position, message)

    def iter_restrictions(self) -> Iterator[Restriction]:
        while self.token.kind is not TokenKind.END:
            yield from self.parse_equation()
            self.accept_token(TokenKind.SEPARATOR)

    def parse_equation(self) -> list[Restriction]:
        """Parse a = b = c as a = c and b = c. With no = anywhere, `a` means a = 0."""
        start = self.token
        sides = [self.parse_side()]
        while self.accept_token(TokenKind.EQUALS):
            sides.append(self.parse_side())
        if len(sides) == 1:
            if self.has_equals:
                message = 'Give this its own =, as in "a = 0, b = 0". A comma separates equations.'
                raise self.create_error(message, start)
            sides.append([LinearForm({})])
        forms = [form for side in sides for form in side]
        constants = [form for form in forms if not form.multipliers]
        right = (constants or forms)[-1]
        if len(forms) > len(sides) and right != LinearForm({}):
            raise self.create_error("A term that has several coefficients can only equal 0.", start)
        differences = [form - right for form in forms if form is not right]
        if not all(difference.multipliers for difference in differences):
            raise self.create_error("This equation restricts no coefficient.", start)
        return [Restriction(form.multipliers, -form.constant) for form in differences]

    def parse_side(self) -> list[LinearForm]:
        """Return one form or, for the name of a whole category, one for each coefficient."""
        columns = self.token.columns
        if len(columns) > 1 and self.tokens[self.index + 1].kind in SIDE_ENDS:
            self.index += 1
            return [LinearForm({j: Fraction(1)}) for j in columns]
        form = self.parse_sum(depth=0)
        if self.token.kind not in SIDE_ENDS:
            raise self.create_error(f"Expected +, -, = or a comma; got {self.token.text!r}.")
        return [form]

    def parse_sum(self, depth: int) -> LinearForm:
        total = self.parse_product(depth)
        while self.token.kind in (TokenKind.PLUS, TokenKind.MINUS):
            total += self.parse_product(depth)  # which takes the operator as its sign
        return total

    def parse_product(self, depth: int) -> LinearForm:
        product = self.parse_factor(depth)
        while True:
            operator = self.token
            is_implicit = not product.multipliers and operator.kind in (
                TokenKind.TERM,
                TokenKind.OPEN,
            )
            if self.accept_token(TokenKind.DIVIDE):
                product = self.divide_forms(product, self.parse_factor(depth), operator)
            elif self.accept_token(TokenKind.TIMES) or is_implicit:
                product = self.multiply_forms(product, self.parse_factor(depth), operator)
            else:
                return product

    def multiply_forms(self, left: LinearForm, right: LinearForm, operator: Token) -> LinearForm:
        if left.multipliers and right.multipliers:
            raise self.create_error(NONLINEAR_MESSAGE, operator)
        return left * right.constant if left.multipliers else right * left.constant

    def divide_forms(self, left: LinearForm, right: LinearForm, operator: Token) -> LinearForm:
        if right.multipliers:
            raise self.create_error(NONLINEAR_MESSAGE, operator)
        if not right.constant:
            raise self.create_error("This divides by zero.", operator)
        return left * (1 / right.constant)

    def parse_factor(self, depth: int) -> LinearForm:
        limits.enforce_limit(depth, limits.MAX_NESTING_DEPTH, "levels of nesting in the hypothesis")
        token = self.token
        if self.accept_token(TokenKind.PLUS):
            return self.parse_factor(depth + 1)
        if self.accept_token(TokenKind.MINUS):
            return self.parse_factor(depth + 1) * Fraction(-1)
        if self.accept_token(TokenKind.NUMBER):
            validate_number(token.text)
            return LinearForm({}, Fraction(token.text))
        if self.accept_token(TokenKind.OPEN):
            form = self.parse_sum(depth + 1)
            if not self.accept_token(TokenKind.CLOSE):
                raise self.create_error("This bracket is not closed.", token)
            return form
        if not self.accept_token(TokenKind.TERM):
            raise self.create_error("Expected a term or a number here.")
        if len(token.columns) > 1:
            message = f"{token.text} has {len(token.columns)} coefficients. Name one of them."
            raise self.create_error(message, token)
        return LinearForm({token.columns[0]: Fraction(1)})

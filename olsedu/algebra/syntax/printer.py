"""Printing a tree as Unicode text, LaTeX and Typst, with the brackets that it needs."""

from collections.abc import Collection
from dataclasses import replace
from fractions import Fraction
from itertools import batched

from olsedu import maths
from olsedu.algebra.syntax.symbol_table import (
    OPERATOR_ROLES,
    SUBSCRIPTS,
    SymbolTable,
    add_subscript,
    format_symbol,
    to_symbol_table,
)
from olsedu.algebra.syntax.tree import SIGMA_HAT, Chain, Expression, Link, Operator
from olsedu.core.numerals import SUPERSCRIPTS
from olsedu.maths import Math
from olsedu.notation.convention import Notation
from olsedu.notation.roles import Role

ADDITIVE = frozenset({Operator.ADD, Operator.NEGATE})
COMPOUND = ADDITIVE | {Operator.MULTIPLY, Operator.DIVIDE, Operator.SUM, Operator.DERIVATIVE}
POWERS = frozenset({Operator.POWER, Operator.TRANSPOSE, Operator.SQRT})
SAMPLE_STATISTICS = {
    Operator.SAMPLE_VARIANCE: "var",
    Operator.SAMPLE_COVARIANCE: "cov",
    Operator.SAMPLE_SD: "sd",
    Operator.SAMPLE_CORRELATION: "cor",
}
FUNCTION_NAMES = SAMPLE_STATISTICS | {
    Operator.MEAN: "mean",
    Operator.DETERMINANT: "det",
    Operator.TRACE: "tr",
    Operator.COVARIANCE: "Cov",
    Operator.SD: "SD",
    Operator.CORRELATION: "Cor",
}
TIMES = Math(" × ", r" \times ", " ×")


def to_math(
    tree: Expression | Link | Chain,
    inline: bool = False,
    notation: Notation | SymbolTable | None = None,
) -> Math:
    """Print tree in all three formats. With inline, a matrix's text stays on one line."""
    printer = ExpressionPrinter(inline, to_symbol_table(notation).bind_line(tree))
    if isinstance(tree, Expression):
        return printer.format_node(tree)
    pieces = [printer.format_node(tree.sides[0])]
    for _, relation, side in [tree] if isinstance(tree, Link) else tree.links:
        latex = maths.LATEX_SYMBOLS.get(relation, relation)
        pieces += [Math(f" {relation} ", f" {latex} ", f" {relation}"), printer.format_node(side)]
    return _join_pieces(*pieces)


def to_text(tree: Expression | Link | Chain, notation: Notation | SymbolTable | None = None) -> str:
    """Print tree as one line of Unicode text."""
    return to_math(tree, inline=True, notation=notation).text


class ExpressionPrinter:
    def __init__(self, inline: bool, symbols: SymbolTable) -> None:
        self.inline = inline
        self.symbols = symbols

    def format_node(self, node: Expression) -> Math:
        args = node.args
        match node.operator:
            case Operator.NUMBER:
                return _format_literal(node.label)
            case Operator.NAME | Operator.ARRAY | Operator.IMPLICIT_CALL:
                return self.symbols.format_name(node)
            case Operator.ADD:
                return self.format_terms(args)
            case Operator.NEGATE:
                return _join_pieces("−", self.format_operand(args[0], ADDITIVE))
            case Operator.MULTIPLY:
                return self.format_product(args)
            case Operator.DIVIDE:
                return self.format_quotient(*args)
            case Operator.POWER if node == SIGMA_HAT**2:
                return self.symbols.format_role(Role.VARIANCE_ESTIMATE)
            case Operator.AMBIGUOUS:
                return self.format_node(args[0])
            case Operator.ESTIMATED_COVARIANCE if args[0] == args[1]:
                return self.format_call(replace(node, args=args[:1]))
            case Operator.POWER | Operator.TRANSPOSE:
                return self.format_power(node)
            case Operator.SQRT:
                text = _join_pieces("√", self.format_operand(args[0], COMPOUND | POWERS)).text
                return replace(maths.format_sqrt(self.format_node(args[0])), text=text)
            case Operator.ABS:
                return _add_brackets(self.format_node(args[0]), "||")
            case Operator.NORM:
                opening, closing = Math("‖", r"\|", " norm("), Math("‖", r"\|", ")")
                return _join_pieces(opening, self.format_node(args[0]), closing)
            case Operator.SUM:
                return self.format_sum(node)
            case Operator.DERIVATIVE:
                return self.format_derivative(*args)
            case Operator.MATRIX:
                return self.format_matrix(node)
        return self.symbols.format_abbreviation(node) or self.format_call(node)

    def format_operand(
        self,
        node: Expression,
        bracketed: Collection[Operator],
        bracketed_in_text: Collection[Operator] = (),
    ) -> Math:
        """Print node, in brackets if its operator is listed: in every format, or in text only."""
        math = self.format_node(node)
        if node.operator in bracketed:
            return _add_brackets(math)
        if node.operator in bracketed_in_text:
            return replace(math, text=_add_brackets(math).text)
        return math

    def format_terms(self, terms: tuple[Expression, ...]) -> Math:
        pieces: list[Math | str] = [self.format_operand(terms[0], {Operator.ADD})]
        for term in terms[1:]:
            if term.operator is Operator.NEGATE:
                pieces += [" − ", self.format_operand(term.args[0], ADDITIVE)]
            else:
                pieces += [" + ", self.format_operand(term, ADDITIVE)]
        return _join_pieces(*pieces)

    def format_product(self, factors: tuple[Expression, ...]) -> Math:
        pieces: list[Math] = []
        for position, factor in enumerate(factors):
            bracketed = {*ADDITIVE, Operator.MULTIPLY}
            if position + 1 < len(factors):  # a prefix operator must not capture the next factor
                following = factors[position + 1]
                bracketed.add(Operator.DERIVATIVE)
                if following.operator is not Operator.SUM or following.free_indices:
                    bracketed.add(Operator.SUM)
            piece = self.format_operand(factor, bracketed, {Operator.DIVIDE, Operator.DERIVATIVE})
            if pieces:
                pieces.append(_choose_separator(factors[position - 1], pieces[-1], factor, piece))
            pieces.append(piece)
        return _join_pieces(*pieces)

    def format_quotient(self, numerator: Expression, denominator: Expression) -> Math:
        bracketed = {Operator.ADD, Operator.DIVIDE, Operator.DERIVATIVE}
        if denominator.free_indices:
            bracketed |= {Operator.SUM, Operator.MULTIPLY}
        text = _join_pieces(
            self.format_operand(numerator, bracketed),
            " / ",
            self.format_operand(denominator, COMPOUND - {Operator.SUM}),
        ).text
        return _format_stacked_fraction(
            self.format_node(numerator), self.format_node(denominator), text
        )

    def format_power(self, node: Expression) -> Math:
        (base,) = node.args
        is_power = base.operator in POWERS or base.label == "R2"
        math = self.format_operand(base, {base.operator} if is_power else COMPOUND)
        if node.operator is Operator.TRANSPOSE:
            return _join_pieces(math, "′")
        is_integer = Fraction(node.label).is_integer()
        text = node.label.translate(SUPERSCRIPTS) if is_integer else f"^({node.label})"
        exponent = Math(text, f"^{{{node.label}}}", f"^({maths.to_typst(node.label)})")
        return _join_pieces(replace(math, latex=math.latex.rstrip()), exponent)

    def format_sum(self, node: Expression) -> Math:
        (summand,) = node.args
        sigma = maths.format_math("Σ")
        if node.index and (
            node.index != "i" or node.free_indices or summand.operator is Operator.SUM
        ):
            sigma = add_subscript(sigma, node.index, node.index.translate(SUBSCRIPTS))
            sigma = replace(sigma, latex=sigma.latex + " ")
        return _join_pieces(
            sigma, self.format_operand(summand, {*ADDITIVE, Operator.DERIVATIVE}, {Operator.DIVIDE})
        )

    def format_derivative(self, variable: Expression, operand: Expression) -> Math:
        denominator = _join_pieces("∂", self.format_node(variable))
        if operand.operator in (Operator.IMPLICIT_CALL, Operator.CALL, Operator.NAME):
            numerator = _join_pieces("∂", self.format_node(operand))
            return _format_stacked_fraction(numerator, denominator, f"{numerator}/{denominator}")
        prefix = _format_stacked_fraction(maths.format_math("∂"), denominator, f"∂/{denominator}")
        return _join_pieces(
            prefix,
            " ",
            self.format_operand(operand, {*ADDITIVE, Operator.DIVIDE, Operator.MULTIPLY}),
        )

    def format_matrix(self, node: Expression) -> Math:
        rows = list(batched(map(self.format_node, node.args), int(node.label), strict=True))
        matrix = maths.format_matrix(rows)
        if not self.inline and len(rows) > 1:
            return matrix
        text = "; ".join(", ".join(entry.text for entry in row) for row in rows)
        return replace(matrix, text=f"[{text}]")

    def format_call(self, node: Expression) -> Math:
        takes_columns = node.operator in SAMPLE_STATISTICS  # printed without an index: cor(y, ŷ)
        args = [
            self.symbols.format_name(replace(arg, index=""))
            if takes_columns and arg.operator is Operator.NAME
            else self.format_node(arg)
            for arg in node.args
        ]
        if node.operator in OPERATOR_ROLES:
            name, brackets = self.symbols.format_operator(node.operator)
        elif node.operator is Operator.STANDARD_ERROR:
            name, brackets = self.symbols.format_role(Role.STANDARD_ERROR), "()"
        elif node.operator is Operator.ESTIMATED_COVARIANCE:
            name, brackets = format_symbol("Var_hat"), "()"
        elif node.label:
            name, brackets = self.symbols.format_name(node), "()"
        else:
            name, brackets = format_symbol(FUNCTION_NAMES[node.operator]), "()"
        return _join_pieces(name, _add_brackets(maths.join_math(", ", args), brackets))


def _format_literal(label: str) -> Math:
    digits, _, exponent = label.partition("e")
    if not exponent:
        return Math(digits, digits, f" {digits}")
    return Math(label, rf"({digits} \times 10^{{{exponent}}})", f" ( {digits} × 10^({exponent}) )")


def _choose_separator(
    left: Expression, left_math: Math, right: Expression, right_math: Math
) -> Math:
    """Return what goes between two factors: nothing, a space or a multiplication sign."""
    if right_math.text.strip()[0] in "0123456789." or left.operator is Operator.IMPLICIT_CALL:
        return TIMES
    if (
        left.operator is Operator.NUMBER and right.operator is Operator.DIVIDE
    ):  # 2 ½ would be a mixed number
        return TIMES
    if left.operator is right.operator is Operator.DIVIDE:  # adjacent fraction bars would merge
        return Math("", r" \cdot ", " dot.op")
    can_juxtapose = (
        (left.has_array and right.has_array)
        or left_math.text[-1] in ")ᵢⱼₖ"
        or right_math.text[0] == "("
        or left.operator is Operator.NUMBER
    )
    needs_space = right.operator is Operator.SUM or "\n" in left_math.text + right_math.text
    return Math("" if can_juxtapose and not needs_space else " ", " ", "")


def _join_pieces(*pieces: Math | str) -> Math:
    return maths.join_math(
        "", (maths.parse_notation(piece) if isinstance(piece, str) else piece for piece in pieces)
    )


def _add_brackets(math: Math, brackets: str = "()") -> Math:
    opening, closing = brackets[0], brackets[1]
    is_tall = any(command in math.latex for command in (r"\frac", r"\sum", r"\begin"))
    left, right = (r"\left", r"\right") if is_tall else ("", "")
    # Typst scales matching brackets by itself, but cannot match bars.
    typst = (" abs(", ")") if brackets == "||" else (f" {opening}", f" {closing}")
    latex = (r"\{", r"\}") if brackets == "{}" else (opening, closing)
    return _join_pieces(
        Math(opening, left + latex[0], typst[0]), math, Math(closing, right + latex[1], typst[1])
    )


def _format_stacked_fraction(numerator: Math, denominator: Math, text: str) -> Math:
    return replace(maths.format_fraction(numerator, denominator), text=text)

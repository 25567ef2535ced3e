"""What a formula's + - : * / ^ %in% and . mean: a list of terms, in R's order."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction

from olsedu.core import limits
from olsedu.core.errors import OlseduError
from olsedu.formula.comparisons import COMPARISONS
from olsedu.formula.parser import parse_source
from olsedu.formula.tree import FormulaNode, NodeKind, create_column_node

Term = tuple[FormulaNode, ...]  # one variable, or several in an interaction
Terms = list[frozenset[FormulaNode]]

TERM_OPERATORS = {"+", "-", "*", ":", "/", "%in%"}


@dataclass(frozen=True)
class ModelFormula:
    text: str
    response: FormulaNode
    terms: Sequence[Term]
    intercept: bool = True
    is_design_matrix: bool = (
        False  # the terms are a matrix's columns, and one of them may be constant
    )
    nestings: Sequence[FormulaNode] = ()  # each a/b

    @property
    def predictors(self) -> list[FormulaNode]:
        return list(dict.fromkeys(node for term in self.terms for node in term))

    def list_predictor_columns(self) -> list[str]:
        return list(dict.fromkeys(name for n in self.predictors for name in n.list_columns()))

    def list_columns(self) -> list[str]:
        """Return every column that the model reads, the response's first."""
        return list(dict.fromkeys([*self.response.list_columns(), *self.list_predictor_columns()]))


def read_formula(text: str, known_columns: Iterable[str]) -> ModelFormula:
    """Return the model that `text` describes, for data with the known columns."""
    columns = dict.fromkeys(known_columns)
    tree = parse_source(text, columns, start="formula")
    response, right = tree.args
    response_columns = response.list_columns()
    if not response_columns:
        raise response.create_error("The response, on the left of ~, must be a column.")
    expander = _TermExpander([name for name in columns if name not in response_columns])
    terms = sorted(expander.expand_node(right), key=len)
    if frozenset([response]) in terms:
        raise response.create_error(
            f"{response.label} is on both sides of ~. Remove it from the right."
        )
    if not terms and not expander.intercept:
        raise right.create_error(
            "The model has no terms and no intercept, so there is nothing to fit."
        )
    ordered = [tuple(sorted(term, key=expander.order.__getitem__)) for term in terms]
    return ModelFormula(
        tree.label, response, ordered, expander.intercept, nestings=expander.nestings
    )


class _TermExpander:
    """Multiplies a right-hand side out, recording the intercept and the order of first mention."""

    def __init__(self, dot_columns: list[str]) -> None:
        self.dot_columns = dot_columns
        self.intercept = True
        self.order: dict[FormulaNode, int] = {}
        self.nestings: list[FormulaNode] = []

    def expand_node(self, node: FormulaNode, is_added: bool = True) -> Terms:
        match node.kind:
            case NodeKind.CALL if node.text == "c":
                raise node.create_error("c() is not a term. Join terms with +.")
            case NodeKind.NAME | NodeKind.CALL:
                return self.register_variable(node)
            case NodeKind.DOT:
                nodes = map(create_column_node, self.dot_columns)
                return [term for column in nodes for term in self.register_variable(column)]
            case NodeKind.GROUP if _is_comparison(node.args[0]):
                return self.register_variable(node.args[0])
            case NodeKind.GROUP:
                return self.expand_node(node.args[0], is_added)
            case NodeKind.NUMBER if node.label in ("0", "1"):
                self.intercept = (node.label == "1") == is_added
                return []
            case NodeKind.UNARY if node.operators[0] != "!":
                return self.apply_operator([], node.operators[0], node.args[0], is_added)
            case NodeKind.CHAIN if node.operators == ("^",):
                return self.expand_power(node, is_added)
            case NodeKind.CHAIN if set(node.operators) <= TERM_OPERATORS:
                return self.expand_chain(node, is_added)
            case NodeKind.CHAIN if node.operators[0] == "|":
                raise node.create_error(
                    "Random effects, instruments and absorbed effects, which R packages write "
                    "with |, are not supported. A dummy for each group is factor(group), and a "
                    'logical "or" goes inside I().'
                )
            case NodeKind.STRING:
                raise node.create_error(
                    f"Put a column's name in backticks, not quotes: `{node.text}`."
                )
            case NodeKind.NUMBER | NodeKind.MISSING | NodeKind.INFINITY if node.label.isalpha():
                raise node.create_error(f"There is no column named {node.label!r}.")
            case NodeKind.NUMBER:
                raise node.create_error(
                    "The only numbers that are terms are 1, the intercept, and 0."
                )
        raise _create_arithmetic_error(node)

    def register_variable(self, node: FormulaNode) -> Terms:
        self.order.setdefault(node, len(self.order))
        return [frozenset([node])]

    def expand_chain(self, node: FormulaNode, is_added: bool) -> Terms:
        has_constant = any(_is_constant(arg) for arg in node.args)
        if node.operators[0] not in ("+", "-") and has_constant:
            raise _create_arithmetic_error(node)
        if "/" in node.operators:
            self.nestings.append(node)
        terms = self.expand_node(node.args[0], is_added)
        for operator, arg in zip(node.operators, node.args[1:], strict=True):
            terms = self.apply_operator(terms, operator, arg, is_added)
        return terms

    def apply_operator(
        self, left: Terms, operator: str, node: FormulaNode, is_added: bool
    ) -> Terms:
        right = self.expand_node(node, is_added != (operator == "-"))
        match operator:
            case "+":
                return _remove_duplicates(left + right)
            case "-":
                removed = set(right)
                return [term for term in left if term not in removed]
            case ":":
                return _compute_interactions(left, right)
            case "*":
                return _remove_duplicates(left + right + _compute_interactions(left, right))
            case "/":  # a/b is a + b %in% a
                return _remove_duplicates(left + _compute_interactions([_merge_terms(left)], right))
        return _compute_interactions(left, [_merge_terms(right)])

    def expand_power(self, node: FormulaNode, is_added: bool) -> Terms:
        """(a + b)^2 is every interaction of up to two of the terms."""
        base, exponent = self.expand_node(node.args[0], is_added), node.args[1]
        degree = Fraction(exponent.text) if exponent.kind is NodeKind.NUMBER else Fraction(0)
        if len(base) < 2 or degree < 1 or degree.denominator > 1:
            raise _create_arithmetic_error(node)
        terms = base
        for _ in range(min(int(degree), len(base)) - 1):
            terms = _compute_interactions(base, terms)
        return terms


def _is_comparison(node: FormulaNode) -> bool:
    return node.kind is NodeKind.CHAIN and node.operators[0] in COMPARISONS


def _is_constant(node: FormulaNode) -> bool:
    kinds = {descendant.kind for descendant in node.iter_nodes()}
    return kinds.isdisjoint([NodeKind.NAME, NodeKind.DOT])


def _merge_terms(terms: Terms) -> frozenset[FormulaNode]:
    return frozenset(node for term in terms for node in term)


def _compute_interactions(left: Terms, right: Terms) -> Terms:
    limits.enforce_limit(
        len(left) * len(right), limits.MAX_COEFFICIENTS**2, "pairs of terms to cross"
    )
    interactions = _remove_duplicates([a | b for a in left for b in right if a | b])
    limits.enforce_limit(len(interactions), limits.MAX_COEFFICIENTS, "terms in the formula")
    return interactions


def _remove_duplicates(terms: Terms) -> Terms:
    return list(dict.fromkeys(terms))


def _create_arithmetic_error(node: FormulaNode) -> OlseduError:
    return node.create_error(
        f"In a formula, arithmetic and comparisons go inside I(): I({node.label})."
    )

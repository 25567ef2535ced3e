"""The symbol that each name in a tree is printed with, in one notation."""

import re
import unicodedata
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from olsedu import maths
from olsedu.algebra.syntax.names import BLOCK_LABELS
from olsedu.algebra.syntax.spelling import ACCENTS, GREEK
from olsedu.algebra.syntax.tree import (
    Chain,
    Expression,
    Link,
    Operator,
    Setting,
    add_terms,
    create_array,
)
from olsedu.maths import Math, separate_letters
from olsedu.notation.convention import Notation
from olsedu.notation.loading import load_notation
from olsedu.notation.roles import CoefficientUse, Role

SUBSCRIPTS = str.maketrans("0123456789ijk", "₀₁₂₃₄₅₆₇₈₉ᵢⱼₖ")
ASCII_SUBSCRIPTS = str.maketrans("₀₁₂₃₄₅₆₇₈₉", "0123456789", "_")
COMBINING_MARKS = {accent: mark for mark, accent in ACCENTS.items()}
SYMBOL_PARTS = re.compile(r"([^\u0302-\u0304₀-₉_²]+)([\u0302-\u0304]?)([^²]*)²?")
NAME_ROLES = {
    "alpha": Role.INTERCEPT,
    "beta": Role.SLOPE,
    "alpha_hat": Role.INTERCEPT_ESTIMATE,
    "beta_hat": Role.SLOPE_ESTIMATE,
    "epsilon": Role.ERROR,
    "e": Role.RESIDUAL,
    "SST": Role.TOTAL_SQUARES,
    "ESS": Role.EXPLAINED_SQUARES,
    "SSR": Role.RESIDUAL_SQUARES,
    "sigma_hat_": Role.SIGMA_ESTIMATE,
    "alpha_population": Role.INTERCEPT,
    "beta_population": Role.SLOPE,
}
# The trial values in a line that also has parameters, with the symbol for a notation that has none.
DISTINCT_TRIALS = {"alpha_trial": (Role.INTERCEPT, "b₀"), "beta_trial": (Role.SLOPE, "b₁")}
SECOND_SLOPES = {"beta_2": "beta", "beta_hat_2": "beta_hat", "beta_2_trial": "beta_trial"}
FIXED_SYMBOLS = {"k_free_": "k", "t_free_": "t", "p_predictors_": "p", "R2_adj_": "R\u0304²"}
ARRAY_ROLES = {"beta": Role.COEFFICIENTS, "beta_hat": Role.COEFFICIENTS_ESTIMATE}
VECTOR_ROLES = {
    Role.SLOPE: Role.COEFFICIENTS,
    Role.SLOPE_ESTIMATE: Role.COEFFICIENTS_ESTIMATE,
    Role.SLOPE_TRIAL: Role.COEFFICIENTS_TRIAL,
}
TRIAL_ROLES = {
    Role.INTERCEPT: Role.INTERCEPT_TRIAL,
    Role.SLOPE: Role.SLOPE_TRIAL,
    Role.COEFFICIENTS: Role.COEFFICIENTS_TRIAL,
}
OPERATOR_ROLES = {
    Operator.EXPECTATION: Role.EXPECTATION,
    Operator.ERROR_EXPECTATION: Role.EXPECTATION,
    Operator.VARIANCE: Role.VARIANCE,
}


@dataclass(frozen=True)
class EstimatedChain(Chain):
    """A line whose conditions make α or β the least-squares estimate, as which it is printed."""

    estimated_labels: frozenset[str] = frozenset()


class SymbolParts(NamedTuple):
    """β̂₁ has the stem "β", a combining circumflex as its mark, and the subscript "1"."""

    stem: str
    mark: str
    subscript: str


@dataclass(frozen=True)
class SymbolTable:
    """A notation, with what a derivation or a line adds to it."""

    notation: Notation = field(default_factory=load_notation)
    use: CoefficientUse | None = None  # of α and β; None infers it from each line
    implicit_ssr_role: Role = Role.RESIDUAL_SQUARES  # of SSR without arguments
    estimated_labels: frozenset[str] = frozenset()  # see EstimatedChain
    has_two_predictors: bool = False

    def bind_line(self, tree: Expression | Link | Chain) -> SymbolTable:
        """Return a copy in which α, β and a bare SSR have the roles that they have in tree."""
        root = tree if isinstance(tree, Expression) else add_terms(tree.sides)
        setting = tree.setting if isinstance(tree, Chain) else Setting.SAMPLE
        estimated = tree.estimated_labels if isinstance(tree, EstimatedChain) else frozenset()
        trial_labels = {"alpha", "beta", "c"} - estimated
        is_objective = root.has_derivative or not root.names.isdisjoint(trial_labels)
        use = self.use or infer_coefficient_use(root, setting)
        if isinstance(tree, Chain) and tree.has_parameters:
            use = CoefficientUse.PARAMETER
        return replace(
            self,
            use=use,
            implicit_ssr_role=Role.OBJECTIVE if is_objective else Role.RESIDUAL_SQUARES,
            estimated_labels=estimated,
            has_two_predictors=self.has_two_predictors or setting.has_two_predictors,
        )

    def find_role(self, node: Expression) -> Role | None:
        """Return the role of a name, an array or a function, if notations differ on its symbol."""
        label = f"{node.label}_hat" if node.label in self.estimated_labels else node.label
        role = NAME_ROLES.get(label)
        if node.operator is Operator.ARRAY:
            role = ARRAY_ROLES.get(label, role)
        is_fitted = node.operator is Operator.IMPLICIT_CALL and "beta_hat" in node.names
        if role is Role.RESIDUAL_SQUARES and not is_fitted:
            return Role.OBJECTIVE if node.operator is Operator.CALL else self.implicit_ssr_role
        if role and self.use is CoefficientUse.TRIAL:
            return TRIAL_ROLES.get(role, role)
        return role

    def format_name(self, node: Expression) -> Math:
        """Print a name, an array, or the name of a function such as SSR."""
        if symbol := self._find_symbol(node):
            return format_notation_symbol(symbol, node.index)
        return format_symbol(node.label, node.index)

    def _find_symbol(self, node: Expression) -> str | None:
        if node.label in SECOND_SLOPES:
            vector = self._find_symbol(create_array(SECOND_SLOPES[node.label]))
            return f"{vector}₂"
        if node.label in BLOCK_LABELS and node.label.startswith("beta"):
            label, _, number = node.label.removesuffix("_").rpartition("_")
            return self.notation.get_symbol(ARRAY_ROLES[label]) + number.translate(SUBSCRIPTS)
        if node.label in DISTINCT_TRIALS:
            role, fallback = DISTINCT_TRIALS[node.label]
            if node.operator is Operator.ARRAY:
                role, fallback = Role.COEFFICIENTS, "b"
            symbols = self.notation.symbols
            return next((s for s in symbols[TRIAL_ROLES[role]] if s not in symbols[role]), fallback)
        if own_role := self.find_role(node):
            if own_role in VECTOR_ROLES:
                return self.get_slope_symbol(own_role)
            return self.notation.get_symbol(own_role)
        return FIXED_SYMBOLS.get(node.label)

    def get_slope_symbol(self, role: Role) -> str:
        """Return the symbol of a slope's role, which is numbered beside a second slope: β̂₁."""
        symbol = self.notation.get_symbol(role)
        if self.has_two_predictors and symbol == self.notation.get_symbol(VECTOR_ROLES[role]):
            return f"{symbol}₁"
        return symbol

    def format_role(self, role: Role, index: str = "") -> Math:
        return format_notation_symbol(self.notation.get_symbol(role), index)

    def format_operator(self, operator: Operator) -> tuple[Math, str]:
        """Return the symbol of one of OPERATOR_ROLES, and its pair of brackets."""
        symbol = self.notation.get_symbol(OPERATOR_ROLES[operator])
        return format_notation_symbol(symbol[:-2]), symbol[-2:]

    def format_abbreviation(self, node: Expression) -> Math | None:
        """Print a statistic that has a symbol of its own: zxᵢ, Sxy, s_x or x̄."""
        letters = "".join(arg.label for arg in node.args)
        has_column_args = all(
            arg.operator is Operator.NAME and arg.index and len(arg.label) == 1 for arg in node.args
        )
        match node.operator:
            case Operator.Z_SCORE:
                index = node.args[0].index
                text = letters + index.translate(SUBSCRIPTS)
                return add_subscript(format_symbol("z"), letters + index, text)
            case Operator.HAT_ENTRY:
                indices = "".join(dict.fromkeys(arg.index for arg in node.args))
                return self.format_role(Role.LEVERAGE, indices)
            case Operator.T_STATISTIC:
                return format_symbol("t")
            case Operator.CENTERED_SUM if letters == "xx":
                return self.format_role(Role.X_SQUARES)
            case Operator.CENTERED_SUM:
                return add_subscript(format_symbol("S"), letters, letters)
            case Operator.MEAN if letters == "epsilon":
                parts = split_symbol(self.notation.get_symbol(Role.ERROR))
                is_letter = len(parts.stem) == 1 and not parts.mark + parts.subscript
                return format_symbol(f"{parts.stem}_bar") if is_letter else None
            case Operator.SAMPLE_SD | Operator.MEAN if self._has_renamed_role(node):
                return None
            case Operator.SAMPLE_SD if has_column_args:
                return add_subscript(format_symbol("s"), letters, f"_{letters}")
            case Operator.MEAN if has_column_args and letters.islower():
                return format_symbol(f"{letters}_bar")
        return None

    def _has_renamed_role(self, node: Expression) -> bool:
        """Whether the notation has its own symbol for an argument, as û is for e."""
        roles = {arg.label: self.find_role(arg) for arg in node.args}
        return any(
            role and self.notation.get_symbol(role) != label for label, role in roles.items()
        )


def to_symbol_table(source: SymbolTable | Notation | None) -> SymbolTable:
    return source if isinstance(source, SymbolTable) else SymbolTable(load_notation(source))


def infer_coefficient_use(root: Expression, setting: Setting) -> CoefficientUse:
    """α and β are parameters where anything is random, and otherwise those of any line."""
    is_random = "epsilon" in root.names or not root.operators.isdisjoint(OPERATOR_ROLES)
    if setting is Setting.POPULATION or setting.is_model or is_random:
        return CoefficientUse.PARAMETER
    return CoefficientUse.TRIAL


def split_label(label: str) -> SymbolParts:
    """Split a node's label, such as 'beta_hat' or 'y_bar_1'."""
    base, *suffixes = label.split("_")
    mark = COMBINING_MARKS[suffixes.pop(0)] if suffixes and suffixes[0] in COMBINING_MARKS else ""
    return SymbolParts(GREEK.get(base, base), mark, "".join(suffixes))


def split_symbol(symbol: str) -> SymbolParts:
    """Split one symbol of a notation, such as β̂₀ or SST_x. A final square is dropped."""
    ((stem, mark, subscript),) = SYMBOL_PARTS.findall(unicodedata.normalize("NFD", symbol))
    return SymbolParts(stem, mark, subscript.translate(ASCII_SUBSCRIPTS))


def format_symbol(label: str, index: str = "") -> Math:
    """Print a label as it is spelled: 'beta_hat' is β̂, and 'y_bar_1' is ȳ₁."""
    if label == "R2":
        return maths.format_math("R²")
    parts = split_label(label)
    if parts.stem in ("X", "Y", "Z"):  # a random variable prints without its index
        index = ""
    return _build_symbol(parts, index)


def format_notation_symbol(symbol: str, index: str = "") -> Math:
    """Print a symbol from a notation file, such as β̂₀, SST_x, σ̂² or (TSS − RSS)."""
    if symbol.startswith("("):
        terms = map(format_notation_symbol, symbol[1:-1].split(" − "))
        return maths.format_math("({} − {})", *terms)
    if symbol == "Sxx":  # the only symbol whose subscript is not marked
        return maths.parse_notation(symbol)
    math = _build_symbol(split_symbol(symbol), index)
    return maths.format_math("{}²", math) if symbol.endswith("²") else math


def add_subscript(base: Math, subscript: str, text: str) -> Math:
    return Math(
        base.text + text,
        f"{base.latex.strip()}_{{{subscript}}}",
        f"{base.typst}_({separate_letters(subscript)})",
    )


@lru_cache(maxsize=1024)
def _build_symbol(parts: SymbolParts, index: str) -> Math:
    stem, mark, subscript = parts
    latex, typst = maths.to_latex(stem), stem
    if len(stem) > 1:
        latex, typst = rf"\mathrm{{{stem}}}", f"upright({separate_letters(stem)})"
    if mark:
        latex = f"{maths.LATEX_ACCENTS[mark]}{{{latex.strip()}}}"
        typst = f"{maths.TYPST_ACCENTS[mark]}({typst})"
    symbol = Math(unicodedata.normalize("NFC", stem + mark), latex, " " + typst)
    if not subscript + index:
        return symbol
    if subscript.isdigit() or not subscript:
        return add_subscript(symbol, subscript + index, (subscript + index).translate(SUBSCRIPTS))
    return add_subscript(symbol, subscript + index, f"_{subscript}{index}")

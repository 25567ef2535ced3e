"""The names that a line may use: the core's, a notation's, and those that a user adds."""

import re
from collections import ChainMap
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from itertools import pairwise, starmap

from olsedu.algebra.errors import UnreadableError
from olsedu.algebra.syntax import names
from olsedu.algebra.syntax.names import FUNCTIONS, Spellings
from olsedu.algebra.syntax.notation_names import list_notation_spellings, to_plain_word
from olsedu.algebra.syntax.spelling import GREEK
from olsedu.algebra.syntax.tree import (
    COEFFICIENT_LABELS,
    Expression,
    Operator,
    Setting,
    apply_operator,
    create_array,
    create_name,
)
from olsedu.notation.convention import Notation
from olsedu.notation.loading import BUNDLED_NAMES, load_notation
from olsedu.notation.roles import Role

SUGGESTIONS = """x_i y_i z_i xbar ybar yhat_i e_i alpha beta alpha_hat beta_hat Sxx Sxy Syy s_x s_y
zx_i zy_i SSR SST ESS MSE sigma sigma_hat epsilon_i rho sum sqrt mean var cov cor"""
SHADOWABLE_CORE_WORDS = ("t", "d", "c", *names.Z_SCORE_NAMES)
JUXTAPOSED_LETTERS = (
    "ab",
    "ac",
    "bc",
    "ad",
    "bd",
    "cd",
    "cb",
    "xe",
    "ye",
    "xu",
    "yu",
    "an",
    "bn",
    "tX",
    "tY",
)
MAX_WORD_LENGTH = 40
NEW_NAME = re.compile(
    rf"({'|'.join(GREEK)}|[A-Za-z]+?)(?:_?(hat|bar|tilde))?(?:_(?P<subscript>[A-Za-z0-9]+))?"
)
# The statistics that take a coefficient as a subscript, as in SE_{b_1}.
SUBSCRIPTED_STATISTICS = {
    **dict.fromkeys(("SE", "se", "s"), Operator.STANDARD_ERROR),
    "sigma": Operator.SAMPLE_SD,
    "mu": Operator.EXPECTATION,
    "t": Operator.T_STATISTIC,
}


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The core names and a notation's, then those that a derivation or a student adds."""

    numbers: tuple[str, ...] = names.CORE_NUMBERS
    columns: tuple[str, ...] = names.CORE_COLUMNS
    arrays: tuple[str, ...] = names.CORE_ARRAYS
    functions: tuple[str, ...] = ()
    # The left side of each added definition, mapped to its right side.
    definitions: dict[Expression, Expression] = field(default_factory=dict)
    settings: dict[str, Setting] = field(default_factory=dict)  # of each definition, by label
    # The defined names that depend on trial values, where those differ from the parameters.
    trial_labels: frozenset[str] = frozenset()
    notation: Notation = field(default_factory=load_notation)

    def with_notation(self, notation: Notation) -> Vocabulary:
        """Return a copy that reads notation's symbols. The added names take precedence."""
        return self if notation == self.notation else replace(self, notation=notation)

    def with_name(self, word: str, is_array: bool = False) -> Vocabulary:
        """Return a copy with a new name: 'k' and 'n_1' are numbers, and 'w_i' is a column."""
        label = self._parse_new_label(word)
        if label.endswith("_i"):
            return replace(self, columns=(*self.columns, label.removesuffix("_i")))
        if is_array:
            return replace(self, arrays=(*self.arrays, label))
        return replace(self, numbers=(*self.numbers, label))

    def with_function(self, word: str) -> Vocabulary:
        return replace(self, functions=(*self.functions, self._parse_new_label(word)))

    def with_definition(
        self, left: Expression, right: Expression, setting: Setting = Setting.SAMPLE
    ) -> Vocabulary:
        definitions = self.definitions | {left: right}
        # A shadowed name parses before its definition, which could make that definition recursive.
        for body in definitions.values():
            for node in body.iter_nodes():
                if node.label == left.label and bool(node.index) == bool(left.index):
                    raise UnreadableError(
                        f"{left.label!r} is not a name until it is defined, so neither this "
                        "definition nor an earlier one may use it."
                    )
        return replace(
            self, definitions=definitions, settings=self.settings | {left.label: setting}
        )

    def can_define(self, word: str) -> bool:
        """Whether word is unused, or has a meaning that a user's definition may shadow."""
        if _find_spelling(self._added_spellings, word):
            return False
        return word in SHADOWABLE_CORE_WORDS or not _find_spelling(
            names.list_core_spellings(), word
        )

    def _parse_new_label(self, word: str) -> str:
        word = re.sub(r"[\s{}]", "", word)
        match = NEW_NAME.fullmatch(word)
        if not match or len(word) > MAX_WORD_LENGTH:
            raise UnreadableError(
                f"{word!r} cannot be a name. Try one like k, n_1, gamma_hat or w_i."
            )
        if not self.can_define(word):
            raise UnreadableError(f"The name {word!r} already has a meaning. Choose another.")
        return "_".join(filter(None, match.groups()))

    @cached_property
    def added_columns(self) -> tuple[str, ...]:
        return self.columns[len(names.CORE_COLUMNS) :]

    @cached_property
    def _added_spellings(self) -> Spellings:
        spellings: Spellings = {}
        core = names.list_core_spellings()
        for column in self.added_columns:
            stem, _, accent = column.partition("_")
            for word, node in names.list_column_spellings(column, stem, accent).items():
                if word not in core or stem in ("z", "Z"):  # d_i leaves d a differential
                    spellings[word] = node
        for label in self.numbers[len(names.CORE_NUMBERS) :]:
            spellings |= names.list_number_spellings(label, create_name(label))
        for label in self.arrays[len(names.CORE_ARRAYS) :]:
            spellings |= names.list_number_spellings(label, create_array(label))
        for label in self.functions:
            spellings |= names.list_number_spellings(label, Expression(Operator.CALL, label=label))
        return spellings

    @cached_property
    def spellings(self) -> Mapping[str, Expression]:
        """The node for each spelling. Earlier maps take precedence."""
        statistics = {}
        if self.added_columns:
            statistics = names.list_statistic_spellings([c for c in self.columns if len(c) == 1])
        return dict(
            ChainMap(
                self._added_spellings,
                list_notation_spellings(self.notation),
                names.list_core_spellings(),
                statistics,
                names.list_optional_spellings(),
            )
        )

    def lookup_word(self, word: str) -> Expression | None:
        if word.startswith("_") or word.endswith("_"):
            return None
        if word == "df" and "f" in self.functions:  # a derivative, and not the degrees of freedom
            return None
        return (
            _find_spelling(self._added_spellings, word)
            or _find_spelling(self.spellings, word)
            or self._lookup_subscripted_statistic(word)
        )

    def _lookup_subscripted_statistic(self, word: str) -> Expression | None:
        stem, _, subscript = word.partition("_")
        argument = stem in SUBSCRIPTED_STATISTICS and _find_spelling(self.spellings, subscript)
        if argument and argument.names & COEFFICIENT_LABELS:
            return apply_operator(SUBSCRIPTED_STATISTICS[stem], argument)
        return None

    def split_word(self, word: str, subscript_length: int = 0) -> list[Expression]:
        """Split word into names by longest prefix: 'nxbar' is n and x̄.

        Its last subscript_length characters were in braces, so they belong to one name.
        """
        pieces, rest = [], word
        while rest and len(word) <= MAX_WORD_LENGTH:
            length = next((k for k in range(len(rest), 0, -1) if self.lookup_word(rest[:k])), 0)
            if not length:
                break
            pieces.append(rest[:length])
            rest = rest[length:]
        is_split = not rest and len(pieces[-1]) > subscript_length and pieces.count("n") < 2
        if not is_split or not all(starmap(self._can_join, pairwise(pieces))):
            raise UnreadableError(self._describe_unknown_word(word[:MAX_WORD_LENGTH]))
        return [node for piece in pieces if (node := self.lookup_word(piece))]

    def _can_join(self, first: str, second: str) -> bool:
        """Whether two names may be typed without a space. A user's own letters always may."""
        own = {"n", *self.numbers[len(names.CORE_NUMBERS) :]}
        is_derivative = first == "d" and second in self.functions
        return (
            (first != second and {first, second} <= own)
            or is_derivative
            or _can_juxtapose(first, second)
        )

    def _describe_unknown_word(self, word: str) -> str:
        if word == "SSE":
            residual, explained = map(
                self.notation.get_symbol, (Role.RESIDUAL_SQUARES, Role.EXPLAINED_SQUARES)
            )
            return (
                f"Books differ on SSE. Write {residual} for the squared residuals, or {explained} "
                "for the explained sum of squares."
            )
        if suggestion := self._find_equivalent(word) or self._find_similar(word):
            advice = f"Did you mean {suggestion!r}?"
        else:
            advice = "The usual names are x_i, y_i, n, xbar, ybar, alpha, beta and c."
        return f"{word!r} is not a name in the notation. {advice}"

    def _list_suggestions(self) -> list[str]:
        roles = (Role.TOTAL_SQUARES, Role.RESIDUAL_SQUARES, Role.OBJECTIVE, Role.SIGMA_ESTIMATE)
        words = [to_plain_word(self.notation.get_symbol(role)) for role in roles]
        for role in (Role.ERROR, Role.RESIDUAL):
            words.append(f"{to_plain_word(self.notation.get_symbol(role))}_i")
        words += [*SUGGESTIONS.split(), *self.functions]
        words += [*self.numbers[len(names.CORE_NUMBERS) :], *self.arrays[len(names.CORE_ARRAYS) :]]
        return words + [f"{column}_i" for column in self.added_columns]

    def _find_equivalent(self, word: str) -> str | None:
        """Return this notation's name for what word means in a bundled notation."""
        for name in BUNDLED_NAMES:
            if node := _find_spelling(list_notation_spellings(load_notation(name)), word):
                return next(
                    (own for own in self._list_suggestions() if self.lookup_word(own) == node), None
                )
        return None

    def _find_similar(self, word: str) -> str | None:
        """Return a name that word may be a typo for. A shared index is no similarity."""
        candidates = {name.casefold().removesuffix("_i"): name for name in self._list_suggestions()}
        stem = re.sub(r"_[ijk]$", "", word.casefold())
        matches = get_close_matches(stem, candidates, n=1, cutoff=0.6)
        return candidates[matches[0]] if matches else None


CORE_VOCABULARY = Vocabulary()


def _find_spelling(spellings: Mapping[str, Expression], word: str) -> Expression | None:
    return spellings.get(word) or spellings.get(word.replace("_", ""))


def _can_juxtapose(first: str, second: str) -> bool:
    """Whether two names are commonly typed without a space. A typo such as 'xbarr' is not."""
    if first + second in JUXTAPOSED_LETTERS:
        return True
    if first == "p" and second.startswith("hi"):  # phi is a letter, and not p hᵢ
        return False
    if first == "t" and second.startswith("S"):  # the 2tSxy of a quadratic in t
        return True
    if second in FUNCTIONS or first in FUNCTIONS:
        return first == "d" or (len(second) > 2 and first not in FUNCTIONS) or second in ("E", "V")
    is_matrix = len(first) == 1 and first.isupper() and first != "N"
    if "_" in first or second[0].isupper() or is_matrix:
        return True
    if first in ("n", "N"):
        return second != first
    if second in ("x", "y", "z"):
        return first in (*"abcxyz", *GREEK, "b1", "beta1")
    if len(second) == 1:
        return False
    return first[0] != second[0] or len(first) > 1

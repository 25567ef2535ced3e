"""Resolving the tokens whose meaning depends on their neighbours: |, σ, s, t and d."""

from collections.abc import Sequence

from olsedu.algebra.syntax.names import (
    FREE_D,
    T_STATISTIC,
    Z_SCORE_NAMES,
    create_function,
    create_unresolved_name,
    mark_descriptive,
)
from olsedu.algebra.syntax.notation_names import list_notation_spellings
from olsedu.algebra.syntax.settings import list_unresolved_names
from olsedu.algebra.syntax.tokenizer import LineToken
from olsedu.algebra.syntax.tree import (
    ESTIMATE_LABELS,
    POPULATION_OPERATORS,
    SIGMA,
    SIGMA_HAT,
    Expression,
    N,
    Operator,
    add_terms,
    create_name,
    mark_ambiguous,
)
from olsedu.algebra.syntax.vocabulary import Vocabulary
from olsedu.notation.roles import Role

GIVEN_X = "| x"  # the text of the token that follows a conditional moment
DIFFERENTIAL = create_function(Operator.DIFFERENTIAL)
TRANSPOSE = create_function(Operator.TRANSPOSE)
OPENING_BRACKETS, CLOSING_BRACKETS = ("(", "[", "{"), (")", "]", "}")
MOMENT_FUNCTIONS = {
    create_function(operator)
    for operator in (*POPULATION_OPERATORS, Operator.STANDARD_ERROR, Operator.ESTIMATED_COVARIANCE)
}
RANDOM_LABELS = {"y", "y_hat", "e", "epsilon", "y_hat_h_", "y_hat_0_", "Y", "Y_hat", "Z"}
RANDOM_LABELS |= set(ESTIMATE_LABELS.values())


def resolve_tokens(tokens: list[LineToken], vocabulary: Vocabulary) -> list[LineToken]:
    closing_positions = _match_brackets(tokens)
    tokens = list(tokens)
    for position, (text, node) in enumerate(tokens):
        if node in (SIGMA, SIGMA_HAT):
            start = _skip_square(tokens, position + 1)
            bracket = tokens[start : closing_positions.get(start, start)]
            if bracket and _is_moment_argument(bracket, node == SIGMA, vocabulary):
                operator = Operator.SAMPLE_SD if node == SIGMA else Operator.STANDARD_ERROR
                tokens[position] = LineToken(text, create_function(operator))
        elif text == "MSE" and _is_objective_use(tokens, position, closing_positions):
            tokens[position] = LineToken(text, Expression(Operator.CALL, label="MSE"))
        elif node == TRANSPOSE and text != "transpose":
            end = closing_positions.get(position + 1, 0)
            if not end or _is_sum_of_entries(tokens[position + 1 : end]):
                tokens[position] = LineToken(text, T_STATISTIC)
    tokens = _resolve_sigma_estimate(_resolve_letter_d(tokens, vocabulary), vocabulary)
    return _extract_conditions(tokens, closing_positions)


def _match_brackets(tokens: Sequence[LineToken]) -> dict[int, int]:
    """Return the position of each opening bracket, mapped to that of its closing bracket."""
    stack, closing_positions = [], {}
    for position, token in enumerate(tokens):
        if token.text in OPENING_BRACKETS:
            stack.append(position)
        elif token.text in CLOSING_BRACKETS and stack:
            closing_positions[stack.pop()] = position
    return closing_positions


def _is_sum_of_entries(bracket: Sequence[LineToken]) -> bool:
    """Whether bracket is like (xᵢ − x̄), which t multiplies and cannot transpose."""
    has_sign = any(token.text in ("+", "-") for token in bracket)
    return has_sign and any(
        node and (node.operator is Operator.MEAN or (node.operator is Operator.NAME and node.index))
        for _, node in bracket
    )


def _is_objective_use(
    tokens: Sequence[LineToken], position: int, closing_positions: dict[int, int]
) -> bool:
    """Whether MSE is differentiated or takes arguments, even in a notation where it is σ̂²."""
    if position and tokens[position - 1].node == DIFFERENTIAL:
        return True
    end = closing_positions.get(position + 1, 0)
    texts = [token.text for token in tokens[position + 2 : end]]
    return texts == ["c"] or texts[:1] == ["E"] or texts[1:2] == [","]


def _skip_square(tokens: Sequence[LineToken], position: int) -> int:
    """Return the position after the exponent 2 that starts at position, if one does."""
    for square in (["^", "2"], ["^", "{", "2", "}"]):
        if [token.text for token in tokens[position : position + len(square)]] == square:
            return position + len(square)
    return position


def _is_moment_argument(
    bracket: Sequence[LineToken], is_true_sigma: bool, vocabulary: Vocabulary
) -> bool:
    """Whether σ or s applies to bracket, as in σ²{b₁}, and does not multiply it."""
    opening, *tokens = bracket
    nodes = [token.node for token in tokens if token.node]
    contents = add_terms(nodes)
    labels = _collect_labels(contents, vocabulary)
    has_punctuation = any(not token.node and token.text != "," for token in tokens)
    get_symbol = vocabulary.notation.get_symbol
    if opening.text == "{":
        is_own_name = len(tokens) == 1 and any(
            head.label == contents.label for head in vocabulary.definitions
        )
        if is_own_name and get_symbol(Role.VARIANCE).endswith("{}"):
            return True
        is_variable = "X" in labels and labels.isdisjoint({"x", "n"}) and not contents.has_array
        is_variable = is_variable and all(token.text != "'" for token in tokens)
        return is_variable or Operator.TRIAL in contents.operators or bool(labels & RANDOM_LABELS)
    is_operator_symbol = (
        get_symbol(Role.VARIANCE).startswith("σ")
        if is_true_sigma
        else get_symbol(Role.STANDARD_ERROR) == get_symbol(Role.SIGMA_ESTIMATE)
    )
    return is_operator_symbol and not has_punctuation and bool(labels & RANDOM_LABELS)


def _collect_labels(contents: Expression, vocabulary: Vocabulary) -> set[str]:
    """Return the labels in contents, and in the definition of each user's name that it needs."""
    labels = {node.label for node in contents.iter_nodes()}
    # A definition uses only earlier ones, so one pass from the last finds them all.
    for head, body in reversed(vocabulary.definitions.items()):
        if head.label in labels:
            labels |= {node.label for node in body.iter_nodes()}
    return labels


def _resolve_letter_d(tokens: list[LineToken], vocabulary: Vocabulary) -> list[LineToken]:
    """Without a derivative, d is a user's column, or a constant beside c as in cY + d."""
    texts = ["", "", *(token.text for token in tokens)]
    has_derivative = any(
        token.node == DIFFERENTIAL and {"/", "}"} & set(texts[k : k + 2]) and tokens[k + 1 :]
        and (tokens[k + 1].node or tokens[k + 1].text in OPENING_BRACKETS)
        for k, token in enumerate(tokens)
    )  # fmt: skip
    has_c = any(token.node and token.node.label == "c" for token in tokens)
    if has_derivative or not (has_c or "d" in vocabulary.added_columns):
        return tokens
    meaning = create_unresolved_name("d") if "d" in vocabulary.added_columns else FREE_D
    return [
        token._replace(node=meaning) if token.node == DIFFERENTIAL else token for token in tokens
    ]


def _resolve_sigma_estimate(tokens: list[LineToken], vocabulary: Vocabulary) -> list[LineToken]:
    """s may be one column's standard deviation, and a σ̂ that the notation lacks may divide by n."""
    texts = {token.text for token in tokens if token.node == SIGMA_HAT}
    if not texts:
        return tokens
    others = add_terms([token.node for token in tokens if token.node and token.node != SIGMA_HAT])
    labels = {label.lower() for label in others.names | list_unresolved_names(others)} - {"n"}
    if tokens[0].text in Z_SCORE_NAMES:  # z = (x − x̄)/s
        labels -= {"z"}
    has_divisor_n = any(
        before.text in ("/", "{") and token.node == N and after.text != "-"
        for before, token, after in zip(
            tokens, tokens[1:], [*tokens[2:], LineToken("")], strict=False
        )
    )
    is_declared = "sigmahat" in list_notation_spellings(vocabulary.notation)
    is_one_sample = labels in ({"x"}, {"y"}) and Operator.CALL not in others.operators
    if texts == {"s"} and is_one_sample:
        meaning = mark_descriptive(Operator.SAMPLE_SD, create_name(min(labels), "i"))
    elif texts == {"sigma_hat"} and not is_declared and has_divisor_n:
        meaning = mark_ambiguous(SIGMA_HAT, "Books differ on whether σ̂² divides by n or by n − 2.")
    else:
        return tokens
    return [token._replace(node=meaning) if token.node == SIGMA_HAT else token for token in tokens]


def _extract_conditions(
    tokens: list[LineToken], closing_positions: dict[int, int]
) -> list[LineToken]:
    """Replace the '| x' in a moment's bracket by a GIVEN_X token after the bracket."""
    removed: set[int] = set()
    conditional_ends = set()
    for position, token in enumerate(tokens):
        start = _skip_square(tokens, position + 1)
        if token.node not in MOMENT_FUNCTIONS or start not in closing_positions:
            continue
        end = closing_positions[start]
        bars = [k for k in range(start, end) if tokens[k].text == "|" and k not in removed]
        condition = tokens[bars[-1] + 1 : end] if bars else []
        if condition and all(map(_is_condition_token, condition)):
            removed.update(range(bars[-1], end))
            conditional_ends.add(end)
    result = []
    for position, token in enumerate(tokens):
        if position not in removed:
            result.append(token)
        if position in conditional_ends:
            result.append(LineToken(GIVEN_X))
    return result


def _is_condition_token(token: LineToken) -> bool:
    """Whether token can be part of a condition such as 'X = x' or 'x₁, x₂'."""
    if token.node is None:
        return token.text in (",", "=", ".")
    return all(node.label in ("", "x", "X", "z") for node in token.node.iter_nodes())

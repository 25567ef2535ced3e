"""A student's own names: 'd_i = x_i - xbar', 'Q = Σeᵢ²' and 'S(a, b) = Σ(yᵢ - a - b xᵢ)²'."""

import re
from dataclasses import replace
from typing import NamedTuple

from olsedu.algebra.errors import UnreadableError
from olsedu.algebra.syntax.dimensions import is_matrix_valued
from olsedu.algebra.syntax.parser import parse_line
from olsedu.algebra.syntax.reading import parse_readings
from olsedu.algebra.syntax.settings import LineFeatures
from olsedu.algebra.syntax.spelling import normalize_spelling
from olsedu.algebra.syntax.tree import Chain, Expression, Operator, Relation, Setting
from olsedu.algebra.syntax.vocabulary import NEW_NAME, Vocabulary

HEAD = re.compile(r"(?P<name>[A-Za-z]\w*)(?:\((?P<parameters>[\w,]+)\))?", re.ASCII)
INVALID_DEFINITION = "A definition is 'name = meaning', with _i on both sides or neither."


class DefinitionHead(NamedTuple):
    name: str  # in plain spelling, such as 'd_i'
    parameters: tuple[str, ...]  # empty unless it is a function


class Definition(NamedTuple):
    vocabulary: Vocabulary  # with the new name
    chain: Chain  # the first link defines the name; any others are claims


def parse_definition_head(text: str) -> DefinitionHead | None:
    """Return the left side of text, if text has the form 'name = …' or 'name(a, b) = …'."""
    left, separator, _ = normalize_spelling(text).partition("=")
    if re.search(r"\w\s+\w", left):  # a product, such as 'n xbar'
        return None
    match = HEAD.fullmatch(re.sub(r"[\s{}]", "", left))
    if not separator or not match or not NEW_NAME.fullmatch(match["name"]):
        return None
    parameters = match["parameters"].split(",") if match["parameters"] else []
    return DefinitionHead(match["name"], tuple(parameters))


def parse_definition(
    text: str, vocabulary: Vocabulary, default_setting: Setting = Setting.SAMPLE
) -> Definition:
    """Define the name on the left of text. It may shadow an optional name, such as k_i or Q."""
    head = parse_definition_head(text)
    if head is None:
        raise UnreadableError(INVALID_DEFINITION)
    for parameter in head.parameters:
        if not vocabulary.lookup_word(parameter):
            vocabulary = vocabulary.with_name(parameter)
    # Parsing before the name is declared rejects a recursive definition.
    body = normalize_spelling(text).partition("=")[2]
    features = LineFeatures(parse_line(body, vocabulary).root, vocabulary.notation)
    if features.has_only_variables:
        default_setting = Setting.POPULATION
    meaning = parse_readings(body, vocabulary, default_setting)[0]
    right = meaning.sides[0]
    if head.parameters:
        vocabulary = vocabulary.with_function(head.name)
    elif right.free_indices and "_" not in head.name:  # W = aX + b, or d = x - xbar
        vocabulary = vocabulary.with_name(f"{head.name}_i")
    else:
        vocabulary = vocabulary.with_name(head.name, is_array=is_matrix_valued(right))
    chain = parse_readings(text, vocabulary, meaning.setting)[0]
    left = chain.sides[0]
    if chain.relations[0] is not Relation.EQUAL or not right.free_indices <= left.free_indices:
        raise UnreadableError(INVALID_DEFINITION)
    _require_distinct_parameters(left)
    has_trials = Operator.TRIAL in features.line.operators or right.names & vocabulary.trial_labels
    if features.has_distinct_trials and has_trials and chain.setting is not Setting.POPULATION:
        vocabulary = replace(vocabulary, trial_labels=vocabulary.trial_labels | {left.label})
    return Definition(vocabulary.with_definition(left, chain.sides[1], chain.setting), chain)


def _require_distinct_parameters(head: Expression) -> None:
    are_names = all(arg.operator in (Operator.NAME, Operator.ARRAY) for arg in head.args)
    if not are_names or len(set(head.args)) < len(head.args):
        raise UnreadableError("The parameters of a function must be distinct names, as in S(a, b).")

"""Evaluating each line of a derivation on a user's data."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import cycle
from typing import Any

from olsedu.algebra.budget import limit_operations
from olsedu.algebra.checking.context import ProofContext
from olsedu.algebra.checking.rules import DerivationLine, DerivationRule
from olsedu.algebra.errors import UndecidedError, UndefinedValueError
from olsedu.algebra.numeric.counterexample import list_columns
from olsedu.algebra.numeric.sample import BETA_VECTOR_KEY, Sample
from olsedu.algebra.numeric.substitution import substitute_values, to_builtin
from olsedu.algebra.numeric.user_data import load_columns, load_number
from olsedu.algebra.syntax.names import DATA_COLUMNS
from olsedu.algebra.syntax.printer import to_text
from olsedu.algebra.syntax.symbol_table import SymbolTable
from olsedu.algebra.syntax.tree import Expression, Operator, add_terms, create_array, create_name
from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.core.numerals import format_number
from olsedu.core.text import format_list
from olsedu.document.blocks import Block
from olsedu.document.steps import Step

MAX_OPERATIONS_PER_LINE = 300_000  # H has n² entries, so it exceeds this for large n
BETA_VECTOR = create_array("beta")
DEFAULT_NUMBERS = (1, 2, 3)  # assigned in turn to the free numbers that have no argument


class WorkedExample:
    """A user's data, with each free number taken from arguments, a default, or the suppositions."""

    def __init__(
        self,
        context: ProofContext,
        lines: Sequence[DerivationLine],
        data: Any,
        arguments: Mapping[str, object],
        symbols: SymbolTable,
        renames: Mapping[str, str],
    ) -> None:
        """renames maps the labels in arguments, which are the file's, to those in lines."""
        self.context = context
        self.symbols = symbols
        arguments = {renames.get(key, key): value for key, value in arguments.items()}
        chains = [*context.assumptions, *(line.chain for line in lines)]
        tree = add_terms(
            [chain.map_sides(context.create_expander(chain.setting)).root for chain in chains]
        )
        free_numbers = _list_free_numbers(tree, renames)
        initial, self.notes = _build_sample(tree, free_numbers, data, arguments)
        self._require_assumptions(initial)
        self.conditional_sample = self._solve_suppositions(initial, lines)

        # A line that holds for any number keeps the user's argument in place of the solution.
        numbers = {label: initial.variables[label] for label in free_numbers}
        supplied = {label: value for label, value in numbers.items() if label in arguments}
        self.sample = self.conditional_sample.with_variables(supplied)
        proof_symbols = symbols.bind_line(replace(chains[-1], sides=(tree,), relations=()))
        assignments = [
            f"{proof_symbols.format_name(create_name(label))} = {format_number(value[0])}"
            for label, value in numbers.items()
            if self.sample.variables[label] == value
        ]
        if BETA_VECTOR in tree.iter_nodes() and self._has_initial_vector(initial):
            entries = ", ".join(map(format_number, initial.variables[BETA_VECTOR_KEY]))
            assignments.insert(0, f"{proof_symbols.format_name(BETA_VECTOR)} = ({entries})")
        if assignments:
            self.notes.append(f"Where any number will do, {format_list(assignments)}.")

    def add_values(self, step: Step, line: DerivationLine) -> Step:
        """Return step with line in numbers added to its work, and the last side as its value."""
        sample = self.conditional_sample if line.is_conditional else self.sample
        expand = self.context.create_expander(line.chain.setting)
        try:
            with limit_operations(MAX_OPERATIONS_PER_LINE):
                math, value = substitute_values(
                    line.chain, lambda node: sample.evaluate_node(expand(node))
                )
        except UndefinedValueError as error:
            return replace(step, work=[*step.work, f"No value on these data: it {error}."])
        except UndecidedError:
            note = "No value is shown: there are too many rows, or a root has none."
            return replace(step, work=[*step.work, note])
        return replace(step, work=[*step.work, math], value=to_builtin(value))

    def _has_initial_vector(self, initial: Sample) -> bool:
        """Whether no supposition has replaced the vector β."""
        return self.sample.variables[BETA_VECTOR_KEY] == initial.variables[BETA_VECTOR_KEY]

    def _require_assumptions(self, sample: Sample) -> None:
        for chain in self.context.assumptions:
            for link in chain.links:
                if not sample.satisfies_link(
                    link.map_sides(self.context.create_expander(chain.setting))
                ):
                    assumption = to_text(link, self.symbols)
                    raise OlseduError(f"The derivation assumes {assumption}, which fails here.")

    def _solve_suppositions(self, sample: Sample, lines: Sequence[DerivationLine]) -> Sample:
        suppositions = [line.chain for line in lines if line.rule is DerivationRule.SUPPOSE]
        if not suppositions:
            return sample
        solved = self.context.with_assumptions(*suppositions).solve_unknowns(sample)
        if solved is None:
            raise OlseduError("The derivation's conditions have no single solution on these data.")
        return solved


def _list_free_numbers(tree: Expression, renames: Mapping[str, str]) -> list[str]:
    """Return the labels in the order of the file's, so that no value depends on the notation."""
    file_labels = {new_label: label for label, new_label in renames.items()}
    labels = {
        node.label
        for node in tree.iter_nodes()
        if node.operator is Operator.NAME and not node.index
    }
    return sorted(labels - {"n"}, key=lambda label: file_labels.get(label, label))


def _build_sample(
    tree: Expression, free_numbers: Sequence[str], data: Any, arguments: Mapping[str, object]
) -> tuple[Sample, list[Block]]:
    """Return a sample with a value for every variable in the expanded tree, and notes on it."""
    used_columns = list_columns(tree)
    if tree.has_array or "epsilon" in used_columns:
        used_columns |= {"x", "y"}
    declared_columns = sorted(used_columns - {*DATA_COLUMNS, "epsilon"})
    optional_columns = [*declared_columns, "z"] if tree.has_array else declared_columns
    valid_keys = [*DATA_COLUMNS, *optional_columns, *free_numbers]
    for key in arguments:
        if key not in valid_keys:
            raise create_unknown_name_error("column or number", key, valid_keys)

    labels = [label for label in DATA_COLUMNS if label in used_columns]
    labels += [label for label in optional_columns if label in arguments]
    columns, notes = load_columns(labels, data, arguments)
    row_count = len(columns[labels[0]])
    variables = {f"{label}_i": [Fraction(0)] * row_count for label in declared_columns}
    variables |= {f"{label}_i": column for label, column in columns.items()}
    # The vector β takes the first defaults, so that σ is not 1 and stays visible in each value.
    defaults = reversed(DEFAULT_NUMBERS) if tree.has_array else DEFAULT_NUMBERS
    for label, default in zip(free_numbers, cycle(defaults)):
        variables[label] = [load_number(label, arguments.get(label, default))]
    predictors = ("x", "z") if "z" in columns else ("x",)
    variables[BETA_VECTOR_KEY] = list(map(Fraction, DEFAULT_NUMBERS[: 1 + len(predictors)]))
    if "epsilon" in used_columns:
        (alpha,), (beta,) = variables["alpha"], variables["beta"]
        points = zip(columns["x"], columns["y"], strict=True)
        variables["epsilon_i"] = [y - alpha - beta * x for x, y in points]
    return Sample(row_count, variables, predictors), notes

"""Grading the statements of one line, each under what the line has supposed before it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from olsedu.algebra.budget import require_link_count
from olsedu.algebra.errors import UndecidedError
from olsedu.algebra.lines.approximation import grade_rounding
from olsedu.algebra.lines.chain_grader import ChainGrader, add_hats, is_identity_required
from olsedu.algebra.lines.clauses import ClauseRole, IndexCondition
from olsedu.algebra.lines.connectives import Connective
from olsedu.algebra.lines.names import is_z_score_formula
from olsedu.algebra.lines.statements import Statement
from olsedu.algebra.syntax.names import Z_SCORE_NAMES
from olsedu.algebra.syntax.printer import to_text
from olsedu.algebra.syntax.tree import (
    BINDERS,
    ZERO,
    Chain,
    Expression,
    Operator,
    Relation,
    create_mean,
    create_name,
)
from olsedu.algebra.syntax.vocabulary import Vocabulary
from olsedu.algebra.verdict import Verdict
from olsedu.core.text import format_list

FREE_LABELS = frozenset({"alpha", "beta", "c"})
CONSTANT_AT_MINIMUM = {create_name("c"): create_mean(create_name("y", "i"))}


@dataclass
class Argument:
    """The state of one line as its statements are graded in their logical order."""

    grader: ChainGrader
    suppositions: list[Chain]  # links that are supposed, starting with those of earlier lines
    proved: list[Chain] = field(default_factory=list)  # without any supposition
    proved_readings: dict[Statement, Chain] = field(default_factory=dict)
    verdicts: list[Verdict] = field(default_factory=list)  # of each claim
    definitions: list[Chain] = field(default_factory=list)
    is_conditional: bool = False  # whether any claim has needed the suppositions
    # For each supposed link that may be only a false statement, its verdict if nothing needs it.
    doubts: list[Verdict] = field(default_factory=list)

    doubtful_definitions: list[Verdict] = field(default_factory=list)

    def grade_statements(self, statements: Sequence[Statement]) -> Verdict:
        """Return the verdict on the whole line, without its reading."""
        for position in _order_conditions_first(statements):
            statement = statements[position]
            self._add_statement(statement)
            if statement.clause.connective is Connective.EQUIVALENT and position > 0:
                self._add_converse(statements, position)
            if any(verdict.status == "wrong" for verdict in self.verdicts):
                break
        failures = [verdict for verdict in self.verdicts if not verdict]
        if self.verdicts and not self.is_conditional:
            failures += self.doubts
        if not self.verdicts:
            failures += self.doubtful_definitions
        if failures:
            return min(failures, key=lambda verdict: verdict.status != "wrong")
        return self._summarize_success()

    def _summarize_success(self) -> Verdict:
        sentences = []
        if self.definitions:
            names = [to_text(chain.sides[0], self.grader.symbols) for chain in self.definitions]
            sentences.append(f"Taken as the definition of {format_list(names)}.")
        if self.is_conditional:
            sentences.append(f"Proved, supposing that {self._format_suppositions()}.")
        elif self.verdicts:
            sentences.append(self.verdicts[-1].message)
        if not sentences:
            message = f"It supposes that {self._format_suppositions()}, and claims nothing from it."
            return Verdict("undecided", message)
        return Verdict("correct", " ".join(sentences))

    def _format_suppositions(self) -> str:
        return format_list([to_text(chain, self.grader.symbols) for chain in self.suppositions])

    def _add_statement(self, statement: Statement) -> None:
        chain, role = statement.chain, statement.clause.role
        if statement.is_definition:
            self.definitions.append(chain)
            self._check_shadowing(statement)
            if len(chain.relations) == 1:
                return
            role = ClauseRole.CLAIM
        graded = [
            (reading, self._grade_reading(reading, statement)) for reading in statement.readings
        ]
        chain, verdict = next((pair for pair in graded if pair[1]), graded[0])
        if verdict:
            self.proved_readings[statement] = chain
            self._record_proof(chain, statement)
            self.verdicts.append(verdict)
        elif role is ClauseRole.ALTERNATIVE:
            message = f"{verdict.reading} is not true of all data, and 'or' is not checked."
            self.verdicts.append(Verdict("undecided", message))
        elif role is ClauseRole.CLAIM or statement.approximate_links:
            self._add_claim(chain, statement, verdict)
        else:
            self._add_condition(chain, statement)

    def _check_shadowing(self, statement: Statement) -> None:
        """Without "let", a new meaning for a customary name such as wᵢ may be a false claim."""
        if statement.is_implicit_shadowing:
            left, right, *_ = statement.chain.sides
            word = f"{left.label}_{left.index}"
            if word in Z_SCORE_NAMES:
                word = "zy_i" if "y" in right.names else "zx_i"
            customary = self.grader.context.vocabulary.lookup_word(word)
            claim = replace(
                statement.chain, sides=(customary or left, right), relations=(Relation.EQUAL,)
            )
            if not self.grader.grade_chain(claim, statement.vocabulary):
                name = self.grader.format_side(statement.chain)
                message = f"Taken as your own definition of {name}, which is not its usual one. "
                self.doubtful_definitions.append(
                    Verdict("undecided", message + 'To define it, write "Let".')
                )

    def _record_proof(self, chain: Chain, statement: Statement) -> None:
        """Record chain if it holds exactly, and for all rows."""
        if not statement.approximate_links and not statement.clause.index_condition:
            self.proved.append(self.grader.inline_names(chain, statement.vocabulary))

    def _add_claim(self, chain: Chain, statement: Statement, verdict: Verdict) -> None:
        """Record chain, whose verdict without the suppositions is not 'correct'."""
        if self.suppositions:
            verdict = self._grade_supposing(chain, statement, self.suppositions)
            self.is_conditional = True
        self.verdicts.append(verdict)

    def _add_condition(self, chain: Chain, statement: Statement) -> None:
        """Suppose each link of chain that is not proved, unless it can only be a claim."""
        role = statement.clause.role
        for position, step in enumerate(chain.split_links()):
            verdict = self._grade_reading(step, statement)
            if verdict:
                continue
            inlined = self.grader.inline_names(step, statement.vocabulary)
            if is_identity_required(chain, position) or not self._can_suppose(
                inlined, role, verdict
            ):
                self._add_claim(step, statement, verdict)
                continue
            self.suppositions.append(inlined)
            require_link_count(len(self.suppositions))
            if role is ClauseRole.SUPPOSITION or self._is_natural_condition(
                inlined, statement.vocabulary
            ):
                continue
            if role is ClauseRole.ANTECEDENT and not verdict.mistake:
                message = f"The conclusion is true anyway, but {verdict.reading} is not proved."
                verdict = Verdict("undecided", f"{message} {verdict.message}")
            self.doubts.append(verdict)

    def _can_suppose(self, step: Chain, role: ClauseRole, verdict: Verdict) -> bool:
        names = step.root.names
        if names & self.grader.unknowns:  # the exercise's conditions already settle it
            return False
        if role is not ClauseRole.PREMISE:
            return True
        return _is_restriction(step) or (bool(names & FREE_LABELS) and not verdict.mistake)

    def _is_natural_condition(self, step: Chain, vocabulary: Vocabulary) -> bool:
        """Whether step is a restriction such as n > 2, or holds at the minimum."""
        if _is_restriction(step) or (step.root.has_derivative and ZERO in step.sides):
            return True
        at_minimum = add_hats(step).map_sides(
            lambda side: side.substitute_nodes(CONSTANT_AT_MINIMUM)
        )
        if at_minimum == step or step.root.has_derivative:
            return False
        return bool(self.grader.grade_chain(at_minimum, vocabulary))

    def _add_converse(self, statements: Sequence[Statement], position: int) -> None:
        """Grade what precedes the ⇔ at position, supposing only what follows it."""
        end = position + 1
        while end < len(statements) and statements[end].clause.connective is Connective.AND:
            end += 1
        previous = statements[position - 1]
        if previous.is_definition or self._grade_reading(previous.chain, previous):
            return
        premises = [
            step for other in statements[position:end] for step in other.chain.split_links()
        ]
        earlier_count = sum(
            other.clause.role is ClauseRole.SUPPOSITION for other in statements[:position]
        )
        suppositions = [*self.suppositions[:earlier_count], *premises]
        verdict = self._grade_supposing(
            previous.chain,
            replace(previous, vocabulary=statements[end - 1].vocabulary),
            suppositions,
        )
        if not verdict:
            self.verdicts.append(replace(verdict, message=f"From right to left: {verdict.message}"))

    def _grade_supposing(
        self, chain: Chain, statement: Statement, suppositions: Sequence[Chain]
    ) -> Verdict:
        try:
            verdict = self._grade_reading(chain, statement, suppositions)
        except UndecidedError as error:  # the prover cannot solve a supposed equation
            verdict = Verdict("undecided", f"The checker cannot use what is supposed. {error}")
        if verdict.status == "wrong" and any(
            other.setting.has_matrices != chain.setting.has_matrices for other in suppositions
        ):
            return Verdict("undecided", "The checker cannot reason between matrices and numbers.")
        if verdict.status == "undecided" and self._is_rearrangement(chain, statement, suppositions):
            return Verdict("correct", "")
        return verdict

    def _is_rearrangement(
        self, chain: Chain, statement: Statement, suppositions: Sequence[Chain]
    ) -> bool:
        """Whether chain is a supposed equation with terms moved between its sides."""
        if chain.relations != (Relation.EQUAL,):
            return False
        difference = chain.links[0].difference
        return any(
            self.grader.grade_chain(
                replace(chain, sides=(side, other.links[0].difference)), statement.vocabulary
            )
            for other in suppositions
            if other.is_equation and other.setting is chain.setting
            for side in (difference, -difference)
        )

    def _grade_reading(
        self, chain: Chain, statement: Statement, suppositions: Sequence[Chain] = ()
    ) -> Verdict:
        if statement.approximate_links:
            return self._grade_approximations(chain, statement)
        condition = statement.clause.index_condition
        if condition is IndexCondition.EQUAL:
            chain = chain.map_sides(_merge_indices)
        verdict = self.grader.grade_chain(chain, statement.vocabulary, suppositions)
        if verdict.status == "wrong" and self._may_define_z_score(chain, statement):
            message = 'Here z is a second predictor. To name a Z-score, write "Let z_i = …".'
            return Verdict("undecided", message, verdict.reading)
        # A moment of two rows is read with i ≠ j. Otherwise, a counterexample may ignore condition.
        if verdict.status == "wrong" and _may_ignore_condition(chain, condition):
            return Verdict("undecided", f"The checker cannot use {condition} here.")
        return verdict

    def _may_define_z_score(self, chain: Chain, statement: Statement) -> bool:
        is_predictor = all(map(statement.vocabulary.can_define, Z_SCORE_NAMES))
        return is_predictor and any(map(is_z_score_formula, chain.links))

    def _grade_approximations(self, chain: Chain, statement: Statement) -> Verdict:
        expand = self.grader.context.with_vocabulary(statement.vocabulary).create_expander(
            chain.setting
        )
        verdicts = []
        for position, step in enumerate(chain.split_links()):
            verdict = self.grader.grade_chain(step, statement.vocabulary)
            if not verdict and position in statement.approximate_links:
                verdict = grade_rounding(step.links[0], expand)
            verdicts.append(verdict)
        return min(
            reversed(verdicts), key=lambda verdict: (bool(verdict), verdict.status != "wrong")
        )


def _order_conditions_first(statements: Sequence[Statement]) -> list[int]:
    """Return the positions of statements, with each trailing one before the one that it serves."""
    order: list[int] = []
    for position, statement in enumerate(statements):
        order.insert(len(order) - 1 if statement.clause.is_trailing else len(order), position)
    return order


def _merge_indices(node: Expression) -> Expression:
    """Return node with i for each free j, except within a sum over i."""
    if "j" not in node.free_indices or (node.operator in BINDERS and node.index == "i"):
        return node
    return replace(node.map_args(_merge_indices), index="i" if node.index == "j" else node.index)


def _may_ignore_condition(chain: Chain, condition: IndexCondition) -> bool:
    if not condition or not {"i", "j"} <= chain.root.free_indices:
        return False
    if condition is IndexCondition.EQUAL:
        return True
    return not chain.is_equation and not any(link.assumes_distinct_rows for link in chain.links)


def _is_restriction(step: Chain) -> bool:
    """Whether step only limits a value, as n > 2, x̄ ≠ 0 and c = 0 do."""
    left, relation, right = step.links[0]
    if right.names:
        return False
    is_free = left.operator is Operator.NAME and left.label in (*FREE_LABELS, "n", "sigma")
    return is_free or relation is Relation.NOT_EQUAL

"""What a student could write next, starting from their own last justified line."""

from collections.abc import Iterator
from dataclasses import dataclass

from olsedu.algebra.checking.rules import DerivationLine
from olsedu.algebra.justification import named_results, wording
from olsedu.algebra.justification.bounds import order_sides
from olsedu.algebra.justification.claims import get_overall_claim
from olsedu.algebra.justification.facts import Fact, Standing, Step
from olsedu.algebra.justification.goals import Goal, has_same_shape
from olsedu.algebra.justification.point import Claim
from olsedu.algebra.syntax.tree import Chain, Expression
from olsedu.practice.written_proof import WrittenProof


@dataclass(frozen=True)
class Suggestion:
    """One next line, in three hints that are each more explicit."""

    goal: Goal
    instruction: str
    detail: str
    answer: str
    start: int = 0  # the number of the student's line that it starts from, if any


class HintWriter:
    """The route is the model solution's while the student is on it, and otherwise their own."""

    def __init__(self, proof: WrittenProof) -> None:
        self._proof = proof
        self._ledger = ledger = proof.ledger
        self._grader = proof.grader
        self._theory = proof.grader.theory
        self._facts = ledger.list_established()
        justified = [
            number
            for number, facts in ledger.written.items()
            if facts and ledger.get_standing(number) is Standing.JUSTIFIED
        ]
        self._last_number = max(justified, default=0)

    def list_hints(self) -> list[str]:
        """Return where to start and what to do; then more detail; then the line itself."""
        suggestion = self._suggest_line()
        opening = f"Next, {self._grader.describe_task(suggestion.goal)}."
        if suggestion.start:
            text = self._grader.format_text(self._proof.lines[suggestion.start].chains[-1])
            opening += f" Start from your line {suggestion.start}, {text}."
        return [f"{opening} {suggestion.instruction}", suggestion.detail, suggestion.answer]

    def _suggest_line(self) -> Suggestion:
        goals = self._ledger.goals.list_unmet()
        last = self._ledger.written[self._last_number][-1] if self._last_number else None
        if last is None or last.is_goal:
            return self._follow_model(goals[0])
        for goal in goals:
            if any(self._is_written(line, self._last_number) for line in goal.working):
                return self._follow_model(goal)
        continuations = (each for goal in goals for each in self._iter_continuations(goal, last))
        return next(continuations, None) or self._follow_model(goals[0])

    def _follow_model(self, goal: Goal) -> Suggestion:
        """Suggest the line after the student's furthest; or, if it needs one, a skipped line."""
        lines = self._list_model_lines(goal)
        position = self._find_position(lines)
        earlier = self._theory.lines[: lines[position].number - 1]
        skipped = [line for line in earlier if not line.is_premise and not self._is_written(line)]
        for line in (lines[position], *skipped):
            if step := self._find_step(line):
                return self._suggest_model_line(goal, line, step, is_on_route=True)
        return self._suggest_model_line(goal, lines[position], Step(), is_on_route=True)

    def _iter_continuations(self, goal: Goal, last: Fact) -> Iterator[Suggestion]:
        """Yield the lines toward goal that use last, which is not a line of the model solution."""
        yield from self._iter_substitutions(goal)
        if not goal.claims[0].link.is_equation:
            yield from self._iter_named_results(goal, last)
        *working, result = self._list_model_lines(goal)
        known = [self._theory.is_model_line(last.claim, line) for line in working]
        position = max((k + 1 for k, is_known in enumerate(known) if is_known), default=0)
        # From a line that is as good as the model's, go on with it. From any other, try to finish.
        lines = [*working[position:], result] if position else [result, *working]
        for line in lines:
            step = self._find_step(line)
            if step and self._last_number in wording.list_used_lines([step], 0):
                yield self._suggest_model_line(goal, line, step, is_on_route=False)

    def _list_model_lines(self, goal: Goal) -> list[DerivationLine]:
        """Return the working for goal, and then goal. An inequality never leads to an equation."""
        is_equation = goal.line.chain.is_equation
        working = [line for line in goal.working if line.chain.is_equation or not is_equation]
        return [*working, goal.line]

    def _find_position(self, lines: list[DerivationLine]) -> int:
        """Return the index after the furthest of lines that is written, and at most the last's."""
        return max(
            (k + 1 for k, line in enumerate(lines[:-1]) if self._is_written(line)), default=0
        )

    def _is_written(self, line: DerivationLine, number: int | None = None) -> bool:
        """Whether the student has line, up to the order of its terms; with number, as that line."""
        expected = get_overall_claim(line.chain)
        facts = [fact for fact in self._facts if number in (None, fact.line_number)]
        return any(has_same_shape(fact.claim, expected) for fact in facts)

    def _find_step(self, line: DerivationLine) -> Step | None:
        """Return the step to the first link of line."""
        return self._ledger.find_step(Claim(line.chain.links[0], line.chain.setting))

    def _suggest_model_line(
        self, goal: Goal, line: DerivationLine, step: Step, is_on_route: bool
    ) -> Suggestion:
        """Off the model's route, its reason for line may not fit, so the moves are named."""
        numbers = wording.list_used_lines([step], 0)
        if (origin := line.start or line.previous) and self._is_written(origin, self._last_number):
            numbers.append(self._last_number)
        start = self._last_number if self._last_number in numbers else max(numbers, default=0)
        instruction = line.reason
        moves = wording.format_instructions(step.moves, self._grader.symbols)
        if step.is_comparison and not moves:
            moves = "conclude"
        if moves and not is_on_route:
            sources = wording.format_sources([step], start, self._grader.symbols)
            instruction = moves[0].upper() + moves[1:] + (f", using {sources}." if sources else ".")
        opening = f"{self._grader.format_side(line.chain)} {line.chain.relations[0]} …"
        answer = f"Write: {self._grader.format_text(line.chain)}"
        return Suggestion(goal, instruction, f"The next line begins {opening}", answer, start)

    def _iter_substitutions(self, goal: Goal) -> Iterator[Suggestion]:
        """Suggest putting an unknown that is solved for into the last line, to eliminate it."""
        chain = self._ledger.written[self._last_number][-1].claim.to_chain()
        if not goal.is_solution or not chain.root.names >= goal.claims[0].link.left.names:
            return
        for fact in self._facts:
            unknown, formula = fact.claim.link.sides
            is_solved = fact.is_goal and unknown.label in self._theory.unknowns
            if is_solved and unknown.label in chain.root.names and not chain.root.has_derivative:
                substituted = _substitute_unknown(chain, unknown, formula)
                if self._theory.is_informative(get_overall_claim(substituted)):
                    yield self._suggest_substitution(goal, fact, substituted)

    def _suggest_substitution(self, goal: Goal, solution: Fact, result: Chain) -> Suggestion:
        unknown, formula = (self._grader.format_side(solution.claim.to_chain(), k) for k in (0, 1))
        return Suggestion(
            goal,
            f"Put in {unknown} from line {solution.line_number}, so that one unknown is left.",
            f"Replace each {unknown} by {formula}, in brackets.",
            f"Write: {self._grader.format_text(result)}",
            self._last_number,
        )

    def _iter_named_results(self, goal: Goal, last: Fact) -> Iterator[Suggestion]:
        vocabulary = self._theory.vocabulary
        if any(named_results.iter_nonnegative_quadratics(last, vocabulary)):
            yield Suggestion(
                goal,
                "It is a quadratic that is never negative, so take its discriminant.",
                "Such a quadratic has at most one root, so its discriminant is not positive.",
                "Read off a, b and c, and write b² − 4ac ≤ 0.",
                self._last_number,
            )
        elif self._ledger.find_step(goal.claims[0]):
            return
        elif any(fact.claim.link.difference.has_derivative for fact in self._facts):
            yield from self._iter_second_derivatives(goal)

    def _iter_second_derivatives(self, goal: Goal) -> Iterator[Suggestion]:
        (link, setting), point = goal.claims[0], self._theory.domains.general.point
        function, _ = order_sides(link)
        variables = named_results.list_function_variables(function, self._theory.vocabulary)
        missing = [
            self._grader.format_side(Chain((entry,), (), setting))
            for entry in named_results.build_hessian(function, variables)
            if not named_results.find_stated_value(entry, setting, self._facts, point)
        ]
        if missing:
            yield Suggestion(
                goal,
                "Differentiate again: the second-derivative test needs every second derivative.",
                f"You still need {', '.join(missing)}.",
                f"Differentiate a first derivative term by term, and write {missing[0]} = …",
            )
        elif len(variables) == 2:
            yield Suggestion(
                goal,
                "Show that the determinant of the second derivatives is positive.",
                "Multiply the two pure second derivatives, and subtract the mixed one squared.",
                "Write that determinant as a positive number times a sum of squares.",
            )


def _substitute_unknown(chain: Chain, unknown: Expression, formula: Expression) -> Chain:
    return chain.map_sides(lambda side: side.substitute_nodes({unknown: formula}))

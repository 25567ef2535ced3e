"""The lines of one student's argument, each with how it stands."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from olsedu.algebra.budget import limit_operations
from olsedu.algebra.errors import UndecidedError, UnreadableError
from olsedu.algebra.justification.claims import iter_chain_claims
from olsedu.algebra.justification.domains import Domain
from olsedu.algebra.justification.facts import Fact, Standing, Step
from olsedu.algebra.justification.goal_tracker import GoalTracker
from olsedu.algebra.justification.minimization import list_minimum_conditions, list_normal_equations
from olsedu.algebra.justification.moves import Move
from olsedu.algebra.justification.named_results import Citation
from olsedu.algebra.justification.point import Claim
from olsedu.algebra.justification.slips import is_multiple_of, list_slip_domains
from olsedu.algebra.justification.step_finder import StepFinder
from olsedu.algebra.justification.theory import Theory
from olsedu.algebra.syntax.tree import Chain

MAX_SLIPS = 3  # the latest ones, from which a line may be carried forward
MAX_CITABLE_FACTS = 80  # the latest ones, beside the goals that are met
MAX_WAITING_FACTS = 12  # the earliest and the latest ones, which later working may justify
WAITING_STANDINGS = (Standing.GAP, Standing.DEPENDENT, Standing.UNDECIDED, Standing.CARRIED)


class Ledger:
    """A fact is justified only by established ones, so no argument can be circular."""

    def __init__(self, theory: Theory) -> None:
        self.theory = theory
        self.goals = GoalTracker(theory)
        self.facts: list[Fact] = []  # those that the lines state, and those that they imply
        self.written: dict[int, list[Fact]] = {}  # the links of each line, by its number
        self._false_facts: set[Fact] = set()
        self._slip_domains: dict[Fact, list[Domain]] = {}
        self._citations: dict[int, Citation] = {}  # by line number

    def add_true_line(
        self, number: int, chains: Sequence[Chain], cites_cauchy_schwarz: bool = False
    ) -> list[int]:
        """Record proved chains. Return the numbers of the earlier lines that they justify."""
        is_doubted = any(not slip.claim.link.is_equation for slip in self._slip_domains)
        self._citations[number] = Citation.DOUBTED if is_doubted else Citation.IMPLIED
        if cites_cauchy_schwarz:
            self._citations[number] = Citation.NAMED
        waiting = [n for n in self.written if self.get_standing(n) is not Standing.JUSTIFIED]
        established = self.list_established()
        self.written.setdefault(number, [])
        for chain in chains:
            self._add_chain(number, chain, is_true=True)
        self._retry_waiting_facts(
            [fact for fact in self.list_established() if fact not in established]
        )
        return [n for n in waiting if self.get_standing(n) is Standing.JUSTIFIED]

    def add_false_line(self, number: int, chains: Sequence[Chain]) -> None:
        """Record chains, of which some link is refuted. None of their links is established."""
        self.written.setdefault(number, [])
        for chain in chains:
            self._add_chain(number, chain, is_true=False)

    def get_standing(self, number: int) -> Standing:
        """Return the standing of the weakest link of a line."""
        standings = {fact.standing for fact in self.written[number]}
        order = (Standing.SLIP, Standing.CARRIED, Standing.GAP, Standing.UNDECIDED)
        return next((s for s in (*order, Standing.DEPENDENT) if s in standings), Standing.JUSTIFIED)

    def list_established(self) -> list[Fact]:
        return [fact for fact in self.facts if fact.is_established]

    def find_step(self, claim: Claim) -> Step | None:
        """Return the step that would justify claim, a true one, if it were written next."""
        with limit_operations(), suppress(UndecidedError, UnreadableError):
            return self._create_finder(claim, self.list_established()).find_step(claim)
        return None

    def list_missing_moves(self, claim: Claim) -> list[Move]:
        """Return the moves that it would take to reach claim, a true equation."""
        with suppress(UndecidedError, UnreadableError):
            return self._create_finder(claim, self.list_established()).list_missing_moves(claim)
        return []

    def _add_chain(self, number: int, chain: Chain, is_true: bool) -> None:
        chain = self.theory.name_derivative(self.theory.normalize_chain(chain))
        total = None  # the fact that relates the first side to the current one
        for link, overall in iter_chain_claims(chain):
            fact = self._add_fact(Fact(link, Standing.GAP, number), is_true)
            self.written[number].append(fact)
            if total is None or overall is None:
                total = fact if total is None else None
                continue
            total = Fact(overall, Standing.DEPENDENT, number, Step((total, fact)), is_total=True)
            if not is_true:
                self._judge_refuted_fact(total)
            elif not self._try_justifying(total) and fact.standing is Standing.CARRIED:
                total.standing = Standing.CARRIED
            self.facts.append(total)

    def _add_fact(self, fact: Fact, is_true: bool) -> Fact:
        if is_true:
            self._judge_true_fact(fact)
        else:
            self._judge_refuted_fact(fact)
        self.facts.append(fact)
        return fact

    def _judge_true_fact(self, fact: Fact) -> None:
        if self._try_justifying(fact) or fact.standing is Standing.UNDECIDED:
            return
        unsettled = [other for other in self.facts if not other.is_established]
        with limit_operations(), suppress(UndecidedError, UnreadableError):
            if any(other not in self._false_facts for other in unsettled):
                true_facts = [other for other in self.facts if other not in self._false_facts]
                fact.step = self._create_finder(fact.claim, true_facts).find_step(
                    fact.claim, self._citations[fact.line_number]
                )
            if fact.step:
                fact.standing = Standing.DEPENDENT
            elif step := self._find_carried_step(fact.claim):
                fact.standing, fact.step = Standing.CARRIED, step

    def _judge_refuted_fact(self, fact: Fact) -> None:
        """Judge a link of a false line. A true link there waits, and is never established."""
        self._false_facts.add(fact)
        if self.theory.is_true(fact.claim):
            fact.standing = Standing.DEPENDENT
            return
        for slip, domain in self._iter_slip_domains():
            if domain.point.satisfies_claim(fact.claim) and fact.claim.link.is_equation:
                fact.standing, fact.step = Standing.CARRIED, Step((slip,))
                return
        for other in self.facts[::-1][:MAX_WAITING_FACTS]:
            is_false = (
                other.standing in (Standing.SLIP, Standing.CARRIED) and other in self._false_facts
            )
            if is_false and is_multiple_of(fact.claim, other.claim, self.theory):
                fact.standing, fact.step = Standing.CARRIED, other.step or Step((other,))
                return
        earlier = [slip.claim for slip in self._slip_domains]
        fact.standing = Standing.SLIP
        self._slip_domains[fact] = list_slip_domains(fact.claim, earlier, self.theory)
        if len(self._slip_domains) > MAX_SLIPS:
            del self._slip_domains[next(iter(self._slip_domains))]

    def _iter_slip_domains(self) -> Iterator[tuple[Fact, Domain]]:
        for slip, domains in reversed(self._slip_domains.items()):
            for domain in domains:
                yield slip, domain

    def _find_carried_step(self, claim: Claim) -> Step | None:
        """Return the step to claim, a true one, from the false lines, if there is one."""
        for slip, domain in self._iter_slip_domains():
            if domain.point.satisfies_claim(claim):
                step = self._create_finder(claim, self.facts, domain).find_step(claim)
                if step and not self._false_facts.isdisjoint(step.sources):
                    return Step((slip,))
        return None

    def _try_justifying(self, fact: Fact) -> bool:
        if fact.is_total and fact.step:  # it is no better than the links that it joins
            if all(source.is_established for source in fact.step.sources):
                self._establish_fact(fact, fact.step)
            return fact.is_established
        # A link may rest on later lines, but not on the later links of its own chain.
        later = self.facts[self.facts.index(fact) :] if fact in self.facts else []
        facts = [
            other
            for other in self.list_established()
            if other.line_number != fact.line_number or other not in later
        ]
        try:
            with limit_operations():
                finder = self._create_finder(fact.claim, facts)
                step = finder.find_step(fact.claim, self._citations[fact.line_number])
        except UndecidedError, UnreadableError:
            step, fact.standing = None, Standing.UNDECIDED
        step = step or self.goals.find_model_step(fact.claim, self.list_established())
        if step is not None:
            self._establish_fact(fact, step)
        return step is not None

    def _establish_fact(self, fact: Fact, step: Step) -> None:
        fact.standing, fact.step = Standing.JUSTIFIED, step
        implied = list_minimum_conditions(fact, self.theory) + list_normal_equations(
            fact, self.theory
        )
        if step.bridge and step.link:  # the link that it adds to a chain is a fact too
            link_step = replace(step, bridge=None, link=None)
            implied.append(Fact(step.link, Standing.JUSTIFIED, fact.line_number, link_step))
        self.facts += implied
        stated = [fact, *implied[-1:]] if step.bridge else [fact]
        self.goals.record_facts(stated)
        self._mark_spent([each for each in stated if each.is_goal])

    def _mark_spent(self, goal_facts: list[Fact]) -> None:
        """Mark the working that goal_facts rest on, which cannot be all that another goal has."""
        pending = list(goal_facts)
        while pending:
            fact = pending.pop()
            if fact.line_number and not fact.is_spent:
                fact.is_spent = True
                pending += fact.step.sources if fact.step else ()
                pending += [each for each in self.facts if each.line_number == fact.line_number]

    def _retry_waiting_facts(self, new_facts: list[Fact]) -> None:
        """Justify what new_facts allow, and then what that allows, until nothing changes."""
        while new_facts:
            waiting = [
                fact
                for fact in self.facts
                if fact.standing in WAITING_STANDINGS
                and fact not in self._false_facts
                and any(self._may_support(new_fact, fact) for new_fact in new_facts)
            ]
            if len(waiting) > MAX_WAITING_FACTS:
                del waiting[MAX_WAITING_FACTS // 2 : -MAX_WAITING_FACTS // 2]
            new_facts = list(filter(self._try_justifying, waiting))

    def _may_support(self, new_fact: Fact, fact: Fact) -> bool:
        """Whether a step to fact could cite new_fact. It saves repeating a search that failed."""
        if fact.step and new_fact in fact.step.sources:
            return True
        if new_fact.is_goal or not fact.claim.link.is_equation:
            return True
        with suppress(UndecidedError, UnreadableError):
            point = self.theory.domains.conditional.point
            terms = point.get_gradient(fact.claim).keys() & point.get_gradient(new_fact.claim)
            return not all(term.is_free for term in terms)
        return False

    def _create_finder(
        self, claim: Claim, facts: Sequence[Fact], domain: Domain | None = None
    ) -> StepFinder:
        domain = domain or self.theory.domains.find_domain(claim)
        if domain is None:
            raise UndecidedError("The check of steps cannot evaluate it.")
        latest_first = [
            fact for age, fact in enumerate(facts[::-1]) if age < MAX_CITABLE_FACTS or fact.is_goal
        ]
        citable = [*latest_first, *self.theory.facts]
        return StepFinder(self.theory, domain, citable, self.goals.list_open())

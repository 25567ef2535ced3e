"""The division of a derivation into stages, each short enough to be put in order."""

from itertools import pairwise
from math import ceil

from olsedu.algebra.checking.rules import DerivationLine
from olsedu.algebra.justification.theory import Theory
from olsedu.practice.line_dependencies import collect_ancestors, compute_dependencies

MIN_STAGE_LINES = 3
MAX_STAGE_LINES = 8


def list_stages(theory: Theory) -> list[list[DerivationLine]]:
    """Return the lines other than premises, grouped by goal into stages of a workable length."""
    stages: list[list[DerivationLine]] = []
    for lines in _group_by_goal(theory):
        if stages and min(len(stages[-1]), len(lines)) < MIN_STAGE_LINES:
            stages[-1] = sorted([*stages[-1], *lines], key=lambda line: line.number)
        else:
            stages.append(lines)
    return [part for stage in stages for part in _split_evenly(stage)]


def _group_by_goal(theory: Theory) -> list[list[DerivationLine]]:
    """Group each line with the first goal that rests on it, or else with what it rests on."""
    dependencies = compute_dependencies(theory)
    goals = [goal.line for goal in theory.goals]
    ancestors = [collect_ancestors([goal], dependencies) for goal in goals]
    goal_indices: dict[DerivationLine, int] = {}
    for line in theory.lines:
        if line.is_premise:
            continue
        using_goals = [index for index, each in enumerate(ancestors) if line in each]
        inherited = [goal_indices[other] for other in dependencies[line] if not other.is_premise]
        next_index = sum(goal.number < line.number for goal in goals)
        goal_indices[line] = using_goals[0] if using_goals else max(inherited, default=next_index)
    return [
        [line for line in goal_indices if goal_indices[line] == index]
        for index in sorted(set(goal_indices.values()))
    ]


def _split_evenly(lines: list[DerivationLine]) -> list[list[DerivationLine]]:
    part_count = ceil(len(lines) / MAX_STAGE_LINES)
    bounds = [len(lines) * index // part_count for index in range(part_count + 1)]
    return [lines[start:end] for start, end in pairwise(bounds)]

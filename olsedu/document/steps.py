"""A computation or a proof as a tree of steps, which can be rendered or exported as data."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, overload

from olsedu.core.limits import (
    DEFAULT_EXPORT_TIMEOUT,
    DEFAULT_MAX_STEPS,
    DEFAULT_MAX_SUBSTEPS,
    MAX_PRINTED_ROWS,
)
from olsedu.core.trace_options import TraceOptions, get_trace_options
from olsedu.core.types import JsonObject
from olsedu.document.blocks import MAX_UNABRIDGED_STEPS, Block, SectionBlock, StepList
from olsedu.document.renderable import Renderable
lazy from olsedu.document.serialization import TreeSerializer


@dataclass(frozen=True, repr=False, eq=False)
class Step(Renderable):
    """One operation of a computation or a proof.

    Attributes
    ----------
    title : str
        What the step does, as a sentence.
    work : sequence
        The formulas, tables and paragraphs that show the calculation.
    value
        The result: a number, a tuple, an array or a mapping, or None if there is none.
    reason : str
        Why the step is valid or needed.
    create_substeps : callable, optional
        Returns the substeps. It is called on the first access to `substeps`.
    kind : str
        The operation, in snake_case, such as "mean" or "scale_row".
    operands : mapping
        The inputs of the operation, by name.
    options : TraceOptions
        The `digits` and `max_rows` that the step was created with, which its substeps inherit.
    """

    title: str
    work: Sequence[Block] = ()
    value: Any = None  # a user's own exercise may store any object
    reason: str = ""
    create_substeps: Callable[[], Sequence[Step]] | None = None
    kind: str = "statement"
    operands: Mapping[str, object] = field(default_factory=dict)
    options: TraceOptions = field(default_factory=get_trace_options)

    @cached_property
    def substeps(self) -> Sequence[Step]:
        """The steps inside this one, such as the terms of a sum. They are created on demand."""
        if self.create_substeps is None:
            return ()
        with self.options.activate():
            return self.create_substeps()

    def steps(self) -> Steps:
        """Return `substeps` as a `Steps` with this step's title, to display or save."""
        return Steps(self.substeps, title=self.title)

    def to_dict(
        self,
        max_substeps: int = DEFAULT_MAX_SUBSTEPS,
        *,
        max_steps: int = DEFAULT_MAX_STEPS,
        timeout: float | None = DEFAULT_EXPORT_TIMEOUT,
    ) -> JsonObject:
        """Return this step and its descendants as JSON-ready data.

        The keys are kind, title, reason, operands, value, work, substep_count and substeps.
        `Steps.to_dict` describes them and the parameters.
        """
        return TreeSerializer(max_substeps, max_steps, timeout).serialize_step(self)

    def to_blocks(self) -> Sequence[Block]:
        """Return this step as an unnumbered list of one."""
        return [StepList([self], first_number=None)]


class Steps(Renderable, Sequence[Step]):
    """A sequence of `Step`s, to display whole, index, slice or iterate over.

    Attributes
    ----------
    title : str
        The heading, or "" for none.
    opening, conclusion : sequence
        The blocks that are displayed before and after the steps.
    first : int
        The displayed number of the first step. A slice keeps the original numbering.
    """

    def __init__(
        self,
        steps: Sequence[Step],
        title: str = "",
        opening: Sequence[Block] = (),
        conclusion: Sequence[Block] = (),
        first: int = 1,
    ) -> None:
        self.title = title
        self.opening = opening
        self.conclusion = conclusion
        self.first = first
        self._steps = steps

    def __len__(self) -> int:
        return len(self._steps)

    def __iter__(self) -> Iterator[Step]:
        return iter(self._steps)

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> Steps: ...
    def __getitem__(self, index: int | slice) -> Step | Steps:
        if isinstance(index, slice):
            start, _, _ = index.indices(len(self))
            return Steps(self._steps[index], first=self.first + start)
        return self._steps[index]

    def to_dict(
        self,
        max_substeps: int = DEFAULT_MAX_SUBSTEPS,
        *,
        max_steps: int = DEFAULT_MAX_STEPS,
        timeout: float | None = DEFAULT_EXPORT_TIMEOUT,
    ) -> JsonObject:
        """Return the tree of steps as JSON-ready data.

        The tree is filled one level at a time until a limit is reached. `step_count` and
        `substep_count` are always the full counts, so a shorter list has been truncated.

        Parameters
        ----------
        max_substeps : int
            The maximum number of substeps to include under each step.
        max_steps : int
            The maximum number of steps in the whole tree.
        timeout : float or None
            The seconds after which no more substeps are added; the top-level steps are always
            completed. With None, the result does not depend on the speed of the machine.

        Returns
        -------
        dict
            The keys are title, opening, step_count, steps and conclusion. Each step has kind,
            title, reason, operands, value, work, substep_count and substeps. A number is an int or
            the nearest float, and None if it is undefined or beyond the range of a float. A matrix
            is a list of rows. Each block of work has a "type", such as "math" or "table".
        """
        serializer = TreeSerializer(max_substeps, max_steps, timeout)
        return serializer.serialize_trace(self.title, self.opening, self, self.conclusion)

    def to_blocks(self) -> Sequence[Block]:
        """Return the title with the opening, then the numbered steps, then the conclusion."""
        heading = SectionBlock(self.title, self.opening)
        return [heading, StepList(self, self.first, self._get_max_count()), *self.conclusion]

    def _get_max_count(self) -> int:
        """Return the most steps to display unabridged. A sum has a step for each row."""
        if len(self) <= MAX_UNABRIDGED_STEPS:
            return MAX_UNABRIDGED_STEPS
        max_rows = self[0].options.max_rows
        if max_rows == "auto":
            return MAX_UNABRIDGED_STEPS
        return max(MAX_UNABRIDGED_STEPS, min(max_rows or MAX_PRINTED_ROWS, MAX_PRINTED_ROWS))

    def _get_page_title(self) -> str:
        return self.title


class LazySteps(Sequence[Step]):
    """The sequence of `create_step(index)` over `indices`, with each step created on access."""

    def __init__(self, create_step: Callable[[int], Step], indices: range) -> None:
        self._create_step = create_step
        self._indices = indices
        self._options = get_trace_options()

    def __len__(self) -> int:
        return len(self._indices)

    def __iter__(self) -> Iterator[Step]:
        return map(self.__getitem__, range(len(self)))

    @overload
    def __getitem__(self, index: int) -> Step: ...
    @overload
    def __getitem__(self, index: slice) -> LazySteps: ...
    def __getitem__(self, index: int | slice) -> Step | LazySteps:
        with self._options.activate():
            if isinstance(index, slice):
                return LazySteps(self._create_step, self._indices[index])
            return self._create_step(self._indices[index])

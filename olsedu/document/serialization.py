"""Numbers, blocks and trees of steps as strict JSON: null, never NaN or Infinity."""

import json
import math
import time
from collections import deque
from collections.abc import Iterable, Mapping, Sequence, Set
from decimal import Decimal
from fractions import Fraction
from itertools import islice
from numbers import Integral, Real

import numpy as np

from olsedu.core.errors import OlseduError
from olsedu.core.limits import DEFAULT_EXPORT_TIMEOUT, DEFAULT_MAX_STEPS, DEFAULT_MAX_SUBSTEPS
from olsedu.core.reals import to_float
from olsedu.core.types import JsonObject, JsonValue
from olsedu.document.blocks import (
    Block,
    BlockSource,
    BulletList,
    Cell,
    Gap,
    Grid,
    SectionBlock,
    StepList,
    StepNode,
)
from olsedu.maths import Math
lazy from olsedu.document.renderers.latex import format_latex


def to_json(value: object) -> str:
    """Return `value` as JSON text. All the steps in it share one set of default limits."""
    return json.dumps(TreeSerializer().serialize_value(value), indent=2, allow_nan=False)


class TreeSerializer:
    """Converts one value to JSON-ready data, within the limits that `Steps.to_dict` describes.

    Substeps are added breadth first, so the limits remove the deepest levels, not the last steps.
    """

    def __init__(
        self,
        max_substeps: int = DEFAULT_MAX_SUBSTEPS,
        max_steps: int = DEFAULT_MAX_STEPS,
        timeout: float | None = DEFAULT_EXPORT_TIMEOUT,
    ) -> None:
        _validate_count("max_substeps", max_substeps)
        _validate_count("max_steps", max_steps)
        self._max_substeps = max_substeps
        self._remaining_step_count = max_steps
        self._deadline = _compute_deadline(timeout)
        # Each entry is a step's substeps, and the output list that is to receive them.
        self._queue: deque[tuple[Sequence[StepNode], list[JsonValue]]] = deque()

    def serialize_value(self, value: object) -> JsonValue:
        """Return any value, which may contain steps, as JSON-ready data."""
        data = self._convert_value(value)
        self._add_queued_substeps()
        return data

    def serialize_step(self, step: StepNode) -> JsonObject:
        """Return the tree whose root is `step`."""
        data = self._convert_step(step)
        self._add_queued_substeps()
        return data

    def serialize_trace(
        self,
        title: str,
        opening: Sequence[Block],
        steps: Sequence[StepNode],
        conclusion: Sequence[Block],
    ) -> JsonObject:
        """Return the trees whose roots are `steps`, with the blocks that surround them."""
        data = {
            "title": title,
            "opening": self._convert_blocks(opening),
            **self._convert_step_list(steps),
            "conclusion": self._convert_blocks(conclusion),
        }
        self._add_queued_substeps()
        return data

    def _add_queued_substeps(self) -> None:
        while self._queue:
            substeps, output = self._queue.popleft()
            for index in range(min(len(substeps), self._max_substeps)):
                if self._remaining_step_count <= 0 or time.monotonic() >= self._deadline:
                    return
                output.append(self._convert_step(substeps[index]))

    def _convert_step_list(self, steps: Sequence[StepNode]) -> JsonObject:
        included_steps = islice(steps, max(0, self._remaining_step_count))
        return {
            "step_count": len(steps),
            "steps": [self._convert_step(step) for step in included_steps],
        }

    def _convert_step(self, step: StepNode) -> JsonObject:
        """Return `step` with an empty list of substeps, which is queued to be filled."""
        self._remaining_step_count -= 1
        serialized_substeps: list[JsonValue] = []
        self._queue.append((step.substeps, serialized_substeps))
        return {
            "kind": str(step.kind),
            "title": step.title,
            "reason": step.reason,
            "operands": self._convert_value(step.operands),
            "value": self._convert_value(step.value),
            "work": self._convert_blocks(step.work),
            "substep_count": len(step.substeps),
            "substeps": serialized_substeps,
        }

    def _convert_value(self, value: object) -> JsonValue:
        match value:
            case None | bool():
                return value
            case str():
                return str.__str__(value)  # a plain str, also for Prose and a StrEnum member
            case np.datetime64() | np.timedelta64():
                return None if np.isnat(value) else str(value)
            case int() | float() | Fraction() | Decimal() | np.integer() | np.floating():
                return serialize_number(value)
            case np.ndarray() | np.bool():
                return self._convert_value(value.tolist())
            case Math():
                return _serialize_math(value)
            case Mapping():
                return {str(key): self._convert_value(item) for key, item in value.items()}
            case Set():
                return [self._convert_value(item) for item in sorted(value, key=str)]
            case Sequence():
                return [self._convert_value(item) for item in value]
            case StepNode():
                return self._convert_step(value)
            case BlockSource():  # its str() would be a terminal layout
                return self._convert_blocks([value])
        return str(value)

    def _convert_blocks(self, blocks: Iterable[Block]) -> list[JsonValue]:
        """Return an object for each block, omitting empty blocks and vertical space."""
        output: list[JsonValue] = []
        for block in blocks:
            match block:
                case Math():
                    output.append(_serialize_math(block))
                case Grid():
                    output.append(_serialize_grid(block))
                case BulletList(items) if items:
                    output.append({"type": "list", "items": list(items)})
                case SectionBlock("", body):
                    output += self._convert_blocks(body)
                case SectionBlock(title, body):
                    section_body = self._convert_blocks(body)
                    output.append({"type": "section", "title": title, "body": section_body})
                case StepList(steps):
                    output.append({"type": "steps", **self._convert_step_list(steps)})
                case BlockSource():
                    output += self._convert_blocks(block.to_blocks())
                case str() if block:
                    output.append({"type": "paragraph", "text": block})
                case str() | BulletList() | Gap():
                    pass
        return output


def serialize_number(
    number: int | float | Fraction | Decimal | np.integer | np.floating,
) -> int | float | None:
    """Return an int for an exact integer, else the nearest float; None if that is not finite."""
    if isinstance(number, Decimal):
        nearest = float(number) if number.is_finite() else math.nan
    else:
        nearest = to_float(number if isinstance(number, int | Fraction) else float(number))
    if not math.isfinite(nearest):
        return None
    if isinstance(number, int | Fraction | np.integer) and number.denominator == 1:
        return int(number)
    return nearest


def _serialize_math(formula: Math) -> JsonObject:
    """Return the LaTeX only: the text of a matrix is a terminal layout."""
    return {"type": "math", "latex": format_latex(formula).strip()}


def _serialize_grid(grid: Grid) -> JsonObject:
    return {
        "type": "table",
        "header": _serialize_row(grid.header),
        "rows": [_serialize_row(row) for row in grid.rows],
        "footer": [_serialize_row(row) for row in grid.footer],
    }


def _serialize_row(row: Sequence[Cell]) -> list[JsonValue]:
    return [_serialize_math(cell) if isinstance(cell, Math) else cell for cell in row]


def _validate_count(name: str, count: object) -> None:
    if not isinstance(count, Integral) or int(count) < 0:
        raise OlseduError(f"{name} must be a non-negative integer; got {count!r}.")


def _compute_deadline(timeout: object) -> float:
    """Return the value of time.monotonic() at which `timeout` seconds will have elapsed."""
    if timeout is None:
        return math.inf
    if not isinstance(timeout, Real) or not float(timeout) >= 0:
        raise OlseduError(
            f"timeout must be a non-negative number of seconds, or None; got {timeout!r}."
        )
    return time.monotonic() + float(timeout)

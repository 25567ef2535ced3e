"""The result of checking a student's answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from olsedu.document.blocks import Block
from olsedu.document.renderable import Renderable

Status = Literal["correct", "wrong", "undecided", "unreadable", "prose"]
STATUS_SYMBOLS: dict[Status, str] = {
    "correct": "✓",
    "wrong": "✗",
    "undecided": "?",
    "unreadable": "?",
    "prose": "·",
}


@dataclass(frozen=True, repr=False)
class Verdict(Renderable):
    """The result of checking an answer. It is truthy only if the answer is correct.

    Attributes
    ----------
    status : str
        "correct", "wrong", "undecided" or "unreadable"; or "prose" for a line of words
        alone, which is not marked.
    message : str
        The explanation for the student.
    reading : str
        The answer as it was parsed.
    mistake : str or None
        The stable identifier of the mistake, such as "square-of-sum", if one was recognised.
    justified : bool or None
        Whether a line of a derivation follows, by one step, from the premises and the student's
        justified lines. None if that is undecided, or if the answer is not part of a derivation.
    uses : tuple of int
        The numbers of the student's other lines that it rests on.
    is_carried : bool
        Whether it follows from an earlier false line, and so is not a new error.
    is_gap : bool
        Whether it is true, and working is missing at this line itself.
    line_number : int or None
        Its number in the derivation, or in the script's file.
    """

    status: Status
    message: str
    reading: str = ""
    mistake: str | None = None
    justified: bool | None = None
    uses: tuple[int, ...] = ()
    is_carried: bool = False
    is_gap: bool = False
    line_number: int | None = None

    def __bool__(self) -> bool:
        return self.status == "correct"

    def to_blocks(self) -> Sequence[Block]:
        reading = f"Read as: {self.reading}" if self.reading else ""
        return [
            reading,
            f"{STATUS_SYMBOLS[self.status]} {self.status.capitalize()}. {self.message}",
        ]

"""What happened to the data on the way to X and y. `explain/notes.py` words each record."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from olsedu.data.variable import Variable
from olsedu.table import Table, ValueCode


class ResultWarning:
    """A fact that a reader of the results must know."""


@dataclass(frozen=True)
class SourceNote(ResultWarning):
    """One of the notes of the input table, such as a reader's."""

    text: str


@dataclass(frozen=True)
class DroppedRows(ResultWarning):
    dropped_count: int
    row_count: int
    missing_counts: Mapping[str, int]  # by column or expression


@dataclass(frozen=True)
class UnpredictedRows(DroppedRows):
    """Rows of new data that have a missing value."""


@dataclass(frozen=True)
class ZeroWeightRows(ResultWarning):
    dropped_count: int
    weights: str


@dataclass(frozen=True)
class TimeAsDays(ResultWarning):
    column: str
    is_date: bool


@dataclass(frozen=True)
class TextAsNumbers(ResultWarning):
    column: str


@dataclass(frozen=True)
class CodesAsNumbers(ResultWarning):
    column: str
    lowest: float
    highest: float
    value_labels: Mapping[ValueCode, str]


@dataclass(frozen=True)
class LabelledPredictor(ResultWarning):
    """A predictor with value labels, which could be either a category or a number."""

    term: str
    is_category: bool


def get_source_notes(data: object) -> list[ResultWarning]:
    return list(map(SourceNote, data.notes)) if isinstance(data, Table) else []


def list_conversions(variables: Iterable[Variable]) -> list[ResultWarning]:
    """Return a warning for each variable whose numbers were converted from something else."""
    warnings: list[ResultWarning] = []
    for variable in variables:
        kind = variable.values.dtype.kind
        if kind in "Mm":
            warnings.append(TimeAsDays(variable.name, is_date=kind == "M"))
        if variable.was_text:
            warnings.append(TextAsNumbers(variable.name))
        if variable.was_labels and not variable.missing.all():
            codes, labels = variable.values[~variable.missing], variable.metadata.value_labels
            lowest, highest = float(codes.min()), float(codes.max())
            warnings.append(CodesAsNumbers(variable.name, lowest, highest, labels))
    return warnings

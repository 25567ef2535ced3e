"""Building a design, with an error that accounts for the rows if too few remain."""

from dataclasses import replace

from olsedu.core.errors import OlseduError
from olsedu.explain.notes import format_warnings
from olsedu.formula.design import Design, ModelSpec, TooFewRowsError, build_design
from olsedu.notation.loading import NotationSource, load_notation


def build_explained_design(spec: ModelSpec, notation: NotationSource) -> Design:
    spec = replace(spec, notation=load_notation(notation))
    try:
        return build_design(spec)
    except TooFewRowsError as error:
        raise OlseduError(" ".join([str(error), *format_warnings(error.warnings)])) from None

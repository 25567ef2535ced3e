"""A fitted model, composed of its parts."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property

from olsedu.core.errors import OlseduError
from olsedu.core.text import format_list
from olsedu.data.frames import create_table
from olsedu.data.variable import ALL_ROWS, extract_variables
from olsedu.formula.coding import INTERCEPT
from olsedu.formula.design import Design
from olsedu.regression.basis import OrthonormalBasis
from olsedu.regression.covariance import Covariance, RobustKind
from olsedu.regression.estimates import Estimates
from olsedu.regression.inference import Inference
from olsedu.regression.influence import Influence
from olsedu.regression.variation import Variation, decompose_variation

Guess = Sequence[object] | Mapping[str, object]  # a number for each term


class LinearModel:
    """Each part uses those above it, and computes a result only when it is first requested."""

    def __init__(
        self, design: Design, robust_kind: RobustKind | None = None, is_closed_form: bool = False
    ) -> None:
        self.design = design
        self.robust_kind = robust_kind
        self.estimates = Estimates(design, is_closed_form)

    @cached_property
    def variation(self) -> Variation:
        return decompose_variation(self.estimates)

    @cached_property
    def basis(self) -> OrthonormalBasis:
        return OrthonormalBasis(self.estimates)

    @cached_property
    def influence(self) -> Influence:
        return Influence(self.estimates, self.variation, self.basis)

    @cached_property
    def covariance(self) -> Covariance:
        return Covariance(
            self.robust_kind, self.estimates, self.variation, self.basis, self.influence
        )

    @cached_property
    def inference(self) -> Inference:
        return Inference(self.estimates, self.variation, self.covariance)

    @property
    def terms(self) -> list[str]:
        return self.design.names

    @property
    def response(self) -> str:
        return self.design.spec.formula.response.label

    @property
    def constant_column(self) -> int | None:
        return self.estimates.constant_column

    @property
    def has_intercept(self) -> bool:
        return self.constant_column is not None

    @property
    def is_line(self) -> bool:
        """Whether the closed form applies: an intercept, one other column and no weights."""
        return len(self.terms) == 2 and self.terms[0] == INTERCEPT and self.design.weights is None

    def parse_guess(self, guess: Guess) -> list[Fraction]:
        """Return a caller's coefficients as exact numbers, in the order of the terms."""
        values = [guess.get(term) for term in self.terms] if isinstance(guess, Mapping) else guess
        (variable,) = extract_variables(create_table({"The guess": values})).values()
        if len(variable) != len(self.terms) or variable.missing.any():
            raise OlseduError(f"A guess needs one number for each of {format_list(self.terms)}.")
        return variable.to_column(ALL_ROWS).to_fractions()

"""What a scene calls the response and each term: the fit's labels and units, as plain text."""

from dataclasses import dataclass, replace

from olsedu.core.text import escape_controls
from olsedu.formula.tree import quote_name
lazy from olsedu.api.fit import Fit

MAX_SHORT_LENGTH = 28  # in characters


@dataclass(frozen=True)
class DisplayName:
    """A column's name. `axis` shows its `title`, and an f-string shows its `phrase`."""

    label: str  # "Weight"
    phrase: str  # "weight", inside a sentence
    unit_suffix: str = ""  # " (1,000 lb)"

    def __str__(self) -> str:
        return self.phrase

    @property
    def title(self) -> str:
        """The label with its unit."""
        return self.label + self.unit_suffix

    @property
    def is_short(self) -> bool:
        """Whether the title fits where there is no space to wrap it."""
        return len(self.title) <= MAX_SHORT_LENGTH

    def add_prefix(self, prefix: str, keep_unit: bool = True) -> DisplayName:
        """Return the name of a derived column, such as "leftover weight (1,000 lb)"."""
        text = f"{prefix} {self.phrase}"
        derived = replace(self, label=text, phrase=text)
        return derived if keep_unit else replace(derived, unit_suffix="")


class DisplayNames:
    """`response` names y, `terms[j]` column j of X, and `categories` each key of `fit.levels`."""

    def __init__(self, fit: Fit) -> None:
        labels, design = fit.labels, fit.model.design
        self._unlabelled = [name for name in design.spec.variables if not labels.has_label(name)]
        self.response = self._create_name(
            labels.format_response(),
            labels.format_response(in_sentence=True),
            labels.format_response_axis(),
        )
        self.terms = [
            self._create_name(
                labels.format_term(j),
                labels.format_term(j, in_sentence=True),
                labels.format_term_axis(j),
            )
            for j in range(len(design.names))
        ]
        self.categories = [
            self._create_name(
                labels.format_category(node), labels.format_category(node, in_sentence=True)
            )
            for node in design.levels
        ]

    def _create_name(self, label: str, phrase: str, title: str = "") -> DisplayName:
        unit_suffix = escape_controls(title.removeprefix(label))
        return DisplayName(self._unquote_names(label), self._unquote_names(phrase), unit_suffix)

    def _unquote_names(self, text: str) -> str:
        """Remove the backticks that a formula puts around a name, and none from a label."""
        for name in self._unlabelled:
            text = text.replace(quote_name(name), name)
        return escape_controls(text)

"""Several models at once: their names, and the terms that they share."""

from collections.abc import Mapping, Sequence

from olsedu.core.errors import OlseduError
from olsedu.regression.model import LinearModel

NamedModels = dict[str, LinearModel]


def find_model(fit: object) -> LinearModel | None:
    """Return the model behind a caller's `Fit`, whose class is in a higher layer."""
    model = getattr(fit, "model", None)
    return model if isinstance(model, LinearModel) else None


class ModelCollection:
    """A result that holds several models."""

    models: NamedModels


def collect_models(fits: Sequence[object], names: Sequence[str] | None = None) -> NamedModels:
    """Name the models of fits given one by one, as a list, as a dict, or as a collection."""
    first = fits[0] if len(fits) == 1 else None
    if names is not None and isinstance(first, ModelCollection | Mapping):
        raise OlseduError(f"These fits already have names, so omit names; got {names!r}.")
    if isinstance(first, ModelCollection):
        return first.models
    if isinstance(first, Mapping):
        names, fits = list(map(str, first)), list(first.values())
    elif isinstance(first, list | tuple):
        fits = first
    models = [model for model in map(find_model, fits) if model]
    if not models or len(models) < len(fits):
        raise OlseduError("Give one or more fits, as made by lm, fit_line or least_squares.")
    names = names or [f"({number})" for number in range(1, len(models) + 1)]
    if len({*names, "term"}) != len(models) + 1 or len(names) != len(models):
        raise OlseduError(f"Give {len(models)} different names, one for each model.")
    return dict(zip(names, models, strict=True))


def align_terms(models: NamedModels) -> dict[str, dict[str, int]]:
    """Map each distinct term to its index in each model that has it. x:z and z:x are one term."""
    headings: dict[tuple[str, ...], str] = {}
    indexes: dict[str, dict[str, int]] = {}
    for name, model in models.items():
        for j, parts in enumerate(model.design.column_parts):
            heading = headings.setdefault(tuple(sorted(p.name for p in parts)), model.terms[j])
            indexes.setdefault(heading, {})[name] = j
    return indexes

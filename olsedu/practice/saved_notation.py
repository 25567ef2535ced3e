"""A notation as a progress file stores it. A teacher's is stored whole, since its file may move."""

from olsedu.core.errors import OlseduError
from olsedu.notation.convention import Notation
from olsedu.notation.loading import BUNDLED_NAMES, load_notation, parse_definition
from olsedu.notation.roles import Option


def serialize_notation(notation: Notation) -> dict[str, object]:
    """Return the name of `notation` and, unless it is bundled, the contents of its file."""
    if notation.name in BUNDLED_NAMES:
        return {"name": notation.name}
    return {"name": notation.name, "definition": _build_definition(notation)}


def deserialize_notation(fields: object) -> Notation:
    """Return the notation in `fields`, validated as a notation file is. No other file is read."""
    match fields:
        case {"name": str(name)} if name in BUNDLED_NAMES:
            return load_notation(name)
        case {"name": str(name), "definition": dict(definition)}:
            return parse_definition(name, definition)
    raise OlseduError("notation must have a bundled name, or a name and a definition.")


def is_same_notation(first: Notation, second: Notation) -> bool:
    """Return whether two notations have the same symbols and options, whatever their names."""
    return _build_definition(first) == _build_definition(second)


def _build_definition(notation: Notation) -> dict[str, object]:
    return {
        "symbols": {str(role): list(symbols) for role, symbols in notation.symbols.items()},
        "options": {str(option): option in notation.options for option in Option},
    }

"""OlseduError, and the errors for an unknown name or key."""

from collections.abc import Iterable
from difflib import get_close_matches

from olsedu.core.text import format_list

MAX_MATCHED_LENGTH = 200  # characters of a name that the fuzzy search compares


class OlseduError(Exception):
    """Invalid input or a failed operation. The message states the cause and the remedy."""


class UnknownKeyError(OlseduError, KeyError):
    """An OlseduError that is also the KeyError which a dict must raise for a missing key."""

    __str__ = Exception.__str__  # KeyError would put the message in quotes


def create_unknown_name_error(kind: str, name: object, known_names: Iterable[str]) -> OlseduError:
    """Return the error for a `name` not in `known_names`, suggesting the closest match."""
    names_by_casefold = {known_name.casefold(): known_name for known_name in known_names}
    message = f"There is no {kind} named {name!r}."
    matches = get_close_matches(str(name).casefold()[:MAX_MATCHED_LENGTH], names_by_casefold, n=1)
    if matches:
        message += f" Did you mean {names_by_casefold[matches[0]]!r}?"
    elif names_by_casefold:
        message += f" Choose from {format_list(map(repr, names_by_casefold.values()), 'or')}."
    return OlseduError(message)

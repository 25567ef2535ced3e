"""A derivation as JSON data: the method calls that its file made. Formulas are only ever parsed."""

from typing import Any

from olsedu.algebra.checking.rules import DerivationLine, DerivationRule
from olsedu.algebra.derivation import Derivation
from olsedu.core.errors import OlseduError
from olsedu.core.types import JsonObject


def serialize_derivation(derivation: Derivation) -> JsonObject:
    """Return derivation in the default notation, whichever notation it is printed in."""
    original = derivation.original
    return {
        "title": original.title,
        "givens": list(original.givens),
        "setting": original.setting.value,
        "calls": list(original.calls),
    }


def deserialize_derivation(fields: object) -> Derivation:
    """Return the derivation in fields, unverified. Raise OlseduError or TypeError if invalid."""
    match fields:
        case {
            "title": str(title),
            "givens": list(givens),
            "setting": str(setting),
            "calls": list(calls),
        } if all(isinstance(given, str) for given in givens):
            derivation = Derivation(title, setting=setting)
            for call in calls:
                _replay_call(call, derivation)
            derivation.givens = list(givens)  # they include those that `assume` has added
            if derivation.lines:
                return derivation
    raise OlseduError("A derivation must have a title, givens, a setting and at least one line.")


def get_numbered_line(derivation: Derivation, number: object) -> DerivationLine:
    """Return the line with number, which comes from a file."""
    if type(number) is not int or not 1 <= number <= len(derivation.lines):
        raise OlseduError(f"number must be from 1 to {len(derivation.lines)}; got {number!r}.")
    return derivation.lines[number - 1]


def _replay_call(call: object, derivation: Derivation) -> None:
    match call:
        case {"method": "declare", "name": str(name)}:
            derivation.declare(name)
        case {"method": "add_aliases", "names": dict(names)}:
            derivation.add_aliases(**{alias: str(name) for alias, name in names.items()})
        case {"method": "assume", "reason": str(reason), "line": str(line)}:
            derivation.assume(reason, line)
        case {"method": str(rule), "reason": str(reason), "line": str(line), **options} if (
            rule in DerivationRule
        ):
            add_line = getattr(derivation, rule)
            add_line(reason, line, **_parse_options(options, derivation))
        case _:
            raise OlseduError(f"call must be a method of Derivation with its arguments: {call!r}.")


def _parse_options(options: dict[Any, Any], derivation: Derivation) -> dict[str, object]:
    """Return the keyword arguments start, using and goal, with lines in place of their numbers."""
    arguments: dict[str, object] = {}
    if "start" in options:
        arguments["start"] = get_numbered_line(derivation, options["start"])
    if "using" in options:
        arguments["using"] = [get_numbered_line(derivation, each) for each in options["using"]]
    if "goal" in options:
        arguments["goal"] = str(options["goal"])
    return arguments

"""The choice, by `sheet=`, of one table in a file that holds several."""

from collections.abc import Collection

from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.core.text import format_list

SHEET_ADVICE = "with sheet= (--sheet on the command line)"


def find_name(sheet: str, names: Collection[str]) -> str | None:
    """Return the name that equals `sheet`, if need be without regard to case and outer spaces."""
    if str(sheet) in names:
        return str(sheet)
    key = str(sheet).strip().casefold()
    return next((name for name in names if name.strip().casefold() == key), None)


def describe_choice(noun: str, name: str, other_names: Collection[str]) -> list[str]:
    """Return a note that says which table was read, if there are others."""
    if not other_names:
        return []
    others = format_list(map(repr, other_names), "or")
    return [f"Read {noun} {name!r}. To read {others} instead, name it {SHEET_ADVICE}."]


def select_name(names: Collection[str], sheet: str | None, noun: str = "table") -> str:
    """Return the name that `sheet` chooses. It may be None if there is only one."""
    if sheet is None:
        if len(names) > 1:
            raise OlseduError(
                f"It holds {len(names):,} {noun}s: {format_list(map(repr, names))}. "
                f"Choose one {SHEET_ADVICE}."
            )
        return next(iter(names))
    if (name := find_name(sheet, names)) is None:
        raise create_unknown_name_error(noun, sheet, names)
    return name

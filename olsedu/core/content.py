"""Locating and loading derivation and scene scripts: bundled ones by name, others by path."""

import ast
import runpy
import traceback
from pathlib import Path
from typing import Any, Literal

from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.core.types import PathLike

ScriptKind = Literal["derivation", "scene"]
DIRECTORY_NAMES = {"derivation": "derivations", "scene": "animations"}


def list_bundled_files(kind: ScriptKind) -> dict[str, Path]:
    """Return the path of each bundled script by its name: slope_forms.py is 'slope-forms'."""
    package_directory = Path(__file__).parents[1]
    directory = package_directory / DIRECTORY_NAMES[kind]
    if not directory.is_dir():  # it is inside the package in a wheel, and beside it in a checkout
        directory = package_directory.parent / DIRECTORY_NAMES[kind]
    return {path.stem.replace("_", "-"): path for path in sorted(directory.glob("[!_]*.py"))}


def list_summaries(kind: ScriptKind) -> dict[str, str]:
    """Return the first docstring line of each bundled script by its name, without running it."""
    summaries = {}
    for name, path in list_bundled_files(kind).items():
        docstring = ast.get_docstring(ast.parse(path.read_bytes())) or ""
        summaries[name] = docstring.partition("\n")[0]
    return summaries


def locate_file(kind: ScriptKind, name: PathLike) -> Path:
    """Return the path for `name`, which is a bundled script's name or a path that ends in .py."""
    if str(name).endswith(".py"):
        if not Path(name).is_file():
            raise OlseduError(f"There is no {kind} file {name}.")
        return Path(name)
    paths_by_name = list_bundled_files(kind)
    normalized_name = str(name).replace("_", "-")
    if normalized_name not in paths_by_name:
        raise create_unknown_name_error(kind, name, paths_by_name)
    return paths_by_name[normalized_name]


def load_script(kind: ScriptKind, name: PathLike) -> dict[str, Any]:
    """Execute the script `name` as Python, and return its global variables."""
    path = locate_file(kind, name)
    try:
        return runpy.run_path(str(path))
    except Exception as error:
        raise wrap_script_error(path, error) from error


def wrap_script_error(path: Path, error: Exception) -> OlseduError:
    """Return `error` as an OlseduError that names the line of the script `path` that raised it."""
    location = path.name
    for frame, line_number in traceback.walk_tb(error.__traceback__):
        if frame.f_code.co_filename == str(path):  # the innermost such frame is the last
            location = f"{path.name}, line {line_number}"
    cause = error if isinstance(error, OlseduError) else f"{type(error).__name__}: {error}"
    return OlseduError(f"{location}: {cause}")

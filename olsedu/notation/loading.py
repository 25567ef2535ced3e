"""Loading a notation: a bundled one by name, or a teacher's own by path. No file is run as code."""

import os
import re
import unicodedata
from collections.abc import Mapping
from functools import cache
from pathlib import Path
lazy import tomllib

from olsedu.core import limits
from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.core.text import format_list
from olsedu.core.types import PathLike
from olsedu.notation.convention import Notation
from olsedu.notation.roles import Option, Role

NotationSource = Notation | PathLike | None

BUNDLED_NAMES = ("default", "wooldridge", "stock-watson", "kutner", "islr", "intro")
FORMAT_VERSION = 1
MAX_FILE_BYTES = 20_000
MAX_SYMBOLS_PER_ROLE = 8
TOP_LEVEL_KEYS = ("format", "title", "extends", "symbols", "options")

# Letters, then perhaps an accent, a subscript and a square. Nothing here is markup in any medium.
_NAME = r"(?:[A-Za-z]{1,12}|[αβγδεθλμρστφω])[\u0302\u0303\u0304]?(?:[₀-₉]|_[A-Za-z]{1,3})?"
_SYMBOL = re.compile(rf"{_NAME}²?")
_DIFFERENCE = re.compile(rf"\({_NAME} − {_NAME}\)")
_OPERATOR = re.compile(rf"{_NAME}²?(\[\]|\(\)|\{{\}})")
_SUBSCRIPT_DIGITS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
_GREEK_LETTERS = {
    "alpha": "α", "beta": "β", "gamma": "γ", "delta": "δ", "epsilon": "ε", "varepsilon": "ε",
    "theta": "θ", "lambda": "λ", "mu": "μ", "rho": "ρ", "sigma": "σ", "tau": "τ", "phi": "φ",
    "omega": "ω",
}  # fmt: skip
_ACCENTS = {"hat": "\u0302", "tilde": "\u0303", "bar": "\u0304"}

# Roles in one group may share a symbol, since the context tells them apart. Others may not.
_SHARING_GROUPS = [
    {Role.INTERCEPT, Role.INTERCEPT_TRIAL},
    {Role.SLOPE, Role.SLOPE_TRIAL, Role.COEFFICIENTS, Role.COEFFICIENTS_TRIAL},
    {Role.SLOPE_ESTIMATE, Role.COEFFICIENTS_ESTIMATE},
    {Role.RESIDUAL_SQUARES, Role.OBJECTIVE},
    {Role.SIGMA_ESTIMATE, Role.STANDARD_ERROR},
]
_RESERVED_SYMBOLS = ("x", "y", "z", "X", "Y", "n", "i", "r", "σ", "Sxy", "Syy")


def load_notation(source: NotationSource = None) -> Notation:
    """Return the notation that a `notation=` argument names. None is the default notation."""
    if isinstance(source, Notation):
        return source
    if source is None:
        return _load_bundled("default")
    if not isinstance(source, str | os.PathLike):
        raise OlseduError(
            f"notation must be a name or a file's path; got a {type(source).__name__}."
        )
    name = os.fspath(source)
    if name.lower() in BUNDLED_NAMES:
        return _load_bundled(name.lower())
    if isinstance(source, str) and re.fullmatch(r"[^./\\]*", name) and not os.path.isfile(name):
        raise OlseduError(
            f"There is no notation named {name!r}. Choose from "
            f"{format_list(BUNDLED_NAMES, 'or')}, or give the path of your own .toml file."
        )
    try:
        return parse_definition(name, _read_file(Path(name).expanduser()))
    except OlseduError as error:
        raise OlseduError(f"Cannot use the notation file {name}. {error}") from None


@cache
def _load_bundled(name: str) -> Notation:
    return parse_definition(name, _read_file(Path(__file__).parent / "bundled" / f"{name}.toml"))


def _read_file(path: Path) -> dict[str, object]:
    try:
        with path.open("rb") as file:
            content = file.read(MAX_FILE_BYTES + 1)
        limits.enforce_limit(len(content), MAX_FILE_BYTES, "bytes")
        return tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise OlseduError(f"{error.strerror}.") from None
    except UnicodeDecodeError:
        raise OlseduError("Save it as UTF-8.") from None
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise OlseduError(f"It is not valid TOML: {error}.") from None


def parse_definition(name: str, document: Mapping[str, object]) -> Notation:
    """Return the notation that the contents of a file define, after validating each key."""
    _require_known_keys(document, "key", TOP_LEVEL_KEYS)
    if (version := document.get("format", FORMAT_VERSION)) != FORMAT_VERSION:
        raise OlseduError(f"format must be {FORMAT_VERSION} in this release; got {version!r}.")
    title, base_name = document.get("title", name), document.get("extends", "default")
    if not isinstance(title, str):
        raise OlseduError(f"title must be text; got {title!r}.")
    if base_name not in BUNDLED_NAMES:
        raise OlseduError(f"extends must be {format_list(BUNDLED_NAMES, 'or')}; got {base_name!r}.")

    entries = _get_section(document, "symbols", tuple(Role))
    own = {Role(key): _parse_symbols(Role(key), value) for key, value in entries.items()}
    base = None if name == "default" else _load_bundled(str(base_name))
    symbols = _inherit_symbols(own, base.symbols) if base else own
    _require_distinct_symbols(symbols)

    options = dict.fromkeys(base.options, True) if base else {}
    for key, value in _get_section(document, "options", tuple(Option)).items():
        if not isinstance(value, bool):
            raise OlseduError(f"options.{key} must be true or false; got {value!r}.")
        options[Option(key)] = value
    return Notation(name, title, symbols, frozenset(key for key in options if options[key]))


def _get_section(
    document: Mapping[str, object], section: str, keys: tuple[str, ...]
) -> Mapping[str, object]:
    entries = document.get(section, {})
    if not isinstance(entries, dict):
        raise OlseduError(f"{section} must be a table, headed [{section}]; got {entries!r}.")
    _require_known_keys(entries, f"key of [{section}]", keys)
    return entries


def _require_known_keys(entries: Mapping[str, object], kind: str, keys: tuple[str, ...]) -> None:
    for key in entries:
        if key not in keys:
            raise create_unknown_name_error(kind, key, map(str, keys))


def _parse_symbols(role: Role, value: object) -> tuple[str, ...]:
    texts = value if isinstance(value, list) else [value]
    if not 0 < len(texts) <= MAX_SYMBOLS_PER_ROLE or not all(isinstance(t, str) for t in texts):
        raise OlseduError(
            f"symbols.{role} must be a symbol in quotes, or a list of up to "
            f"{MAX_SYMBOLS_PER_ROLE}; got {value!r}."
        )
    symbols = tuple(_normalize_symbol(str(text)) for text in texts)
    for text, symbol in zip(texts, symbols, strict=True):
        if role in (Role.EXPECTATION, Role.VARIANCE):
            is_valid, example = bool(_OPERATOR.fullmatch(symbol)), '"E()" or "Var[]"'
        else:
            is_difference = role is Role.EXPLAINED_SQUARES and _DIFFERENCE.fullmatch(symbol)
            is_valid = bool(_SYMBOL.fullmatch(symbol) or is_difference)
            example = '"b_1", "beta_hat_0", "β̂₀" or "SSE"'
        if not is_valid:
            raise OlseduError(f"symbols.{role} must be a symbol such as {example}; got {text!r}.")
        if symbol in _RESERVED_SYMBOLS:
            raise OlseduError(f"symbols.{role} cannot be {text!r}, which has a fixed meaning.")
    return symbols


def _normalize_symbol(text: str) -> str:
    r"""Convert a spelling that is easy to type, such as beta_hat_0 or \hat\beta_0, to β̂₀."""
    text = unicodedata.normalize("NFD", text.strip()).replace("^2", "²").replace("ϵ", "ε")
    text = re.sub(r"\\(hat|tilde|bar) *\{?\\?([A-Za-z]+)\}?", r"\2_\1", text).removeprefix("\\")
    text = re.sub(r"_\{(\w+)\}", r"_\1", text)
    text = re.sub(r"^[a-z]+", lambda match: _GREEK_LETTERS.get(match[0], match[0]), text)
    text = re.sub(r"(_?[0-9]|)_(hat|tilde|bar)", lambda match: _ACCENTS[match[2]] + match[1], text)
    return re.sub(r"_?([0-9])$", lambda match: match[1].translate(_SUBSCRIPT_DIGITS), text)


def _inherit_symbols(
    own: Mapping[Role, tuple[str, ...]], inherited: Mapping[Role, tuple[str, ...]]
) -> dict[Role, tuple[str, ...]]:
    """Fill in the roles that a file omits. An inherited alternative yields to the file's own."""
    taken = {symbol for symbols in own.values() for symbol in symbols}
    merged = {
        role: own.get(role) or (first, *(s for s in others if s not in taken))
        for role, (first, *others) in inherited.items()
    }
    # A notation that renames only SSR renames the function SSR(α, β) too.
    is_objective_same = inherited[Role.OBJECTIVE] == inherited[Role.RESIDUAL_SQUARES]
    if is_objective_same and Role.OBJECTIVE not in own:
        merged[Role.OBJECTIVE] = merged[Role.RESIDUAL_SQUARES]
    return merged


def _require_distinct_symbols(symbols: Mapping[Role, tuple[str, ...]]) -> None:
    roles_by_symbol: dict[str, list[Role]] = {}
    for role, spellings in symbols.items():
        for symbol in spellings:
            for other in roles_by_symbol.setdefault(symbol, []):
                if other != role and not any({role, other} <= group for group in _SHARING_GROUPS):
                    raise OlseduError(
                        f"symbols.{other} and symbols.{role} are both {symbol!r}. "
                        "Give one of them another symbol."
                    )
            roles_by_symbol[symbol].append(role)

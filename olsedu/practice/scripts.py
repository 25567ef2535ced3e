"""Reading a student's typed derivation: plain text, Markdown or LaTeX."""

import os
import re
from pathlib import Path

lazy from bs4 import UnicodeDammit

from olsedu.algebra.budget import MAX_LINE_LENGTH
from olsedu.algebra.lines.markup import is_wrapped_row
from olsedu.algebra.lines.segments import has_relation
from olsedu.algebra.syntax.reading import is_continuation
from olsedu.core import limits
from olsedu.core.errors import OlseduError

MAX_FILE_BYTES = 100_000
MAX_LINES = 200
# Blank lines, comments and headings, and the markup that opens or closes a display or a section.
IGNORED_LINE = re.compile(
    r"(?:[#%].*|\$*|\\[\[\]]|(?:```|~~~).*|[-*_=]{3,}"
    r"|\\(?:begin|end)\{(?!\w*matrix|array|cases)\w+\*?\}(?:\[.*\]|\{\d+\})?"
    r"|\\(?:maketitle|qed|qedhere|noindent|newpage|(?:small|med|big)skip)"
    r"|\\(?:(?:sub)*section|paragraph|title|author|date|label|[vh]space)\*?\{.*\})"
)
# Text that is not displayed, and so is not part of the argument.
HIDDEN_TEXT = re.compile(
    r"\A---\n(?:[\w-]+:.*\n|[ \t].*\n)+---$"  # front matter
    r"|<!--(?s:.*?)(?:-->|\Z)"
    r"|\A(?s:.*?)\\begin\{document\}|\\end\{document\}(?s:.*)"
    r"|(?<=[\s}])%.*",
    re.MULTILINE,
)
LIST_MARKER = re.compile(r"^\s*(?:\\item\b(?:\[[^]]*\])?|[-+*>]\s+(?=[$`]|[A-Za-z]{3,}\s))")
BULLET = re.compile(r"^\s*[-+*]\s+(?=.*[=<>≤≥])")  # or else a sign, if only one line has it
MACRO_DEFINITION = re.compile(
    r"\\(?:(?:re)?newcommand|def|DeclareMathOperator)\*?\{?(\\[A-Za-z]+)\}?\{(.{0,100})\}[ \t]*$",
    re.MULTILINE,
)


def read_script(path: Path) -> str:
    if not os.path.isfile(path):
        raise OlseduError("There is no such file.")
    try:
        limits.enforce_limit(path.stat().st_size, MAX_FILE_BYTES, "bytes in the file")
        text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup
    except OSError as error:
        raise OlseduError(f"It cannot be opened: {error.strerror}.") from None
    if text is None or "\0" in text or text.startswith(("%PDF", r"{\rtf")):
        raise OlseduError("It is not plain text. Save it as .txt, .md or .tex, one step a line.")
    return text


def split_script(text: str) -> dict[int, str]:
    """Return the lines of the argument in text, by their numbers there."""
    limits.enforce_limit(len(text), MAX_FILE_BYTES, "characters in the script")
    text = "\n".join(text.removeprefix("\ufeff").splitlines())
    visible = HIDDEN_TEXT.sub(lambda match: "\n" * match[0].count("\n"), text)
    macros = dict(MACRO_DEFINITION.findall(text))
    rows = MACRO_DEFINITION.sub("", visible).split("\n")
    is_list = sum(bool(BULLET.match(row)) for row in rows) > 1
    lines = {
        number: _expand_macros(_remove_markup(row, is_list), macros)
        for number, row in enumerate(rows, start=1)
    }
    lines = {k: line for k, line in lines.items() if not IGNORED_LINE.fullmatch(line.strip())}
    limits.enforce_limit(len(lines), MAX_LINES, "lines in the script")
    return _join_wrapped_lines(lines)


def _remove_markup(row: str, is_list: bool) -> str:
    """Remove a list's marker, and the backticks around inline code."""
    row = LIST_MARKER.sub("", BULLET.sub("", row) if is_list else row)
    return row if row.lstrip().startswith("```") else row.replace("`", " ")


def _expand_macros(line: str, macros: dict[str, str]) -> str:
    """Replace each macro that has no arguments. A second pass lets one macro use another."""

    def expand_macro(match: re.Match[str]) -> str:
        return f" {macros[match[0]]}" if match[0] in macros else match[0]

    for _ in range(2):
        if len(line) <= MAX_LINE_LENGTH:  # a longer one is refused anyway
            line = re.sub(r"\\[A-Za-z]+", expand_macro, line)
    return line


def _join_wrapped_lines(lines: dict[int, str]) -> dict[int, str]:
    """Join a formula that runs over several lines, under the number of the first."""
    joined: dict[int, str] = {}
    start = 0
    for number, line in lines.items():
        if start and is_wrapped_row(joined[start], line):
            joined[start] += f"\n{line}"
        elif start and is_continuation(line) and _is_left_side(joined[start]):
            joined[start] += f" {line}"
        else:
            start = number
            joined[start] = line
    return joined


def _is_left_side(line: str) -> bool:
    """Whether line is an expression alone, which the next line goes on to equate."""
    has_words = re.search(r"(?<![\\\w])[A-Za-z]{3,} +[A-Za-z]{2,}\b(?![_(^])|[.:]\s*$", line)
    return not has_relation(line) and not has_words

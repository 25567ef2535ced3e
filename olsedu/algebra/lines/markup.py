"""Removing a line's layout, comments and decoration, which leaves formulas and words."""

import re
from collections.abc import Callable

from olsedu.algebra.syntax.spelling import BRACED, flatten_matrices

GAP = "\t"  # a wide space, or the boundary of $…$
MATRIX_ENVIRONMENT = r"(?:[pbvB]?matrix|array)"
RELATION = r"(?:[=<>≤≥≠≈≡⩽⩾]|\\(?:[lgn]eq?(?:slant)?|[lg]t|approx|equiv)(?![A-Za-z]))"
DOTS = r"(?:\.{2,}|[…⋯]|·{3}|\\(?:[cl]?dots[bc]?)(?![A-Za-z]))"

_MATRIX = re.compile(rf"(?s)(\\begin\{{{MATRIX_ENVIRONMENT}\}}.*?\\end\{{\w+\}})")
_COMMENT = re.compile(r"(?m)(?:^|(?<=\s))(?:#|%(?!\*%)).*")
_BRACE = re.compile(rf"\\(?:under|over)brace\s*{BRACED}(?:\s*[_^]\s*(?:(?:\\\w+)?{BRACED}|(\w)))?")
_ROW_BREAK = re.compile(r"\\\\(?:\[\d\w*\])?|\n")
_OPEN_END = re.compile(rf"(?:[-+−*/(,]|{RELATION}|\\cdot|\\times)[\s&]*$")
_SPACING = r"(?:\s|\\[,;: ])*"
_ROW_RANGE = (
    rf"1{_SPACING},?{_SPACING}(?:[23],{_SPACING})*(?:{DOTS}|to){_SPACING},?{_SPACING}[nN]\b"
)
_REPLACEMENTS: list[tuple[str, str | Callable[[re.Match[str]], str]]] = [
    (rf"\\(?:tag\*?|label|[hv]space\*?|[hv]?phantom|color|textcolor)\s*{BRACED}", " "),
    (rf"\\(?:begin|end)\{{(?!{MATRIX_ENVIRONMENT})\w+\*?\}}(?:\{{\d\}})?", " "),
    (r"\\(?:nonumber|notag|item|noindent|qed(?:here)?|(?:black)?square|Box|checkmark)\b", " "),
    (r"(?i)\bq\.?e\.?d\b\.?|[∎□■◻◼▪✓✔]", " "),
    (rf"\\(?:eq)?ref\s*{BRACED}", "(1)"),
    (rf"\\(?:overset|underset|stackrel)\s*{BRACED}\s*{BRACED}", r" \2 "),
    (rf"\\(?:boxed|fbox|[bx]?cancel|underline)\s*{BRACED}", r" \1 "),
    (
        rf"(?<![_^])\\(?:(?:inter)?text(?:rm|it|bf)?|mbox|emph|(?:sub)*section\*?)\s*{BRACED}",
        r" \1 ",
    ),
    (r"<==?>|<->|[⟺↔]|\\(?:iff|(?:Longl|L)eftrightarrow)\b|\biff\b|\bif and only if\b", " ⇔ "),
    (r"==?>|--?>|[⟹→⟶]|\\(?:implies|to|(?:Longr|longr|R|r)ightarrow)\b", " ⇒ "),
    (r"∴|\\therefore\b", " therefore "),
    (r"[∵⇐]|<==|\\(?:because|Leftarrow)\b", " because "),
    (r"∀|\\forall\b", " for all "),
    (r"∧|\\(?:land|wedge)\b", " and "),
    (r"≔|≜|\\(?:coloneqq|triangleq)\b", ":="),
    # These adjectives change the meaning of a name, so they are not passed over as prose.
    (r"\b[Aa]dj(?:usted|\.)?(?:\s|\$|\\[ ,;])*R\s*(?:²|\^\s*\{?2\}?|2|-?squared)", " R2_adj "),
    (r"\b(?:[Pp]redicted|[Ff]itted|[Ee]stimated)\s+[yY](?![A-Za-z\u0302]|_hat)", " yhat"),
    (r"\b[Ee]stimated\s+(?:[Vv]ar|[Cc]ov)\b(?=\s*[(\[])", " Varhat"),
    (r"\b[iI]\.e\.", "that is"),
    (r"\b(?:w\.r\.t|[eE]\.g|s\.t|[eE]qn?|cf)\.", lambda match: match[0].replace(".", "")),
    (r"\$+|(?<!\\)\\[()\[\]]|\\q?quad\b|\\hfill\b| {3,}", GAP),
    (r"~=", "≈"),
    (r"(?<!\\)\\[,;: ]|~", " "),
    (DOTS, "…"),
    (r"=(\s*-?\d*\.\d+)\s*…", r"≈\1"),
    (r"\\approx\b|\\simeq\b|[≃≅]", "≈"),
    (r"(?<![\w*)])\*\*(?=[A-Za-z])([^*]+)\*\*", r"\1"),  # Markdown's bold
]


def remove_markup(line: str) -> str:
    """Return line as one row, with ⇒ and ⇔ for every arrow and GAP for every wide space."""
    text = _COMMENT.sub("", flatten_matrices(line))
    text, brace_claims = _remove_braces(text)
    text = " because ".join([text, *brace_claims])
    # The range of a free index adds nothing. Within sum(x_i, i = 1..n), spelling.py reads it.
    text = re.sub(rf"\b([ijk])\s*=\s*{_ROW_RANGE}(?!\s*\))", r"\1", text)
    text = re.sub(rf"(?<=\s)\((?:for )?[ijk]\s*=\s*{_ROW_RANGE}\s*\)", "", text)
    for pattern, replacement in _REPLACEMENTS:
        text = re.sub(pattern, replacement, text)
    return _join_rows(_split_rows(text))


def is_wrapped_row(previous: str, row: str) -> bool:
    """Whether row is the rest of a formula that previous leaves unfinished."""
    if previous.count(r"\begin{") > previous.count(r"\end{") and re.search(
        rf"\\begin\{{{MATRIX_ENVIRONMENT}\}}(?!.*\\end)", previous, re.DOTALL
    ):
        return True
    if not re.search(RELATION, previous):
        return False
    if _OPEN_END.search(previous.rstrip("\\, \t")):
        return True
    outside_limits = re.sub(r"_\{[^{}]*\}", "", row)
    starts_with_sign = re.match(r"(?:[\s&]|\\q?quad|\{\})*[-+−]", row)
    return bool(starts_with_sign) and not re.search(RELATION, outside_limits)


def _remove_braces(text: str) -> tuple[str, list[str]]:
    r"""Unwrap each \underbrace. A label such as '= 0' is a claim, which is returned."""
    claims = []

    def unwrap_brace(match: re.Match[str]) -> str:
        label = re.sub(r"^(?:\s|\\[,;: ])+", "", match[2] or match[3] or "")
        if re.match(RELATION, label) and not re.search(r"\\text|brace", label + match[1]):
            claims.append(f"{match[1]} {label}")
        return f" {match[1]} "

    while _BRACE.search(text):
        text = _BRACE.sub(unwrap_brace, text)
    return text, claims


def _split_rows(text: str) -> list[str]:
    """Split text at each row break outside a matrix, and remove the alignment marks."""
    rows = [""]
    for position, part in enumerate(_MATRIX.split(text)):
        if position % 2:
            rows[-1] += part
        else:
            first, *others = _ROW_BREAK.split(part.replace("&", GAP))
            rows[-1] += first
            rows += others
    return [row.strip() for row in rows if row.strip()]


def _join_rows(rows: list[str]) -> str:
    """Join rows with a semicolon, or with a space where one formula is wrapped."""
    text = "".join(rows[:1])
    for row in rows[1:]:
        text += f" {row}" if is_wrapped_row(text, row) else f"; {row}"
    return text

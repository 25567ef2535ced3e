"""Converting LaTeX and Unicode to plain text, so that one grammar parses all three."""

import re
import unicodedata

from olsedu.algebra.errors import UnreadableError

GREEK = {
    "alpha": "α",
    "beta": "β",
    "gamma": "γ",
    "delta": "δ",
    "epsilon": "ε",
    "theta": "θ",
    "lambda": "λ",
    "mu": "μ",
    "rho": "ρ",
    "sigma": "σ",
    "tau": "τ",
    "phi": "φ",
    "omega": "ω",
    "Delta": "Δ",
}
UNICODE_REPLACEMENTS = {
    "−": "-",
    "–": "-",
    "—": "-",
    "×": "*",
    "·": "*",
    "⋅": "*",
    "∙": "*",
    "∗": "*",
    "÷": "/",
    "⁄": "/",
    "′": "'",
    "’": "'",
    "ᵀ": "'",
    "⊤": "T",
    "⩽": "≤",
    "⩾": "≥",
    "≡": "=",
    "∑": "Σ",
    "∂": " d ",
    "√": " sqrt ",
    "ϵ": "ε",
    "ß": "β",
    "½": "(1/2)",
    "∣": "|",
    "≃": "≈",
    "≅": "≈",
    "\u0305": "\u0304",
}
LATEX_COMMANDS = {
    "sum": "Σ",
    "Sigma": "Σ",
    "cdot": "*",
    "pm": "±",
    "times": "*",
    "div": "/",
    "le": "≤",
    "leq": "≤",
    "leqslant": "≤",
    "ge": "≥",
    "geq": "≥",
    "geqslant": "≥",
    "ne": "≠",
    "neq": "≠",
    "lt": "<",
    "gt": ">",
    "equiv": "=",
    "approx": "≈",
    "partial": "d",
    "dfrac": "frac",
    "tfrac": "frac",
    "top": "T",
    "intercal": "T",
    "prime": "'",
    "lvert": "|",
    "rvert": "|",
    "vert": "|",
    "mid": "|",
    "nabla": "∇",
    "ast": "*",
    "star": "*",
    "varepsilon": "epsilon",
    "varphi": "phi",
    "Rightarrow": "⇒",
    "implies": "⇒",
    "Leftrightarrow": "⇒",
    "iff": "⇒",
    "Longrightarrow": "⇒",
    "therefore": "⇒",
    "lVert": "‖",
    "rVert": "‖",
}
ACCENTS = {"\u0304": "bar", "\u0302": "hat", "\u0303": "tilde"}
LATEX_FONTS = (
    r"math(?:rm|bf|bb|it|sf|cal)|text(?:rm|it|bf)?|operatorname|boldsymbol|bm|pmb|vec|mbox|bf|rm"
)
LATEX_LAYOUT = (
    r"\\(?:left|right|middle|[bB]igg?[lr]?|displaystyle|textstyle|(?:no)?limits|q?quad)(?![A-Za-z])"
    r"|\\(?:begin|end)\{(?:align|aligned|equation)\*?\}|\\[,;:! ()\[\]]|[$~]"
)
LETTER = rf"(?:{'|'.join(GREEK)}|[A-Za-z])"
BRACED = r"\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*)\}"  # nested up to three deep
ACCENT = r"(?:wide)?(hat|tilde|bar|overline)"


def normalize_spelling(text: str) -> str:
    r"""Return text in plain spelling: '\hat{\beta}_1 x̄²' becomes 'beta_hat_1 x_bar ^{2}'.

    \{ and \} become { and }, \nabla ∇, and \mid |. A font is dropped, a subscript is put before
    a square, and a primed index becomes an unused one.
    """
    text = _convert_latex(_convert_unicode(flatten_matrices(text)))
    for pattern, spelling in [
        (r"\*\*", "^"),
        (r"(?<=[A-Za-z])-(bar|hat)(?![A-Za-z]|_[A-Za-z]{2})", r"_\1"),  # x-bar
        (r"<=", "≤"),
        (r">=", "≥"),
        (r"!=|<>", "≠"),
        (r"==?>|⟹|⇔|⟺|∴", "⇒"),
        (r"==|:=", "="),
        (r"%\*%|@", "*"),
        (r"\|\|(.+?)\|\|", r"‖\1‖"),
        (r"\^\s*(?:T|\{\s*[T']\s*\}|'|t\b)|\.T\b", "'"),
        (r"(?<![A-Za-z])R\s*\^\s*(?:2(?!\d)|\{\s*2\s*\})", " R2 "),
        (r"(?<=\w)\[([ijk])\]", r"_\1 "),
        (r"(?i)sum(?=\()", " sum"),
        (r"(?i)sum(?!\()", "Σ"),
        (r"sqrt", " sqrt "),
        (r"\s+_", "_"),
        (r"(?<=[A-Za-z])(_\w|_\{\w\})?\s*\^\s*(?:\*|\{\s*\*\s*\})", r"star\1"),  # x_i^*
        (r"(?<=[a-z])'(?=_)", "prime"),  # x'_i
        # σ²{β̃₁} is the variance of another estimator, and never a product.
        (r"sigma\s*\^\s*(?:2|\{2\})\s*(?=\{\s*[A-Za-z]+_tilde)", "Var"),
        (
            r"(?<=[A-Za-z])\s*(\^\s*(?:2|\{\s*2\s*\}))_\s*(\{[^{}]*\}|[A-Za-z0-9]+)",
            r"_\2\1",
        ),  # s^2_x
        # Python's and Maple's way to give the limits: sum(x_i, i=1..n)
        (r",\s*(?:[ijk]\s*=\s*1\s*(?:\.\.+|:|to)\s*[nN]|\([ijk],\s*1,\s*[nN]\))\s*\)", ")"),
    ]:
        text = re.sub(pattern, spelling, text)
    return _rename_primed_index(text).strip()


def _rename_primed_index(text: str) -> str:
    """Replace the index i' by j, or by k if j is in use. Alone, x_i' is a transpose."""
    if not re.search(r"_\s*\{\s*i\s*'", text):
        return text
    index = "k" if re.search(r"_\s*\{?\s*j", text) else "j"
    return re.sub(r"(_\s*\{?)\s*i\s*'\s*", rf"\g<1>{index}", text)


def flatten_matrices(text: str) -> str:
    """Convert each two-line matrix, as the printer writes it, to [a,b;c,d]."""
    lower_rows = iter(re.findall(r"⎣([^⎣⎦]*)⎦", text))

    def join_rows(upper_row: re.Match[str]) -> str:
        rows = (re.sub(r" {2,}", ",", row.strip()) for row in (upper_row[1], next(lower_rows, "")))
        return f"[{';'.join(rows)}]"

    return re.sub(r"⎡([^⎡⎤]*)⎤", join_rows, re.sub(r"⎣[^⎣⎦]*⎦", "", text))


def _convert_unicode(text: str) -> str:
    def format_script(mark: str, characters: str) -> str:
        return f"{mark}{{{unicodedata.normalize('NFKC', characters).replace('−', '-')}}}"

    text = text.translate(str.maketrans(UNICODE_REPLACEMENTS))
    text = re.sub("[⁰¹²³⁴-⁹⁻ⁿ]+", lambda match: format_script("^", match[0]), text)
    text = re.sub(
        "[₀-₉ᵢⱼₖₙₓᵧ₌]+", lambda match: format_script("_", match[0].replace("ᵧ", "y")), text
    )
    text = unicodedata.normalize("NFKD", text).replace("=\u0338", "≠")
    text = re.sub(r"(\w)([\u0302-\u0304])", lambda match: f" {match[1]}_{ACCENTS[match[2]]} ", text)
    return text.translate({ord(letter): f" {word} " for word, letter in GREEK.items()})


def _convert_latex(text: str) -> str:
    text = re.sub(r"\\\\\s*$", "", text)
    text = re.sub(
        r"(\\det\s*)?\\begin\{([pbBv]?matrix|array\}\{[lcr]*)\}(.*?)\\end\{\w+\}",
        _convert_latex_matrix,
        text,
    )
    text = re.sub(LATEX_LAYOUT, " ", text).replace("&", "")
    text = text.replace(r"\{", "{").replace(r"\}", "}").replace(r"\|", "‖")
    text = _remove_fonts(text)
    text = re.sub(
        r"\\([A-Za-z]+)", lambda match: f" {LATEX_COMMANDS.get(match[1], match[1])} ", text
    )
    text = re.sub(r"frac\s*(\d)\s*(\d?)", lambda match: f"frac{{{match[1]}}}{{{match[2]}}}", text)
    text = re.sub(r"(frac\{\d\})\{\}", r"\1", text)
    # An accent on one letter is part of its name; a bar over more is a mean.
    letter = rf"\s*({LETTER})\s*(_\s*(?:\w|\{{\s*\w\s*\}}))?\s*"
    for pattern in (rf"\s*\{{{letter}\}}", rf"\s*\({letter}\)", rf"\s+({LETTER})()"):
        text = re.sub(rf"(?<!\w){ACCENT}{pattern}", _convert_accent, text)
    text = re.sub(r"(?<!\w)(?:bar|overline)(?=\s*[{(])", " mean", text)
    if "\\" in text:
        raise UnreadableError("It has a backslash that starts no LaTeX command. Write one line.")
    return text


def _remove_fonts(text: str) -> str:
    font = rf"\\(?:{LATEX_FONTS})(?![A-Za-z])\s*"
    text = re.sub(rf"([_^])\s*{font}{BRACED}", r"\1{\2}", text)
    replacement_count = 1
    while replacement_count:  # one pass for each level of nested fonts
        text, replacement_count = re.subn(rf"{font}(?:{BRACED})?", r" \1 ", text)
    return text


def _convert_latex_matrix(match: re.Match[str]) -> str:
    body = match[3].strip().removesuffix("\\\\")
    matrix = "[" + body.replace("\\\\", ";").replace("&", ",") + "]"
    is_determinant = match[1] or match[2] == "vmatrix"
    return f" det({matrix})" if is_determinant else matrix


def _convert_accent(match: re.Match[str]) -> str:
    return f" {match[2]}_{match[1].replace('overline', 'bar')}{match[3] or ''} "

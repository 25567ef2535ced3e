"""Every function that gives one column, with its parameters; and errors for all other names."""

from collections.abc import Callable, Sequence
from difflib import get_close_matches
from typing import NamedTuple

from olsedu.formula.call import VARIADIC, Call, bind_keywords
from olsedu.formula.functions import conditions, factors, intervals, numeric, statistics
from olsedu.formula.functions.polynomials import POLY_PARAMETERS
from olsedu.formula.functions.vectors import VECTOR_PARAMETERS
from olsedu.formula.operand import Operand
from olsedu.formula.tree import FormulaNode


class FormulaFunction(NamedTuple):
    evaluate: Callable[[Call], Operand]
    parameters: Sequence[str] = ("x",)
    required_count: int = 1


FUNCTIONS = {
    "I": FormulaFunction(numeric.evaluate_identity),
    "log": FormulaFunction(numeric.evaluate_log, ["x", "base"]),
    **dict.fromkeys(numeric.FLOAT_FUNCTIONS, FormulaFunction(numeric.evaluate_float_function)),
    **dict.fromkeys(numeric.INTEGER_FUNCTIONS, FormulaFunction(numeric.evaluate_integer_function)),
    "round": FormulaFunction(numeric.evaluate_round, ["x", "digits"]),
    "abs": FormulaFunction(numeric.evaluate_abs),
    **dict.fromkeys(["pmax", "pmin"], FormulaFunction(numeric.evaluate_extreme, ["x", VARIADIC])),
    **dict.fromkeys(
        statistics.STATISTICS, FormulaFunction(statistics.evaluate_statistic, ["x", "na.rm"])
    ),
    "scale": FormulaFunction(statistics.evaluate_scale, ["x", "center", "scale"]),
    "factor": FormulaFunction(factors.evaluate_factor, ["x", "levels", "labels", "ordered"]),
    **dict.fromkeys(["as.factor", "as_factor"], FormulaFunction(factors.evaluate_factor)),
    "relevel": FormulaFunction(factors.evaluate_relevel, ["x", "ref"], 2),
    "as.character": FormulaFunction(factors.evaluate_as_character),
    **dict.fromkeys(
        ["as.numeric", "as.double", "as.integer"], FormulaFunction(factors.evaluate_as_numeric)
    ),
    "cut": FormulaFunction(
        intervals.evaluate_cut, ["x", "breaks", "labels", "include.lowest", "right", "dig.lab"], 2
    ),
    "is.na": FormulaFunction(conditions.evaluate_is_na),
    **dict.fromkeys(
        ["ifelse", "if_else"], FormulaFunction(conditions.evaluate_ifelse, ["test", "yes", "no"], 3)
    ),
}

# What to write instead of a function from R or Python that olsedu lacks.
ALTERNATIVES = {
    "C": "For a category use factor(x), and choose its baseline with relevel(). Contrasts other "
    "than dummies are not supported.",
    "polym": "Write the terms, as in x * z + I(x^2) + I(z^2).",
    **dict.fromkeys(
        ["fitted", "predict", "resid", "residuals"],
        "Use an earlier fit's values in Python, as in weights=1 / fit.fitted**2, or add "
        "fit.fitted or fit.residuals to the data as a column.",
    ),
    "ln": "The natural logarithm is log(x).",
    "offset": "Subtract it from the response instead, as in I(y - z) ~ x.",
    "interaction": "Write an interaction as a:b.",
    "cbind": "Fit one model for each response, and join predictors with +.",
    "ordered": "Use factor(x, levels = c(…)), which gives dummies in that order.",
    "case_when": "Use nested ifelse() calls, or cut().",
    **dict.fromkeys(
        ["ns", "bs", "s"], "poly(x, 3) fits a curve, and x + pmax(x - 5, 0) a line with a knot."
    ),
}


def validate_call(node: FormulaNode) -> None:
    """Raise an error if the function, or one of its named arguments, is not supported."""
    if node.text in FUNCTIONS:
        bind_keywords(node, FUNCTIONS[node.text].parameters)
    elif node.text in VECTOR_PARAMETERS:
        bind_keywords(node, VECTOR_PARAMETERS[node.text])
    elif node.text == "poly":
        bind_keywords(node, POLY_PARAMETERS)
    elif node.text != "c":  # whose arguments may have any names
        raise _create_unknown_function_error(node)


def _create_unknown_function_error(node: FormulaNode) -> Exception:
    name, known = node.text, [*FUNCTIONS, "poly"]
    message = f"olsedu has no function named {name!r}."
    if name in ALTERNATIVES:
        return node.create_error(f"{message} {ALTERNATIVES[name]}")
    # Suggest only for a typing error: lag() is not a misspelling of log().
    unqualified = name.removeprefix("np.").lower()
    anagrams = [other for other in known if sorted(other.lower()) == sorted(unqualified)]
    if suggestions := anagrams or get_close_matches(unqualified, known, n=1, cutoff=0.85):
        return node.create_error(f"{message} Did you mean {suggestions[0]!r}?")
    return node.create_error(f"{message} Compute that column first, and add it to the data.")

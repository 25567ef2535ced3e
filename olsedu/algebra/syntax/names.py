"""The spellings that every notation reads. A key is a plain spelling without underscores."""

from collections.abc import Sequence
from functools import cache
from itertools import permutations, product

from olsedu.algebra.syntax.spelling import ACCENTS
from olsedu.algebra.syntax.tree import (
    ALPHA,
    ALPHA_HAT,
    BETA,
    BETA_2,
    BETA_HAT,
    BETA_HAT_2,
    INDICES,
    ONE,
    SIGMA,
    SIGMA_HAT,
    ZERO,
    Expression,
    Operator,
    apply_operator,
    create_array,
    create_mean,
    create_name,
)

type Spellings = dict[str, Expression]

DATA_COLUMNS = ("x", "y", "z")  # assumed not to be constant
CORE_COLUMNS = (*DATA_COLUMNS, "e", "y_hat", "epsilon")
CORE_NUMBERS = (
    "n", "c", "sigma", "alpha", "beta", "alpha_hat", "beta_hat", "r", "rho",
    "SST", "ESS", "R2",
)  # fmt: skip
Z_SCORE_NAMES = ("z", "Z", "z_i", "Z_i")  # the second predictor, unless a user defines them
CORE_ARRAYS = ("H", "M", "I", "A", "B")
ALIASES = {
    "n": ["N"],
    "SST": ["TSS"],
    "R2": ["Rsquared"],
    "r": ["rxy", "ryx", "rXY", "rYX"],
    "rho": ["rhoXY", "rhoxy"],
    "alpha_hat": ["ahat", "intercept"],
    "beta_hat": ["bhat", "slope"],
}
FUNCTIONS = {
    "sqrt": Operator.SQRT,
    "abs": Operator.ABS,
    "frac": Operator.DIVIDE,
    "d": Operator.DIFFERENTIAL,
    "diff": Operator.DERIVATIVE,
    "E": Operator.EXPECTATION,
    "det": Operator.DETERMINANT,
    "inv": Operator.INVERSE,
    **dict.fromkeys(("t", "transpose"), Operator.TRANSPOSE),
    **dict.fromkeys(("tr", "Tr", "trace"), Operator.TRACE),
    **dict.fromkeys(("mean", "avg"), Operator.MEAN),
    **dict.fromkeys(("var", "Var", "V"), Operator.SAMPLE_VARIANCE),
    **dict.fromkeys(("cov", "Cov"), Operator.SAMPLE_COVARIANCE),
    **dict.fromkeys(("cor", "corr", "Cor", "Corr"), Operator.SAMPLE_CORRELATION),
    **dict.fromkeys(("sd", "SD"), Operator.SAMPLE_SD),
    **dict.fromkeys(("se", "SE"), Operator.STANDARD_ERROR),
    "Varhat": Operator.ESTIMATED_COVARIANCE,
}
OBJECTIVES = {"SSR": "SSR", "RSS": "SSR", "MSE": "MSE"}

# An optional name may be shadowed. Its label ends in "_", so it differs from a user's label.
COEFFICIENT_COUNT, PREDICTOR_COUNT = create_name("p_"), create_name("k_")
PREDICTOR_COUNT_P = create_name("p_predictors_")  # the p of n − p − 1, which equals k
T_STATISTIC, MU, FREE_D = create_name("t_"), create_name("mu_"), create_name("d_")
FREE_T, HESSIAN = create_name("t_free_"), create_array("H_")
MATRIX_ENTRIES = tuple(f"{m}_{row}{column}_" for m, row, column in product("ab", "123", "123"))
OPTIONAL_NUMBERS = (
    *("p_", "k_", "df_", "F_", "MSR_", "mu_", "sigma_hat_", "R2_adj_"),
    *("x_h_", "x_0_", "y_hat_h_", "y_hat_0_", *MATRIX_ENTRIES),
)
OPTIONAL_COLUMNS = ("k_", "w_", "d_")
# These numbers describe the regression on two predictors.
TWO_PREDICTOR_NUMBERS = (
    "SST_1_", "SST_2_", "R_1_", "R_2_", "r_12_", "delta_tilde_1_",
    "beta_tilde_1_", "beta_tilde_0_",
)  # fmt: skip
# The residuals and the fitted values of each predictor, regressed on the other.
AUXILIARY_COLUMNS = ("r_hat_1_", "r_hat_2_", "x_hat_1_", "x_hat_2_")
# The free numbers that a sample needs beside CORE_NUMBERS.
EXTRA_FREE_NUMBERS = (
    "beta_2", "alpha_trial", "beta_trial", "beta_2_trial", "k_free_", "t_free_", "d_",
    "mu_", "x_h_", "x_0_", *MATRIX_ENTRIES,
)  # fmt: skip
# The blocks of a partitioned X, with their projections, residual makers and coefficients.
BLOCK_LABELS = frozenset(
    f"{stem}_{number}_" for stem in ("X", "P", "M", "beta", "beta_hat") for number in "12"
)
SELECTOR_LABELS = ("S_1_", "S_2_")  # see partition.py
FREE_MATRICES = ("A", "B", "C_")  # square, and of one size
NONZERO_VECTOR = create_array("v_")  # the v of v′Av > 0, which says that A is positive definite
FREE_VECTORS = ("beta_trial", "a", "c", "x_", NONZERO_VECTOR.label)


def create_function(operator: Operator) -> Expression:
    return Expression(Operator.FUNCTION, label=operator)


def create_unresolved_name(label: str) -> Expression:
    return Expression(Operator.UNRESOLVED_NAME, label=label, index="i")


@cache
def list_core_spellings() -> Spellings:
    """Return the spellings that a user's names may not shadow. Later entries take precedence."""
    spellings = list_statistic_spellings(["x", "y", "z", "e"])
    spellings |= {word: create_function(operator) for word, operator in FUNCTIONS.items()}
    spellings |= {word: Expression(Operator.CALL, label=name) for word, name in OBJECTIVES.items()}
    spellings |= {label: create_array(label) for label in CORE_ARRAYS}
    for column in CORE_COLUMNS:
        letter, _, accent = column.partition("_")
        stems = {"x": "xX", "y": "yY", "z": "zZ", "epsilon": ["epsilon", "eps"]}.get(letter, letter)
        for stem in stems:
            spellings |= list_column_spellings(column, stem, accent)
    spellings |= list_column_spellings("e", "epsilon", "hat")
    for label in CORE_NUMBERS:
        spellings |= list_number_spellings(label, create_name(label))
    spellings |= {word: create_name(label) for label in ALIASES for word in ALIASES[label]}
    spellings |= _list_z_score_spellings() | _list_predictor_spellings()
    spellings |= _list_coefficient_spellings("beta", "alpha", Operator.PARAMETER)
    for stem in ("b", "beta"):
        for digit, estimate in enumerate((ALPHA_HAT, mark_scalar(BETA_HAT), BETA_HAT_2)):
            spellings |= list_number_spellings(f"{stem}_hat_{digit}", estimate)
    return spellings


@cache
def list_optional_spellings() -> Spellings:
    """Return the spellings that hold unless the notation or the user gives them a meaning."""
    spellings = _list_coefficient_spellings("b", "a", Operator.TRIAL)
    for label in (*OPTIONAL_NUMBERS, *TWO_PREDICTOR_NUMBERS):
        spellings |= list_number_spellings(label, create_name(label))
    for label, index in product(OPTIONAL_COLUMNS, INDICES):
        spellings[label[0] + index] = create_name(label, index)
    for word in ("Xh", "X0", "Yhath", "Yhat0"):
        spellings[word] = spellings[word.lower()]
    spellings["deltatilde"] = spellings["deltatilde1"]
    spellings["adjR2"] = spellings["R2a"] = spellings["R2adj"]
    spellings |= {"J": create_array("J"), "In": create_array("I")}
    spellings |= {"Fstar": spellings["F"], "tstar": T_STATISTIC}
    spellings["Hessian"] = HESSIAN
    spellings["C"] = create_array("C_")
    spellings["Ip"] = create_array("I_p_")
    for size in (2, 3):
        entries = tuple(ZERO if k % (size + 1) else ONE for k in range(size**2))
        spellings[f"I{size}"] = Expression(Operator.MATRIX, entries, str(size))
    for label, index in product(AUXILIARY_COLUMNS, INDICES):
        for word in (label, label.replace("r_hat", "x_tilde")):
            spellings |= list_number_spellings(word + index, create_name(label, index))
    # β_{1,0} is the value of β₁ under a null hypothesis.
    spellings["beta10"] = apply_operator(Operator.PARAMETER, mark_scalar(BETA))
    spellings["rhohat"] = spellings["rhohatxy"] = spellings["rhohatXY"] = create_name("r")
    for u in "xyXY":
        column = create_name(u.lower(), "i")
        spellings[f"sigmahat{u}"] = mark_descriptive(Operator.SAMPLE_SD, column)
    spellings |= {"sigmaepsilon": SIGMA, "sigmahat": SIGMA_HAT}
    for word in ("ryyhat", "rYYhat", "ryhaty"):
        columns = (create_name("y", "i"), create_name("y_hat", "i"))
        spellings[word] = mark_descriptive(Operator.SAMPLE_CORRELATION, *columns)
    for word, label in [("x1", "x"), ("X1", "x"), ("x2", "z"), ("X2", "z")]:
        spellings[word] = Expression(Operator.NUMBERED_X, (create_name(label, "i"),), word[0])
    for stem, number in product("PM", "12"):
        spellings[stem + number] = create_array(f"{stem}_{number}_")
    return spellings | _list_population_spellings()


def mark_scalar(node: Expression) -> Expression:
    return apply_operator(Operator.SLOPE, node)


def mark_descriptive(operator: Operator, *columns: Expression) -> Expression:
    return apply_operator(Operator.DESCRIPTIVE, Expression(operator, columns, index="i"))


def list_number_spellings(spelling: str, node: Expression) -> Spellings:
    """Return each order of the parts of spelling: 'beta_hat_0' is also 'beta_0_hat'."""
    stem, *suffixes = filter(None, spelling.split("_"))
    words = [stem + "".join(parts) for parts in permutations(suffixes)]
    if suffixes and suffixes[0] in ACCENTS.values():  # hat_beta
        words.append(suffixes[0] + stem + "".join(suffixes[1:]))
    return dict.fromkeys(words, node)


def list_column_spellings(column: str, stem: str, accent: str = "") -> Spellings:
    """Return the spellings of a column without an index, with one, and of its mean."""
    is_capital = stem in ("X", "Y", "Z") and stem.lower() == column[0]
    spellings = {stem + accent: create_unresolved_name(stem + column[1:] if is_capital else column)}
    for index in INDICES:
        entry = create_name(column, index)
        spellings[stem + accent + index] = spellings[stem + index + accent] = entry
    mean = create_mean(create_name(column, "i"))
    return spellings | {f"{stem}{accent}bar": mean, f"{stem}i{accent}bar": mean}


def list_statistic_spellings(columns: Sequence[str]) -> Spellings:
    """Return the spellings of Sxy, s_xy, r_xy and s_x, for one-letter columns in either case."""
    spellings: Spellings = {}
    for u, v in product(columns, repeat=2):
        args = (create_name(u, "i"), create_name(v, "i"))
        centered_sum = Expression(Operator.CENTERED_SUM, args, index="i")
        for pair in map("".join, product((u, u.upper()), (v, v.upper()))):
            spellings[f"S{pair}"] = spellings[f"SS{pair}"] = spellings[f"s{pair}"] = centered_sum
            spellings[f"s_{pair}"] = mark_descriptive(Operator.SAMPLE_COVARIANCE, *args)
            if {u, v} != {"x", "y"}:
                spellings[f"r_{pair}"] = mark_descriptive(Operator.SAMPLE_CORRELATION, *args)
        if u == v:
            spellings[f"SS{u}"] = spellings[f"SS_{u.upper()}"] = centered_sum
            words = [f"s{u}", f"s{u.upper()}", f"s_{u}", f"S_{u}", f"S_{u.upper()}"]
            spellings |= dict.fromkeys(words, mark_descriptive(Operator.SAMPLE_SD, args[0]))
    return spellings


def _list_z_score_spellings() -> Spellings:
    spellings: Spellings = {}
    for u in "xy":
        for index in INDICES:
            words = [f"z{u}{index}", f"Z{u}{index}", f"z{index}{u}"]
            score = apply_operator(Operator.Z_SCORE, create_name(u, index))
            spellings |= dict.fromkeys(words, score)
        spellings[f"z{u}"] = spellings[f"Z{u}"] = spellings[f"z{u}i"]
    return spellings


def _list_predictor_spellings() -> Spellings:
    """Return the spellings of x_{i1}, x_{2i} and x̄₂. The second predictor is the column z."""
    spellings: Spellings = {}
    for stem, (digit, column) in product("xX", [("1", "x"), ("2", "z")]):
        nodes = list_number_spellings(f"{stem}_bar_{digit}", create_mean(create_name(column, "i")))
        for index in INDICES:
            nodes |= list_number_spellings(f"{stem}_{digit}_{index}", create_name(column, index))
        for word, node in nodes.items():
            is_second = column == "z"
            spellings[word] = apply_operator(Operator.SECOND_X, node) if is_second else node
    return spellings


def _list_coefficient_spellings(stem: str, intercept: str, marker: Operator) -> Spellings:
    nodes = {
        intercept: ALPHA,
        stem: BETA,
        f"{stem}0": mark_scalar(ALPHA),
        f"{stem}1": mark_scalar(BETA),
        f"{stem}2": BETA_2,
    }
    return {word: apply_operator(marker, node) for word, node in nodes.items()}


def _list_population_spellings() -> Spellings:
    """Return the spellings of μ_X, σ_X and σ_XY."""
    moments = {}
    for u in "XYZ":
        moments["mu", u] = Operator.EXPECTATION
        moments["sigma", u] = Operator.SAMPLE_SD
        moments |= {("sigma", u + v): Operator.SAMPLE_COVARIANCE for v in "XYZ"}
    spellings: Spellings = {}
    for (stem, letters), operator in moments.items():
        moment = Expression(operator, tuple(map(create_unresolved_name, letters)), index="i")
        node = apply_operator(Operator.POPULATION_MOMENT, moment)
        spellings[f"{stem}_{letters}"] = spellings[f"{stem}_{letters.lower()}"] = node
    return spellings

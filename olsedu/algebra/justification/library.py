"""The results of the bundled derivations that a later derivation may cite."""

from functools import cache

from olsedu.algebra.justification.point import Claim
from olsedu.algebra.syntax.reading import parse_readings
from olsedu.algebra.syntax.tree import Setting
from olsedu.algebra.syntax.vocabulary import CORE_VOCABULARY

# In the order of a course. A derivation may cite those that come before its own first goal.
SCALAR_RESULTS = """
sum(x_i - xbar) = 0
sum(y_i - ybar) = 0
sum(z_i - zbar) = 0
sum(e_i) = 0
sum(x_i e_i) = 0
sum((x_i - xbar) e_i) = 0
sum(yhat_i e_i) = 0
TSS = ESS + SSR
R^2 = r^2
E[beta_hat] = beta
V[beta_hat] = sigma^2 / Sxx
"""
MATRIX_RESULTS = """
H' = H
H H = H
X'e = 0
"""


@cache
def load_results(setting: Setting) -> tuple[Claim, ...]:
    """Return the results that suit a derivation in setting, in order."""
    if setting is Setting.POPULATION:
        return ()
    source = MATRIX_RESULTS if setting is Setting.MATRIX else SCALAR_RESULTS
    default = Setting.MATRIX if setting is Setting.MATRIX else Setting.SAMPLE
    chains = (
        parse_readings(line, CORE_VOCABULARY, default)[0] for line in source.strip().splitlines()
    )
    return tuple(Claim(chain.links[0], chain.setting) for chain in chains)

"""Random lines, checked by `ols.check` and by an independent evaluation on data."""

import re
from collections import Counter, namedtuple
from fractions import Fraction
from random import Random

import olsedu as ols

ReferenceExpression = namedtuple(
    "ReferenceExpression", "text latex evaluate"
)  # evaluate(data, row)


def compute_mean(values):
    return sum(values) / len(values)


def compute_centered_sum(u, v):
    return sum((a - compute_mean(u)) * (b - compute_mean(v)) for a, b in zip(u, v, strict=True))


def compute_slope(data):
    return compute_centered_sum(data["x"], data["y"]) / compute_centered_sum(data["x"], data["x"])


def compute_fitted_value(data, i):
    return compute_mean(data["y"]) + compute_slope(data) * (data["x"][i] - compute_mean(data["x"]))


NUMBERS = [
    ReferenceExpression("n", "N", lambda data, i: Fraction(len(data["x"]))),
    ReferenceExpression("alpha", r"\beta_0", lambda data, i: data["α"]),
    ReferenceExpression("beta", r"\beta", lambda data, i: data["β"]),
    ReferenceExpression("xbar", r"\bar{x}", lambda data, i: compute_mean(data["x"])),
    ReferenceExpression("mean(y)", r"\overline{y}", lambda data, i: compute_mean(data["y"])),
    ReferenceExpression(
        "Sxx", "S_{xx}", lambda data, i: compute_centered_sum(data["x"], data["x"])
    ),
    ReferenceExpression(
        "Sxy", "S_{xy}", lambda data, i: compute_centered_sum(data["x"], data["y"])
    ),
    ReferenceExpression("beta_hat", r"\hat\beta_1", lambda data, i: compute_slope(data)),
    ReferenceExpression("2", "2", lambda data, i: Fraction(2)),
    ReferenceExpression("1", "1", lambda data, i: Fraction(1)),
]
N, TWO, ONE = NUMBERS[0], NUMBERS[-2], NUMBERS[-1]
CELLS = [
    ReferenceExpression("x_i", "x_{i}", lambda data, i: data["x"][i]),
    ReferenceExpression("y_i", "Y_i", lambda data, i: data["y"][i]),
    ReferenceExpression("e_i", "e_i", lambda data, i: data["y"][i] - compute_fitted_value(data, i)),
]


def create_addition(a, b):
    return ReferenceExpression(
        f"({a.text} + {b.text})",
        rf"\left({a.latex}+{b.latex}\right)",
        lambda data, i: a.evaluate(data, i) + b.evaluate(data, i),
    )


def create_difference(a, b):
    return ReferenceExpression(
        f"({a.text} - {b.text})",
        f"({a.latex} - {b.latex})",
        lambda data, i: a.evaluate(data, i) - b.evaluate(data, i),
    )


def create_product(a, b):
    return ReferenceExpression(
        f"({a.text}*{b.text})",
        rf"({a.latex} \cdot {b.latex})",
        lambda data, i: a.evaluate(data, i) * b.evaluate(data, i),
    )


def create_quotient(a, b):
    return ReferenceExpression(
        f"({a.text}/{b.text})",
        rf"\frac{{{a.latex}}}{{{b.latex}}}",
        lambda data, i: a.evaluate(data, i) / b.evaluate(data, i),
    )


def create_square(a):
    return ReferenceExpression(
        f"(({a.text})**2)", f"{{({a.latex})^2}}", lambda data, i: a.evaluate(data, i) ** 2
    )


def create_abs(a):
    return ReferenceExpression(
        f"sqrt(({a.text})^2)",
        rf"(\left|({a.latex})\right|)",
        lambda data, i: abs(a.evaluate(data, i)),
    )


def create_sum(a):
    return ReferenceExpression(
        f"sum({a.text})",
        rf"\left(\sum_{{i=1}}^n {a.latex}\right)",
        lambda data, _: sum(a.evaluate(data, i) for i in range(len(data["x"]))),
    )


def generate_expression(generator, depth, in_sum=False):
    if depth == 0 or generator.random() < 0.15:
        return generator.choice(NUMBERS + CELLS * 3 if in_sum else NUMBERS)
    constructor = generator.choice(
        [
            create_addition,
            create_difference,
            create_difference,
            create_product,
            create_product,
            create_quotient,
            create_square,
            create_sum,
            create_sum,
            create_abs,
        ]
    )
    argument_count = 1 if constructor in (create_square, create_sum, create_abs) else 2
    return constructor(
        *(
            generate_expression(generator, depth - 1, in_sum or constructor is create_sum)
            for _ in range(argument_count)
        )
    )


def generate_sides(generator):
    """Return two sides, from either a valid rule or a similar invalid one."""
    u, v = (generate_expression(generator, generator.randint(0, 2), in_sum=True) for _ in range(2))
    c, k = (generate_expression(generator, generator.randint(0, 2)) for _ in range(2))
    return generator.choice(
        [
            (create_sum(create_addition(u, v)), create_addition(create_sum(v), create_sum(u))),
            (create_sum(create_product(c, u)), create_product(create_sum(u), c)),
            (
                create_sum(create_difference(u, c)),
                create_difference(create_sum(u), create_product(N, c)),
            ),
            (
                create_sum(create_square(create_difference(u, v))),
                create_addition(
                    create_sum(create_square(u)),
                    create_sum(create_product(v, create_difference(v, create_product(TWO, u)))),
                ),
            ),
            (
                create_quotient(create_addition(c, k), k),
                create_addition(create_quotient(c, k), ONE),
            ),
            (create_abs(create_product(c, k)), create_product(create_abs(c), create_abs(k))),
            (create_sum(create_difference(u, c)), create_difference(create_sum(u), c)),
            (create_sum(create_product(u, v)), create_product(create_sum(u), create_sum(v))),
            (create_sum(create_square(u)), create_square(create_sum(u))),
            (create_sum(create_quotient(u, v)), create_quotient(create_sum(u), create_sum(v))),
            (create_abs(create_addition(c, k)), create_addition(create_abs(c), create_abs(k))),
            (create_abs(c), c),
            (
                create_addition(create_square(c), create_square(k)),
                create_product(TWO, create_product(c, k)),
            ),
            (c, k),
        ]
    )


def generate_data(generator):
    n = generator.randint(2, 7)
    x, y = (generator.sample(range(-40, 40), n) for _ in range(2))
    numbers = {name: Fraction(generator.randint(-30, 30), 7) for name in "αβ"}
    return {"x": [Fraction(v, 3) for v in x], "y": [Fraction(v, 5) for v in y], **numbers}


def parse_counterexample(message):
    """Return the counterexample in message, with arbitrary values for the variables it omits."""

    def parse_number(text):
        return Fraction(text.replace("−", "-"))

    data = {
        k: list(map(parse_number, v.split(", ")))
        for k, v in re.findall(r"\b([xy]) = \(([^)]*)\)", message)
    }
    data |= {k: parse_number(v) for k, v in re.findall(r"\b([αβn]) = (−?\d+(?:[./]\d+)?)", message)}
    n = len(data.get("x") or data.get("y") or range(int(data.get("n", 3))))
    return {
        "x": [Fraction(k * k) for k in range(n)],
        "y": [Fraction(k) for k in range(n)],
        "α": 0,
        "β": 0,
    } | data


def evaluate_relation(left, relation, right, data):
    try:
        a, b = left.evaluate(data, 0), right.evaluate(data, 0)
    except ZeroDivisionError:
        return None
    return {"=": a == b, ">=": a >= b, ">": a > b}[relation]


def check_random_line(seed):
    generator = Random(seed)
    (left, right), relation = (
        generate_sides(generator),
        generator.choice(["=", "=", "=", ">=", ">"]),
    )
    line = (
        f"{left.text} {relation} {right.text}"
        if seed % 2
        else f"{left.latex} {relation} {right.latex}"
    )
    verdict = ols.check(line)
    outcomes = {
        evaluate_relation(left, relation, right, generate_data(generator)) for _ in range(8)
    }
    assert verdict.status != "unreadable", (line, verdict.message)
    if verdict.status == "correct":
        assert False not in outcomes, line
    if verdict.status == "wrong":
        expected = None if "has no value" in verdict.message else False
        assert (
            evaluate_relation(left, relation, right, parse_counterexample(verdict.message))
            is expected
        ), (
            line,
            verdict,
        )
    return relation, verdict.status


def test_no_false_verdict_and_few_undecided():
    counts = Counter(check_random_line(seed) for seed in range(200))
    assert counts["=", "correct"] > 25 and counts["=", "wrong"] > 25 and counts[">=", "correct"] > 5
    assert counts["=", "undecided"] < 8

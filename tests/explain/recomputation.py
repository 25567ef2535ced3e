"""Redo a trace from its printed text alone, as a student with a calculator would."""

import math
import re
from collections import Counter
from decimal import Context
from fractions import Fraction

from olsedu.document.blocks import Grid
from olsedu.maths import Math

CALCULATOR = Context(prec=60)
FROM_SUPERSCRIPTS = str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")
DECIMAL = re.compile(r"−?\d+(?:\.(?P<places>\d+))?(?: × 10(?P<exponent>[⁻⁰¹²³⁴-⁹]+))?")
FRACTION = re.compile(r"−?\d+/\d+")
CALCULATION = re.compile(r"(?:[\d .()+−×/√⁻⁰¹²³⁴-⁹]|ln)+")
MAX_OPENED_SUBSTEPS = 4

# How a cell follows from its row, `r`, by the heading of its column. r[0] is the first cell.
ROW_RULES = {
    "x − x̄": lambda r: r[0] - r["x̄"] if r["has_data"] else None,
    "y − ȳ": lambda r: r[1] - r["ȳ"] if r["has_data"] else None,
    "(x − x̄)(y − ȳ)": lambda r: r["x − x̄"] * r["y − ȳ"],
    "(x − x̄)²": lambda r: r["x − x̄"] ** 2,
    "(y − ȳ)²": lambda r: r["y − ȳ"] ** 2,
    "zx": lambda r: r["x − x̄"] / r["s_x"],
    "zy": lambda r: r["y − ȳ"] / r["s_y"],
    "zx·zy": lambda r: r["zx"] * r["zy"],
    "e = y − ŷ": lambda r: r[r["header"].index("ŷ") - 1] - r["ŷ"],
    "e²": lambda r: r["e = y − ŷ"] ** 2,
    "w e²": lambda r: r["w"] * r["e = y − ŷ"] ** 2,
}


def evaluate_printed_text(text):
    """A calculator, for the project's own printed arithmetic."""

    def wrap_function(function):
        return lambda x: Fraction(function(CALCULATOR.divide(x.numerator, x.denominator)))

    text = re.sub(r"√([\d.]+)", r"√(\1)", text)
    text = re.sub(r"[⁻⁰¹²³⁴-⁹]+", lambda m: f"**({m[0].translate(FROM_SUPERSCRIPTS)})", text)
    text = re.sub(r"(?<=[\d)])(?=[(√])", "*", text)
    text = re.sub(r"[\d.]+", r"F('\g<0>')", text)
    text = text.replace("√", "sqrt").replace("−", "-").replace("×", "*")
    functions = {"sqrt": wrap_function(CALCULATOR.sqrt), "ln": wrap_function(CALCULATOR.ln)}
    return eval(text, {"F": Fraction, **functions})


def assert_rounds_to(value, text, context, digits=0):
    """Assert that `text` is `value` rounded at its last digit, or at `digits` if it has fewer."""
    printed, match = evaluate_printed_text(text), DECIMAL.fullmatch(text)
    if not match:  # a fraction is never rounded
        assert value == printed, context
        return
    power = int((match["exponent"] or "0").translate(FROM_SUPERSCRIPTS))
    power -= len(match["places"] or "")
    if digits and printed:
        power = min(power, math.floor(math.log10(abs(printed))) - digits + 1)
    assert abs(value - printed) <= Fraction(10) ** power / 2, (text, float(value), context)


class TraceChecker:
    def __init__(self, digits):
        self.digits = digits
        self.counts = Counter()
        self.constants = {}  # the latest printed value of each symbol, such as x̄

    def check_step(self, step, depth):
        for block in step.work:
            if isinstance(block, Grid):
                self.check_grid(block)
            elif isinstance(block, Math) and "\n" not in block.text:
                self.check_line(block.text.removeprefix("Here: ").removeprefix("Here, rounded: "))
        if depth:
            self.check_terms(step)
            for substep in step.substeps[:MAX_OPENED_SUBSTEPS]:
                self.check_step(substep, depth - 1)

    def check_line(self, line):
        parts = re.split(" ([=≈]) ", line)
        sides, relations = parts[::2], parts[1::2]
        if not relations:
            return
        if DECIMAL.fullmatch(sides[-1]):
            self.constants[sides[0]] = evaluate_printed_text(sides[-1])
        assert not FRACTION.fullmatch(sides[-1]), f"The result has no decimal: {line}"
        working = " ".join(sides[:-1] if DECIMAL.fullmatch(sides[-1]) else sides)
        has_fraction = re.search(r"(?<![\d.])\d+/\d+(?![\d.])", working)
        assert not (has_fraction and re.search(r"\d\.\d", working)), f"Two forms: {line}"
        for left, relation, right in zip(sides, relations, sides[1:], strict=False):
            if not is_number(right):  # a derivation has the result first
                left, right = right, left
            if not (is_number(right) and CALCULATION.fullmatch(left)):
                continue
            is_repeated = FRACTION.fullmatch(right) and left.replace(" ", "") == right
            assert not is_repeated, f"A repetition: {line}"
            value = evaluate_printed_text(left)
            if relation == "=":
                assert math.isclose(value, evaluate_printed_text(right), rel_tol=1e-15), line
            assert_rounds_to(value, right, line, self.digits)
            self.counts["lines"] += 1

    def check_terms(self, step):
        """Check that the rows into which a sum opens add up to it."""
        terms = step.substeps
        if not 0 < len(terms) <= 40 or terms[0].kind != "term":
            return
        last_block = step.work[-1]
        total = last_block.footer[-1][-1] if isinstance(last_block, Grid) else last_block
        values = [evaluate_printed_text(get_result(term.work[0])) for term in terms]
        assert_rounds_to(sum(values), get_result(total), repr(step.steps()), self.digits)
        self.counts["sums"] += 1

    def check_grid(self, grid):
        rows = [list(map(str, row)) for row in grid.rows if str(row[0]) != "⋮"]
        for column in zip(*rows, strict=True):
            has_fraction = any(map(FRACTION.fullmatch, column))
            assert not (has_fraction and "." in "".join(column)), f"Two forms: {column}"
        for row in rows:
            self.check_row(list(map(str, grid.header)), row)
        if grid.footer:
            *remainders, totals = [list(map(str, row)) for row in grid.footer]
            if "Σ" in totals[0] or is_number(get_result(totals[0])):
                self.check_totals([*rows, *remainders], totals)

    def check_totals(self, rows, totals):
        for column, total in zip(zip(*rows, strict=True), totals, strict=True):
            cells = [cell.replace(",", "") for cell in column]
            if not is_number(get_result(total)) or not all(map(is_number, cells)):
                continue
            value = sum(map(evaluate_printed_text, cells))
            if total == "≈ 0":  # as near as the rounding of the cells allows
                largest = max(abs(evaluate_printed_text(cell)) for cell in cells)
                assert abs(value) <= len(cells) * largest * Fraction(10) ** (1 - self.digits), cells
            elif is_number(total):
                assert value == evaluate_printed_text(total), (column, total)
            else:
                assert_rounds_to(value, get_result(total), column, self.digits)
            self.counts["totals"] += 1

    def check_row(self, header, row):
        if not header or not all(map(is_number, row)):
            return
        values = list(map(evaluate_printed_text, row))
        known = self.constants | dict(zip(header, values, strict=True)) | dict(enumerate(values))
        known["header"] = header
        known["has_data"] = header[2:4] == ["x − x̄", "y − ȳ"]
        for heading, text in zip(header, row, strict=True):
            try:
                value = ROW_RULES[heading](known)
            except KeyError:  # no rule for this heading, or the table does not have its inputs
                continue
            if value is not None:
                assert_rounds_to(value, text, (header, row))
                self.counts["cells"] += 1


def is_number(text):
    return bool(DECIMAL.fullmatch(text) or FRACTION.fullmatch(text))


def get_result(cell):
    """Return '60.8' for 'Sxx ≈ 60.8'."""
    return re.split("[=≈] ", str(cell))[-1].replace(",", "")


def assert_recomputable(steps, digits=None, depth=2):
    """Check the lines, cells, totals and sums of `steps`, and return how many of each it has."""
    checker = TraceChecker(digits or 6)
    for step in steps:
        checker.check_step(step, depth)
    for block in steps.conclusion:
        if isinstance(block, Math):
            assert not FRACTION.search(block.text), f"The result has no decimal: {block}"
    return checker.counts

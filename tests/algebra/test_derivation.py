from dataclasses import replace

import pytest

import olsedu as ols
from olsedu.algebra.checking.rules import find_line_error
from olsedu.algebra.lines.statements import parse_statement
from olsedu.algebra.prover.shapes import compute_shape
from olsedu.algebra.renaming import rename_nodes
from olsedu.algebra.syntax.printer import to_math, to_text
from olsedu.algebra.syntax.symbol_table import EstimatedChain
from olsedu.algebra.syntax.tree import Relation, create_number
from olsedu.core import content

NAME_LIST = """mean deviations line minimum slope-forms correlation residuals r-squared group-means
rescaling best-linear-predictor matrix matrix-line projection omitted-variable gauss-markov
partialling-out error-variance matrix-variance"""
NAMES = NAME_LIST.split()
PARAMETER_LABELS = {"alpha_hat": "alpha", "beta_hat": "beta"}


def write_derivation(tmp_path, *lines):
    path = tmp_path / "custom.py"
    header = ["from olsedu import Derivation", "proof = Derivation('Mine')"]
    path.write_text("\n".join([*header, *lines]), encoding="utf-8")
    return path


def test_every_derivation_is_listed(cli):
    assert sorted(content.list_bundled_files("derivation")) == sorted(NAMES)
    output = cli("derive").stdout
    assert all(name in output for name in NAMES)


def iter_falsified_chains(chain):
    """Yield chain with each inequality reversed, or with each side of an equation changed."""
    for k, relation in enumerate(chain.relations):
        if relation != "=":
            opposite = Relation({"≤": "≥", "≥": "≤"}[relation])
            yield replace(
                chain, relations=(*chain.relations[:k], opposite, *chain.relations[k + 1 :])
            )
    for k, side in enumerate(chain.sides if set(chain.relations) == {"="} else ()):
        yield replace(
            chain,
            sides=(
                *chain.sides[:k],
                create_number(2) * side + create_number(1),
                *chain.sides[k + 1 :],
            ),
        )


@pytest.mark.parametrize("name", NAMES)
def test_every_line_is_proved_and_fails_when_falsified(name):
    derivation = ols.derive(name)
    assert derivation.verify() and derivation.opening
    for line, step in zip(derivation.lines, derivation, strict=True):
        assert (step.title, step.work[0]) == (line.reason, to_math(line.chain))
        if line.rule in ("let", "suppose"):
            expected = "A definition." if line.rule == "let" else "Assumed, not proved."
            if line.chain.root.has_derivative:
                expected = "The condition for a minimum."
            assert step.reason == expected
            continue
        for chain in iter_falsified_chains(line.chain):
            assert find_line_error(replace(line, chain=chain), derivation.context), to_text(chain)


@pytest.mark.parametrize("name", NAMES)
def test_printed_line_parses_to_the_proved_line(name):
    derivation = ols.derive(name)
    for line in derivation.lines:
        for printed in (to_math(line.chain).text, to_math(line.chain).latex):
            reparsed = parse_statement(printed, derivation.context, derivation.setting)
            if isinstance(line.chain, EstimatedChain):
                reparsed = reparsed.map_sides(lambda side: rename_nodes(side, PARAMETER_LABELS))
            assert [compute_shape(side, distribute=True) for side in reparsed.sides] == [
                compute_shape(side, distribute=True) for side in line.chain.sides
            ], printed


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("line", "alpha = ybar - beta xbar", "alpha = ybar + beta xbar"),
        ("line", '"dSSR/dalpha = -2', '"dSSR/dalpha = 2'),
        ("line", '"dSSR/dbeta = 0"', '"dSSR/dbeta = 1"'),
        # True at the minimum, but not what the line above says.
        ("line", '"ybar - alpha - beta xbar = 0"', '"beta Sxx - Sxy = 0"'),
        ("line", '"ybar - alpha - beta xbar = 0"', '"0 = 0"'),
        ("group-means", "n_0 = n - n_1", "n_0 = n + n_1"),
        ("gauss-markov", "sum(w_i x_i) = 1", "sum(w_i x_i) = 2"),
        ("omitted-variable", "[zero_sum, orthogonal]", "[zero_sum]"),
    ],
)
def test_a_falsified_file_fails(tmp_path, name, old, new):
    source = content.locate_file("derivation", name).read_text(encoding="utf-8")
    assert old in source
    (path := tmp_path / "false.py").write_text(source.replace(old, new), encoding="utf-8")
    derivation = ols.derive(path)
    with pytest.raises(ols.OlseduError, match=r"Line \d+ is not proved"):
        derivation.verify()
    assert "is not proved" in repr(derivation)


def test_the_command_writes_nothing_for_a_false_file(cli, tmp_path):
    result = cli(
        "derive", write_derivation(tmp_path, "proof.rewrite('So.', 'sum(c) = c')"), "-o", "out.md"
    )
    assert result.returncode and "Line 1 is not proved" in result.stderr
    assert not (tmp_path / "out.md").exists()


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [
        ("proof.rewrite('So.', 'sum(xbarr) = 0')", "custom.py, line 3: 'xbarr'"),
        ("proof.let('So.', 'k = k + 1')", "'k' is not a name"),
        ("proof.let('So.', 'xbar = 1')", "already has a meaning"),
        ("proof.let('So.', 'k = x_i')", "on both sides or neither"),
        ("proof.rewrite('So.', '= 1')", "no line above"),
        ("proof.assume('So', 'Sxx < 0')", "No data were found"),
        ("", "at least one line"),
    ],
)
def test_invalid_derivation_file_is_rejected(tmp_path, line, expected_message):
    with pytest.raises(ols.OlseduError, match=expected_message):
        ols.derive(write_derivation(tmp_path, line))


def test_every_derivation_saves_in_every_format(tmp_path):
    from pypdf import PdfReader

    document = ols.Document("All", [ols.derive(name) for name in NAMES])
    for suffix in (".md", ".tex", ".html"):
        assert "first normal equation" in document.save(tmp_path / f"all{suffix}").read_text(
            "utf-8"
        )
    assert "\\" not in document.to_html().replace("\\n", "")
    pages = "".join(
        page.extract_text() for page in PdfReader(document.save(tmp_path / "all.pdf")).pages
    )
    assert "first normal equation" in pages and "\\" not in pages


def test_steps_record_rule_and_operands():
    steps = ols.derive("line").to_dict()["steps"]
    assert [steps[k]["kind"] for k in (0, 1, 3, 8, 10)] == [
        "recall",
        "differentiate",
        "suppose",
        "solve",
        "rearrange",
    ]
    assert steps[8]["operands"] == {"line": "α̂ = ȳ − β̂ x̄", "cited_lines": [8]}
    assert steps[10]["operands"]["cited_lines"] == [9, 10]
    assert ols.derive("gauss-markov")[2].operands["cited_lines"] == [2]  # it continues line 2


@pytest.mark.parametrize("notation", [None, "kutner"])
def test_a_free_number_can_be_set_by_its_alias(notation):
    columns = {"x": [1, 2, 3, 5], "y": [2, 1, 4, 9], "z": [1, 0, 0, 1]}
    proof = ols.derive("omitted-variable", notation=notation, alpha=1, beta=2, gamma=3, **columns)
    assert "(−4, −4, −3, −5)" in repr(proof[0])

"""The question in a progress file: stored in version 2, and implied by the seed before that."""

import hashlib
import json
import shutil
from pathlib import Path

import pytest
from typer.testing import CliRunner

import olsedu as ols
from olsedu.algebra.checking.rewrites import rewrite_each_node
from olsedu.algebra.derivation_data import deserialize_derivation, serialize_derivation
from olsedu.algebra.syntax.printer import to_text
from olsedu.cli import create_app
from olsedu.notation.loading import load_notation
from olsedu.practice.attempt import Attempt
from olsedu.practice.bridging import has_unique_shape
from olsedu.practice.false_lines import INJECTED_REWRITES, replace_last_side
from olsedu.practice.progress import ProgressFile
from olsedu.practice.proof_forms import create_form
from olsedu.practice.saved_question import create_earlier_exercise

APP = create_app()
SAVED_DIRECTORY = Path(__file__).parent / "saved"
# Computed by the release that wrote version 1: the digest of every choice that a seed can make
# (see compute_choice_digest), and the line that "fill" and "error" select for the seeds 0 and 1.
RELEASED_CHOICES = {
    "best-linear-predictor": ("c7c3ac1e3b02", [9, 17], [9, 17]),
    "correlation": ("1d84a63bbd46", [10, 15], [10, 6]),
    "deviations": ("40bb3b20976a", [12, 13], [12, 13]),
    "gauss-markov": ("df816b82bb07", [16, 20], [16, 17]),
    "group-means": ("0547458a2cc0", [16, 10], [16, 10]),
    "line": ("008d54693ec7", [10, 6], [2, 2]),
    "matrix": ("f16bca906eda", [9, 3], [9, 3]),
    "matrix-line": ("243847f34b15", [9, 5], [9, 5]),
    "mean": ("b89e63cb3785", [11, 10], [10, 10]),
    "minimum": ("df4ad31478e6", [11, 7], [5, 7]),
    "omitted-variable": ("2664771f5694", [9, 8], [9, 8]),
    "projection": ("6c44f025d264", [10, 6], [10, 6]),
    "r-squared": ("5b05de07658c", [8, 4], [8, 4]),
    "rescaling": ("65a01e200db3", [9, 12], [9, 12]),
    "residuals": ("6e44b00d7806", [12, 2], [12, 2]),
    "slope-forms": ("ee0610f78603", [3, 5], [3, 5]),
}
TEACHERS_SOURCE = """from olsedu import Derivation
proof = Derivation("Mine")
proof.declare("k")
proof.rewrite("Split.", "sum(x_i - k) = sum(x_i) - sum(k)")
proof.rewrite("Count.", "= sum(x_i) - n k")
proof.rewrite("Factorise.", "= n (xbar - k)")
"""


@pytest.fixture(autouse=True)
def change_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_practice(*arguments, input=""):
    command = ["practice", *map(str, arguments)]
    return CliRunner().invoke(APP, command, input=input, catch_exceptions=False).stdout


def copy_saved(name):
    return Path(shutil.copy(SAVED_DIRECTORY / name, name))


def open_progress(path, *exercise):
    progress = ProgressFile(Path(path), Attempt(*exercise))
    if progress.path.exists():
        progress.load_moves()
    return progress


def compute_choice_digest(grader):
    """Digest all that a seed chooses from: each line, and each mistake with whether it is false."""
    lines = grader.derivation.lines
    table = []
    for line in lines:
        if line.is_premise:
            continue
        mistakes = None
        if has_unique_shape(line, lines):
            mistakes = [
                [
                    [
                        to_text(side),
                        replace_last_side(line, side, grader).refutation.status == "wrong",
                    ]
                    for side in rewrite_each_node(rewrite, line.chain.sides[-1])
                ]
                for rewrite in INJECTED_REWRITES.values()
            ]
        table.append([line.number, mistakes is not None, mistakes])
    return hashlib.sha256(json.dumps([grader.derivation.title, table]).encode()).hexdigest()[:12]


@pytest.mark.parametrize("name", RELEASED_CHOICES)
def test_a_seed_of_version_1_selects_what_it_did_in_the_release(name):
    grader = create_earlier_exercise(1, name, 0, "derive", load_notation()).grader
    fill, error = (
        [create_form(grader, name, seed, form).line.number for seed in range(2)]
        for form in ("fill", "error")
    )
    assert (compute_choice_digest(grader), fill, error) == RELEASED_CHOICES[name]


@pytest.mark.parametrize(
    ("file_name", "expected"),
    [
        ("fill-v1.json", ["Fill in line 2,", "15. At x̄"]),
        ("error-v1.json", ["β̂ = Σ(yᵢ − ȳ) / Σxᵢ(xᵢ − x̄)", "Line 14 is false", "finished"]),
        ("renamed-v1.json", ["Fill in line 11,", "uᵢ = yᵢ − α − β xᵢ − γ zᵢ", "finished"]),
        ("fill-v2-without-question.json", ["Fill in line 13,", "b₀ + b₁ x̄ = ȳ"]),
    ],
)
def test_a_file_without_a_question_opens_against_its_own(file_name, expected):
    path = copy_saved(file_name)
    output = run_practice(path)
    assert all(text in output for text in expected), output
    assert path.read_bytes() == (SAVED_DIRECTORY / file_name).read_bytes()


def test_saving_a_version_1_file_loses_nothing():
    path = copy_saved("fill-v1.json")
    old = json.loads(path.read_text()) | {"question": "Ask about this."}
    old["moves"].append({"move": "answer", "answer": "$$ (", "part": None})
    path.write_text(json.dumps(old))
    first, second = (open_progress(path, "line", 4, "fill") for _ in range(2))
    for progress in (first, second):
        assert progress.attempt.hint().startswith("The line begins ∂SSR/∂α")
        progress.save_moves()
    new = json.loads(path.read_text())
    assert new["version"] == 2 and new["question_in_version_1"] == old["question"]
    assert new["moves"] == [*old["moves"], *[{"move": "hint", "part": None}] * 2]
    assert repr(open_progress(path, "line", 4, "fill").attempt.exercise) == repr(
        first.attempt.exercise
    )


@pytest.mark.parametrize(
    "name", ["line", "rescaling", "omitted-variable", "partialling-out", "matrix"]
)
def test_a_derivation_survives_serialization(name):
    derivation = ols.derive(name, notation="kutner")
    fields = json.loads(json.dumps(serialize_derivation(derivation)))
    restored = deserialize_derivation(fields).with_notation(derivation.notation)
    assert restored.givens == derivation.givens
    assert [(line.chain, line.goal) for line in restored.lines] == [
        (line.chain, line.goal) for line in derivation.lines
    ]
    assert list(map(repr, restored)) == list(map(repr, derivation))


@pytest.mark.parametrize("form", ["derive", "fill", "error", "order"])
def test_a_saved_question_outlives_the_teachers_file(form):
    Path("mine.py").write_text(TEACHERS_SOURCE)
    arguments = ["mine.py", "--form", form, "--notation", "kutner", "--save", "p.json"]
    question = run_practice(*arguments, input="hint\n").partition("Type an answer")[0]
    Path("mine.py").write_text("raise SystemError")
    for again in (arguments, ["p.json"], ["p.json", "--restart"]):
        assert run_practice(*again, input="hint\n").startswith(question)
    Path("mine.py").write_text(TEACHERS_SOURCE.replace("Mine", "Edited"))
    assert run_practice(*arguments, "--restart").startswith("Edited")


@pytest.mark.parametrize("changes", [{"version": 1}, {"question": None}, {"question": {}}])
def test_a_progress_file_never_causes_a_python_file_to_run(changes):
    Path("mine.py").write_text(TEACHERS_SOURCE)
    run_practice("mine.py", "--save", "p.json", input="hint\n")
    Path("p.json").write_text(json.dumps(json.loads(Path("p.json").read_text()) | changes))
    Path("mine.py").write_text("open('executed', 'w').close()\n" + TEACHERS_SOURCE)
    with pytest.raises(ols.OlseduError, match=r"needs a derivation file|damaged"):
        run_practice("p.json", "--restart", "--force")
    assert not Path("executed").exists()


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        ((), []),
        (("derivation", "calls"), []),
        (("derivation", "givens"), [1]),
        (("derivation", "setting"), "other"),
        (("derivation", "calls", 1, "method"), "follow"),
        (("derivation", "calls", 1, "line"), "__import__('os').mkdir('executed') = 0"),
        (("derivation", "calls", 1, "line"), "sum(x_i - k) = 0"),
        (("derivation", "calls", 2, "using"), [0]),
        (("derivation", "calls", 2, "start"), 1),
        (("selection",), "A"),
        (("selection",), None),
        (("selection", "true_lines"), []),
        (("selection", "true_lines", 0, "needs"), [3]),
        (("selection", "true_lines", 0, "label"), "Z"),
        (("selection", "false_line", "number"), 4),
        (("selection", "false_line", "false_formula"), "0 = sum(x_i) - n k"),
    ],
)
def test_a_damaged_question_is_refused_and_left_as_it_is(keys, value):
    Path("mine.py").write_text(TEACHERS_SOURCE)
    run_practice("mine.py", "--form", "order", "--save", "p.json", input="hint\n")
    fields = container = json.loads(Path("p.json").read_text())
    *parent_keys, last_key = ("question", *keys)
    for key in parent_keys:
        container = container[key]
    container[last_key] = value
    Path("p.json").write_text(text := json.dumps(fields))
    with pytest.raises(ols.OlseduError, match="damaged"):
        run_practice("p.json", input="hint\n")
    assert Path("p.json").read_text() == text and not Path("executed").exists()


def test_runs_on_two_versions_of_a_derivation_do_not_merge():
    runs = []
    for title in ("Mine", "Edited"):
        Path("mine.py").write_text(TEACHERS_SOURCE.replace("Mine", title))
        runs.append(open_progress("p.json", "mine.py", 0, "derive"))
        runs[-1].attempt.hint()
    runs[0].save_moves()
    with pytest.raises(ols.OlseduError, match="another version of this derivation"):
        runs[1].save_moves()


def test_interleaved_runs_of_an_order_keep_each_others_lines():
    first, second = (open_progress("p.json", "line", 1, "order") for _ in range(2))
    labels = [each.label for each in first.attempt.exercise.true_lines]
    for progress, answer in [(first, labels[:2]), (second, labels[:1]), (first, labels[2:])]:
        assert progress.attempt.submit(" ".join(answer))
        progress.save_moves()
    assert open_progress("p.json", "line", 1, "order").attempt.exercise.done


def test_a_replay_has_the_state_and_the_line_numbers_of_the_live_attempt():
    live = open_progress("p.json", "correlation", 0, "derive")
    for answer in [
        "r = Sxy/((n - 1) s_x s_y)",
        "Now cancel.",
        "= Sxy/sqrt(Sxx Syy)",
        "r = (",
        "= 1",
        "r = 2",
        "By Cauchy-Schwarz, Sxy^2 <= Sxx Syy (",
        "r^2 <= 1",
    ]:
        live.attempt.submit(answer)
    live.save_moves()
    replayed = open_progress("p.json", "correlation", 0, "derive").attempt
    assert repr(replayed.exercise) == repr(live.attempt.exercise)
    assert replayed.hint() == live.attempt.hint()
    assert replayed.submit("Sxx > 0").line_number == 5


def test_a_continuation_after_prose_stays_under_its_own_line():
    first, second = (open_progress("p.json", "deviations", 0, "derive") for _ in range(2))
    line = "sum(x_i - xbar) = sum(x_i) - n xbar"
    for progress, answer in [
        (first, line),
        (first, "So we get"),
        (second, "Sxx >= 0"),
        (first, "= 0"),
    ]:
        progress.attempt.submit(answer)
        progress.save_moves()
    assert (
        "Σ(xᵢ − x̄) = 0"
        in repr(open_progress("p.json", "deviations", 0, "derive").attempt.exercise).partition(
            "so far"
        )[2]
    )

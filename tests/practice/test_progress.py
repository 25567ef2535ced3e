"""Progress files: loading, sharing between processes, and failure to save."""

import json
import os
import subprocess
import sys
from pathlib import Path

import filelock
import pytest

from olsedu import OlseduError
from olsedu.core import locking
from olsedu.practice.attempt import Attempt
from olsedu.practice.progress import ProgressFile

EXERCISE = "line-by-hand", 7, "derive"
SAVED_DIRECTORY = Path(__file__).parent / "saved"


@pytest.fixture
def path(tmp_path):
    return tmp_path / "progress.json"


def list_answers(path):
    return [move["answer"] for move in json.loads(path.read_text())["moves"]]


def create_progress(path, name="line-by-hand", seed=7, form="derive"):
    return ProgressFile(path, Attempt(name, seed, form))


def load_attempt(path, *exercise):
    progress = create_progress(path, *exercise)
    progress.load_moves()
    return progress.attempt


def submit_and_save(progress, answer):
    progress.attempt.submit(answer)
    progress.save_moves()
    return progress


def test_interleaved_runs_keep_each_others_answers_and_parts(path):
    first, second = create_progress(path), create_progress(path)
    submit_and_save(first, "8")
    submit_and_save(second, "13")  # wrong for mean_x, though right for mean_y
    submit_and_save(first, "slope = 21/20")
    first.save_moves()
    assert list_answers(path) == ["8", "13", "slope = 21/20"]
    assert load_attempt(path, *EXERCISE).exercise.remaining == [
        "mean_y",
        "sxy",
        "sxx",
        "intercept",
    ]


def test_concurrent_processes_lose_no_answer_and_leave_no_lock_file(path):
    (link := path.with_name("link.json")).symlink_to(path)
    command = [sys.executable, "-m", "olsedu", "practice", "dummies", "--save"]
    options = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "text": True}
    processes = [subprocess.Popen([*command, name], **options) for name in (path, link, path)]
    for index, process in enumerate(processes, start=1):
        process.stdin.write("".join(f"{index}{count:02}\n" for count in range(40)))
        process.stdin.close()
    assert [process.wait() for process in processes] == [0, 0, 0]
    assert sorted(list_answers(path)) == [f"{i}{n:02}" for i in (1, 2, 3) for n in range(40)]
    assert sorted(path.parent.iterdir()) == [link, path]


@pytest.mark.parametrize("is_restart_saved_first", [False, True])
def test_a_restart_discards_only_the_earlier_answers(path, is_restart_saved_first):
    running = submit_and_save(create_progress(path), "1")
    restarted = create_progress(path)
    restarted.mark_superseded()
    runs = [restarted, running] if is_restart_saved_first else [running, restarted]
    for progress, answer in zip(runs * 2, "2345", strict=True):
        submit_and_save(progress, answer)
    assert list_answers(path) == ["2", "3", "4", "5"]


def test_a_continuation_stays_under_its_own_line(path):
    first, second = (
        create_progress(path, "deviations", 0, "derive"),
        create_progress(path, "deviations", 0, "derive"),
    )
    submit_and_save(first, "sum(x_i - xbar) = sum(x_i) - n*xbar")
    submit_and_save(second, "sum(y_i) = n*ybar")
    submit_and_save(first, "= 0")
    assert list_answers(path)[-2:] == ["sum(x_i - xbar) = sum(x_i) - n*xbar", "= 0"]


@pytest.mark.parametrize("content", ["my notes", None])
def test_a_file_that_appears_during_a_run_is_kept(path, content):
    progress = create_progress(path)
    if content:
        path.write_text(content)
    else:
        submit_and_save(create_progress(path, "dummies", 0, "derive"), "2")
    before = path.read_bytes()
    with pytest.raises(OlseduError, match="--save"):
        submit_and_save(progress, "8")
    assert path.read_bytes() == before


@pytest.mark.parametrize("options", [[], ["--restart"]])
def test_a_field_added_by_hand_is_kept(cli, path, options):
    submit_and_save(create_progress(path), "1")
    path.write_text(json.dumps(json.loads(path.read_text()) | {"note": "mine"}))
    cli("practice", path, *options, input="8\n")
    assert list_answers(path)[-1] == "8" and json.loads(path.read_text())["note"] == "mine"


def test_a_foreign_default_file_is_replaced_only_by_force(cli, tmp_path):
    (path := tmp_path / "olsedu-dummies-0.json").write_text("[1]")
    assert "--force" in cli("practice", "dummies", "--restart", input="2\n").stderr
    assert path.read_text() == "[1]"
    cli("practice", "dummies", "--force", input="2\n")
    assert list_answers(path) == ["2"]


def test_a_held_lock_times_out_and_the_next_save_writes_both_moves(path, monkeypatch):
    monkeypatch.setattr(locking, "LOCK_TIMEOUT", 0)
    progress = create_progress(path)
    lock = filelock.FileLock(path.with_name(".progress.json.lock"))
    with lock, pytest.raises(OlseduError, match="another process"):
        submit_and_save(progress, "1")
    submit_and_save(progress, "2")
    assert list_answers(path) == ["1", "2"]


def test_a_full_disk_does_not_stop_practice_but_fails_the_command(path):
    resource = pytest.importorskip("resource")
    submit_and_save(create_progress(path), "1")
    result = subprocess.run(
        [sys.executable, "-m", "olsedu", "practice", path],
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10, 10)),
        input="8\n13\n",
        capture_output=True,
        encoding="utf-8",
    )
    assert (result.returncode, result.stdout.count("Correct")) == (1, 2)
    assert result.stderr.startswith("olsedu: Your progress is not saved.")
    assert list_answers(path) == ["1"] and list(path.parent.iterdir()) == [path]


def test_version_1_files_still_open():
    attempt = load_attempt(SAVED_DIRECTORY / "calculation-v1.json", "line-by-hand", 7, "derive")
    assert attempt.exercise.remaining == ["sxy", "sxx", "slope", "intercept"]
    assert "Σ(x − x̄)(y − ȳ)" in attempt.hint("sxy")
    assert attempt.submit("-3", "intercept").mistake == "follow-through"
    proof = load_attempt(SAVED_DIRECTORY / "derivation-v1.json", "line", 0, "derive")
    assert "−2 Σ(yᵢ − α − β xᵢ) = 0" in repr(proof.exercise)


def write_modified_file(tmp_path, **changes):
    saved = json.loads((SAVED_DIRECTORY / "calculation-v1.json").read_text()) | changes
    path = tmp_path / "modified.json"
    path.write_text(json.dumps(saved))
    return path


def test_saved_data_take_precedence_over_the_seed(tmp_path):
    path = write_modified_file(tmp_path, given={"x": [1, 2, 3, 4], "y": [2, 3, 5, 4]})
    assert load_attempt(path, "line-by-hand", 7, "derive").submit("4/5", "slope")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"version": 3}, "Upgrade"),
        ({"format": "other"}, "not saved practice"),
        ({"seed": 8}, "another exercise"),
        ({"seed": "7"}, "damaged"),
        ({"moves": [1]}, "damaged"),
        ({"moves": [{"move": "answer", "answer": "1", "part": "nothing"}]}, "damaged"),
        ({"given": None}, "damaged"),
        ({"given": {"x": [1, 1], "y": [1, 2]}}, "damaged"),
        ({"given": {"x": [1, 2, 3], "y": [1, 2]}}, "damaged"),
    ],
)
def test_an_invalid_file_is_rejected(tmp_path, changes, message):
    with pytest.raises(OlseduError, match=message):
        load_attempt(write_modified_file(tmp_path, **changes), "line-by-hand", 7, "derive")

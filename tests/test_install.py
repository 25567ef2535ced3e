"""The base install needs no compiler, and a wheel and a git URL each install and run."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

REPOSITORY_ROOT = Path(__file__).parents[1]
UV = [sys.executable, "-m", "uv", "-q"]
PLATFORMS = [
    "aarch64-apple-darwin",
    "x86_64-apple-darwin",
    "x86_64-pc-windows-msvc",
    "x86_64-manylinux_2_28",
    "aarch64-manylinux_2_28",
]
COUNT_BUNDLED_FILES_SCRIPT = (
    "import olsedu as ols, olsedu.core.content as c;"
    "print(len(c.list_bundled_files('derivation')), len(c.list_bundled_files('scene')),"
    "len(ols.dataset('galton')))"
)


def run_command(*command, cwd):
    process = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8")
    assert process.returncode == 0, process.stderr
    return process.stdout


@pytest.mark.parametrize("platform", PLATFORMS)
def test_base_dependencies_resolve_to_wheels(tmp_path, platform):
    options = "--python-version", "3.15", "--python-platform", platform, "--only-binary", ":all:"
    output_file = tmp_path / "requirements.txt"
    run_command(
        *UV, "pip", "compile", "pyproject.toml", *options, "-o", output_file, cwd=REPOSITORY_ROOT
    )
    assert "\ntypst==" in output_file.read_text("utf-8")


@pytest.mark.parametrize("extra", ["", "[video]"])
@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_install(tmp_path, monkeypatch, origin, extra):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)  # or each process compiles anew
    source = tmp_path / "source"
    working_directory = tmp_path / "work"
    python = tmp_path / "env/bin/python"
    ignored = shutil.ignore_patterns(".*", "__pycache__", "*.egg-info", "build", "dist", "out")
    shutil.copytree(REPOSITORY_ROOT, source, ignore=ignored)
    working_directory.mkdir()
    if origin == "wheel":
        run_command(*UV, "build", "--wheel", "-o", tmp_path, cwd=source)
        url = next(tmp_path.glob("*.whl")).as_uri()
    else:
        git = "git", "-c", "user.name=test", "-c", "user.email=test@example.org"
        for arguments in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-m", "Test"]):
            run_command(*git, *arguments, cwd=source)
        url = "git+" + source.as_uri()
    run_command(*UV, "venv", "-p", sys.executable, tmp_path / "env", cwd=working_directory)
    run_command(
        *UV, "pip", "install", "-p", python, f"olsedu{extra} @ {url}", cwd=working_directory
    )

    output = run_command(
        python.with_name("olsedu"), "lesson", "-o", "out", "--quality", "low", cwd=working_directory
    )
    assert "Exercises" in (working_directory / "out/index.html").read_text("utf-8")
    assert (
        (working_directory / "out/squares.mp4").exists()
        == bool(extra)
        == ("no videos" not in output)
    )
    # Inside a checkout, its own olsedu/ is the one imported.
    for directory in (working_directory, source):
        assert run_command(python, "-c", COUNT_BUNDLED_FILES_SCRIPT, cwd=directory) == "19 22 928\n"

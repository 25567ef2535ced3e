"""An option that a command cannot use is an error."""

import shlex

import pytest
from typer.main import get_command
from typer.testing import CliRunner

from olsedu import OlseduError
from olsedu.cli import COMMANDS, create_app
from olsedu.cli.reading import READING_OPTION_NAMES

APP = create_app()


@pytest.fixture(autouse=True)
def use_temporary_directory(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run_command(line, input=""):
    return CliRunner().invoke(APP, shlex.split(line), input=input, catch_exceptions=False)


def list_options(command):
    """Return each option of `command` by parameter name, as text with a valid value."""
    return {
        option.name: option.opts[0] if option.is_flag else f"{option.opts[0]} 1"
        for option in get_command(APP).commands[command].params
        if option.param_type_name == "option"
    }


@pytest.mark.parametrize("command", [command for command in COMMANDS if command != "lesson"])
def test_a_listing_takes_no_option(command):
    assert run_command(command).exit_code == 0
    options = list_options(command)
    assert options
    options.pop("summary", None)  # it takes the place of DATA
    for option in options.values():
        with pytest.raises(OlseduError, match=f"{option.split()[0]} cannot be used without"):
            run_command(f"{command} {option}")


@pytest.mark.parametrize("line", ["derive line", "animate squares", "lesson -o out"])
def test_a_reading_option_needs_data(line, tmp_path):
    options = list_options(line.split()[0])
    for name in READING_OPTION_NAMES:
        with pytest.raises(OlseduError, match="cannot be used without data"):
            run_command(f"{line} {options[name]}")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("derive line --theme dark", "--theme cannot be used without a video"),
        ("derive line --quality medium -o a.md", "--quality cannot be used without a video"),
        ("derive line --force", "--force cannot be used without --output"),
        ("derive line --x wt --no-header", "--x and --no-header cannot be used without data"),
        ("lesson -o out --no-video --quality high", "--quality cannot be used with --no-video"),
        ("check 1=1 -o a.md", "--output cannot be used with a single line"),
        ("fit penguins year~sex --reference sex=male --reference sex=female", "'male' and 'fem"),
        ("lesson -o out --reference g=b --reference g=c", "got 'b' and 'c' for 'g'"),
        ("fit mtcars mpg~wt --missing 4 --valid 4", "got '4' for both"),
        ("fit mtcars mpg~wt --explain t:wt --explain sigma", "--explain can be given only once"),
        ("worksheet predict -o a.md --output b.md", "--output can be given only once"),
        ("cor mtcars --header --no-header", "--header or --no-header can be given only once"),
        ("fit mtcars mpg~wt --explain ''", "''"),
    ],
)
def test_an_unusable_option_is_an_error_and_writes_nothing(line, message, tmp_path):
    with pytest.raises(OlseduError, match=message):
        run_command(line)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    "line",
    [
        "fit penguins year~sex+island --reference sex=male --reference island=Dream",
        "fit mtcars mpg~wt --missing 98 --missing 99 --words --words",
        "derive line --data mtcars --x wt --y mpg --na-values none",
        "derive line -o a.md --force",
    ],
)
def test_usable_options_are_accepted(line):
    assert run_command(line).exit_code == 0


def test_a_progress_file_takes_only_options_that_agree_with_it():
    run_command("practice dummies --seed 3 --save p.json", input="2\n")
    assert "Resumed" in run_command("practice p.json --seed 3 --save ./p.json").stdout
    for option in ("--seed 0", "--form fill", "--save other.json"):
        with pytest.raises(OlseduError, match=f"{option.split()[0]} cannot be used with a prog"):
            run_command(f"practice p.json {option}")

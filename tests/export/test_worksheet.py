"""Worksheets and their answer keys."""

import pytest
from pypdf import PdfReader

import olsedu as ols
from olsedu.core.numerals import format_number
from olsedu.export import worksheet
from olsedu.practice import catalogue
from olsedu.practice.catalogue import CALCULATIONS


def read_text(path):
    if path.suffix == ".pdf":
        return "\n".join(page.extract_text() for page in PdfReader(path).pages)
    return path.read_text(encoding="utf-8")


@pytest.mark.parametrize("suffix", [".pdf", ".tex", ".md", ".html", ".txt"])
def test_the_key_is_separate(tmp_path, suffix):
    paths = ols.worksheet([*CALCULATIONS, "mean"], tmp_path / f"s{suffix}", versions=2, seed=5)
    assert sorted(tmp_path.iterdir()) == sorted(paths)
    assert paths[1].name == f"s-key{suffix}"
    sheet, key = map(read_text, paths)
    assert "version 2" in sheet and "seed" not in sheet and "centre" not in sheet
    for seed in (5, 6):
        data = ols.exercise("line-by-hand", seed).data
        slope = format_number(abs(ols.fit_line(data["x"], data["y"]).exact["x"]))
        assert slope in key and slope not in sheet
        assert f"line-by-hand, seed {seed}" in key


def test_each_version_starts_a_page(tmp_path):
    sheet, _ = ols.worksheet("predict", tmp_path / "s.pdf", versions=3)
    assert [page.extract_text().split("\n")[0] for page in PdfReader(sheet).pages] == [
        f"Worksheet, version {number}" for number in (1, 2, 3)
    ]


def test_a_key_without_answer_tables_has_no_empty_page(tmp_path):
    _, key = ols.worksheet("mean", tmp_path / "s.pdf")
    assert "Version 1, worked" in PdfReader(key).pages[0].extract_text()


def test_no_two_exercises_share_their_numbers(monkeypatch):
    create_exercise = catalogue.exercise
    monkeypatch.setattr(
        catalogue, "exercise", lambda name, seed, *_: create_exercise(name, seed // 2)
    )
    versions = worksheet.generate_versions(["predict", "predict"], 2, 0, "derive")
    assert [exercise.seed for version in versions for exercise in version] == [0, 1, 2, 3]


@pytest.mark.parametrize("form", ["fill", "error"])
def test_fill_and_error_versions_match_their_seeds(form):
    for seed, (proof, _) in enumerate(worksheet.generate_versions(["mean", "predict"], 3, 0, form)):
        assert repr(proof) == repr(ols.exercise("mean", seed, form))


@pytest.mark.parametrize("suffix", [".pdf", ".tex", ".md", ".html", ".txt"])
def test_an_edited_key_is_replaced_only_by_force(tmp_path, suffix):
    ols.worksheet("predict", tmp_path / f"s{suffix}", seed=1)
    sheet, key = ols.worksheet("predict", tmp_path / f"s{suffix}", seed=2)
    key.write_bytes(key.read_bytes() + b"My note")
    before = sheet.read_bytes(), key.read_bytes()
    with pytest.raises(ols.OlseduError, match=f"s-key{suffix}.*--force"):
        ols.worksheet("predict", sheet, seed=3)
    assert (sheet.read_bytes(), key.read_bytes()) == before
    ols.worksheet("predict", sheet, seed=3, force=True)
    assert "seed 3" in read_text(key)


def test_a_title_stays_text(tmp_path):
    title = 'A/B & <i>"1"</i> #x $y$ \x00'
    expected = title.replace("\x00", r"\x00")
    assert expected in read_text(ols.worksheet("dummies", tmp_path / "s.pdf", title=title)[0])


@pytest.mark.parametrize("suffix", [".md", ".xml", ".zip"])
def test_the_same_seed_gives_the_same_file(tmp_path, suffix):
    first, repeated, other = (
        ols.worksheet("predict", tmp_path / f"s{suffix}", 2, seed)[0].read_bytes()
        for seed in (1, 1, 2)
    )
    assert first == repeated != other


@pytest.mark.parametrize(
    ("names", "file", "options", "message"),
    [
        ("predict", "s.docx", {}, "must end in"),
        ("predict", "absent/s.md", {}, "no directory"),
        (["predict", "dumies"], "s.md", {}, "Did you mean 'dummies'"),
        ([], "s.md", {}, "at least one"),
        ("predict", "s.md", {"versions": 0}, "1 or more"),
        ("predict", "s.md", {"versions": 10**9}, "Too many"),
        ("predict", "s.md", {"form": "fill"}, "only a derivation"),
    ],
)
def test_an_invalid_argument_writes_nothing(tmp_path, names, file, options, message):
    with pytest.raises(ols.OlseduError, match=message):
        ols.worksheet(names, tmp_path / file, **options)
    assert not list(tmp_path.iterdir())


def test_a_sheet_is_not_replaced_without_its_key(tmp_path):
    (tmp_path / "s.md").write_text("old")
    (tmp_path / "s-key.md").mkdir()
    with pytest.raises(ols.OlseduError, match="directory"):
        ols.worksheet("predict", tmp_path / "s.md")
    assert (tmp_path / "s.md").read_text() == "old"


def test_the_command(cli, tmp_path):
    assert "line-by-hand" in cli("worksheet").stdout
    assert "-o sheet.pdf" in cli("worksheet", "predict").stderr
    result = cli("worksheet", "predict", "dummies", "--versions", 2, "--seed", 3, "-o", "s.md")
    assert result.stdout.split() == ["Wrote", "s.md", "Wrote", "s-key.md"]
    assert "dummies, seed 4" in read_text(tmp_path / "s-key.md")

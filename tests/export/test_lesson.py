"""The lesson page, in a real browser."""

import os
import shutil
import signal
import subprocess
import sys
import time

import pytest
from bs4 import BeautifulSoup
from playwright.sync_api import sync_playwright

import olsedu as ols
from olsedu.document.glyphs import MissingGlyphWarning
from olsedu.video.backend.subtitles import read_transcript

OFFLINE_FLAGS = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]


def read_page_text(file):
    return BeautifulSoup(file.read_text("utf-8"), "html.parser").get_text()


def test_the_survey_lesson_has_its_figures_and_writes_only_its_directory(
    shared, cli, tmp_path, monkeypatch
):
    monkeypatch.setenv("HOME", str(tmp_path))
    data = shared / "reference/data/anes_2020.csv"
    result = cli("lesson", data, "therm_trump ~ therm_police", "-o", "out", "--no-video")
    assert result.returncode == 0
    assert sorted(tmp_path.rglob("*")) == [tmp_path / "out", tmp_path / "out/index.html"]
    text = read_page_text(tmp_path / "out/index.html")
    for figure in ("0.467033", "−12.7889017", "0.7476096", "1,090 of 8,280", "normal equation"):
        assert figure in text


@pytest.mark.parametrize(
    ("formula", "options", "expected"),
    [
        ("body_mass_g ~ bill_depth_mm + bill_length_mm", {"weights": "year"}, "holding"),
        ("body_mass_g ~ bill_depth_mm", {"weights": "year"}, "rows and weighted by year"),
        ("body_mass_g ~ species", {}, "compares one group with all other rows"),
        ("body_mass_g ~ species", {}, "Adelie is left out as the baseline"),
        ("log(body_mass_g) ~ flipper_length_mm * sex", {"se": "HC1"}, "The slope of flipper"),
    ],
)
def test_the_page_suits_the_model(tmp_path, formula, options, expected):
    fit = ols.lm(formula, ols.dataset("penguins"), **options)
    assert expected in read_page_text(ols.make_lesson(fit, tmp_path, video=False))


@pytest.mark.parametrize("formula", ["y ~ g", "y ~ x:z + many"])
def test_a_small_lesson_draws_any_first_column(tmp_path, recwarn, formula):
    rows = range(40)
    data = {"y": [i * i % 11 for i in rows], "x": [i % 7 for i in rows], "z": rows}
    data |= {"g": ["a", "b"] * 20, "many": [f"level {i // 2}" for i in rows]}
    page = ols.make_lesson(ols.lm(formula, data), tmp_path, video=False)
    assert page.read_text("utf-8").count("<img") == 4
    assert not recwarn


def test_an_interrupted_lesson_keeps_the_old_page(tmp_path):
    page = tmp_path / "index.html"
    page.write_text("old")
    process = subprocess.Popen(
        [sys.executable, "-m", "olsedu", "lesson", "-o", tmp_path, "--force"]
    )
    while process.poll() is None and not any(tmp_path.glob(".olsedu-*/.olsedu-*")):
        time.sleep(0.05)  # until a video is being rendered
    process.send_signal(signal.SIGTERM)
    assert process.wait() != 0
    assert [(path, path.read_text()) for path in tmp_path.iterdir()] == [(page, "old")]


def test_a_lesson_replaces_only_its_own_unedited_files(tmp_path):
    fit = ols.fit_line([1, 2, 3, 4], [2, 3, 5, 4])
    ols.make_lesson(ols.lm("mpg ~ wt", ols.dataset("mtcars")), tmp_path / "old", video=False)
    directory = (tmp_path / "old").rename(tmp_path / "new")
    page = ols.make_lesson(fit, directory, video=False)
    edited = page.read_bytes().replace(b"Predicting", b"Week 3")
    page.write_bytes(edited)
    (directory / "squares.png").write_text("mine")
    with pytest.raises(ols.OlseduError, match=r"index\.html, .*squares\.png:"):
        ols.make_lesson(fit, directory)
    assert page.read_bytes() == edited
    assert "Week 3" not in read_page_text(ols.make_lesson(fit, directory, video=False, force=True))
    assert sorted(path.name for path in directory.iterdir()) == ["index.html", "squares.png"]


def test_a_full_disk_in_a_worker_is_a_clear_error(tmp_path):
    resource = pytest.importorskip("resource")
    result = subprocess.run(
        [sys.executable, "-m", "olsedu", "lesson", "-o", "out", "--quality", "low"],
        cwd=tmp_path,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)),
        capture_output=True,
        encoding="utf-8",
    )
    assert result.returncode == 1 and "Traceback" not in result.stderr
    assert result.stderr.endswith(f"olsedu: Cannot write in {tmp_path / 'out'}: File too large.\n")
    assert not list(tmp_path.iterdir())


def test_quality_without_video_is_rejected(tmp_path):
    fit = ols.fit_line([1, 2, 3, 4], [2, 3, 5, 4])
    with pytest.raises(ols.OlseduError, match=r'quality="high".*video=False'):
        ols.make_lesson(fit, tmp_path / "out", video=False, quality="high")
    assert not list(tmp_path.iterdir())


def test_the_workers_missing_glyphs_reach_the_caller_as_one_warning(tmp_path):
    name = "x\U00050001"  # unassigned, and so in no font
    fit = ols.fit_line(name, "y", {name: [1, 2, 3, 4], "y": [2, 3, 5, 4]})
    with pytest.warns(MissingGlyphWarning) as caught:
        page = ols.make_lesson(fit, tmp_path, quality="low", progress=False)
    (warning,) = (warning for warning in caught if "the video" in str(warning.message))
    assert "U+50001" in str(warning.message)
    assert warning.filename == __file__
    first_caption = read_transcript(tmp_path / "squares.mp4")[0]
    assert first_caption in read_page_text(page).partition("The data")[0]  # the opening video's


def test_in_a_browser_on_a_phone(tmp_path):
    chromium = shutil.which("chromium")
    if chromium is None:
        if os.environ.get("CI") == "true":
            pytest.fail("Chromium is not on PATH")
        pytest.skip("Chromium is not on PATH")
    name = "<i>hours</i> & $x$"
    fit = ols.fit_line(name, "score", {name: [1, 2, 3, 4, 6], "score": [2, 3, 5, 4, 8]})
    file = ols.make_lesson(fit, tmp_path, quality="low", progress=False)
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=OFFLINE_FLAGS).new_page()
        page.set_viewport_size({"width": 375, "height": 700})
        errors, requests = [], []
        page.on("console", lambda message: errors.append(message.text))
        page.on("pageerror", errors.append)
        page.on("request", lambda request: requests.append(request.url))
        page.goto(file.as_uri())
        assert name in page.inner_text("h1")

        page.locator(".step summary").first.press("Enter")
        assert page.locator(".step details .step").first.is_visible()
        page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375

        top, bottom = (part.bounding_box() for part in page.locator("mfrac >> nth=0 >> > *").all())
        assert top["y"] + top["height"] <= bottom["y"]
        assert page.evaluate("[...document.fonts].map(font => font.status)") == ["loaded"]

        videos = "[...document.querySelectorAll('video')]"
        page.evaluate(f"{videos}.forEach(v => v.textTracks[0].mode = 'showing')")
        page.wait_for_function(
            f"{videos}.every(v => v.duration > 15 && v.textTracks[0].cues.length)"
        )
        assert page.locator("video").count() == 4
        assert page.evaluate("[...document.images].every(image => image.naturalWidth)")
        assert errors == []
        assert all(url.startswith((tmp_path.as_uri(), "data:")) for url in requests)

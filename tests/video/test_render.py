"""The files that rendering writes, and its errors."""

import pickle
import signal
import subprocess
import sys
import time
from pathlib import Path

import av
import manim
import numpy as np
import pytest
from PIL import Image

import olsedu as ols
from olsedu.core import content
from olsedu.video.backend.recorder import Recorder
from olsedu.video.parts import Label, Readout, Scatter
from olsedu.video.recording import play_storyboard
from olsedu.video.render import unsuitable

MINIMAL_SCENE = '''"""A teacher's own scene."""
from manim import Circle, Create, Text
from olsedu.video.parts import Scatter

EXAMPLE = "mtcars", "mpg ~ wt"
NEEDS = "one predictor"

def storyboard(stage, fit):
    data = Scatter(fit)
    stage.add(data.plot, data.dots, data.line(), Text("Manim's own"))
    stage.beat("Up <b>& away.")
    stage.play(*data.to(5, 0, seconds=0.4), Create(Circle(), run_time=0.4))
    stage.beat("Down.")
    stage.play(*data.to(0, 0, seconds=0.4))
'''
DATA = {"x": [1, 2, 3, 4, 6], "z": [1, 0, 0, 2, 5], "y": [2, 3, 5, 4, 7], "k": [1] * 5}


@pytest.fixture
def scene_path(tmp_path_factory):
    file = tmp_path_factory.mktemp("scene") / "tiny.py"
    file.write_text(MINIMAL_SCENE)
    return file


@pytest.fixture
def list_files(tmp_path, monkeypatch):
    """Change to an empty directory, and return a function that lists it."""
    monkeypatch.chdir(tmp_path)
    return lambda: sorted(path.name for path in tmp_path.iterdir())


def decode_frames(path):
    with av.open(path) as video:
        return [frame.to_ndarray(format="rgb24") for frame in video.decode(video=0)]


def test_a_video_writes_only_subtitles_and_one_file_per_beat(scene_path, list_files):
    video_path = ols.animate(scene_path, path="a.mp4", quality="low", beats=True, progress=False)
    stems = "a-01", "a-02", "a"
    assert list_files() == [
        f"{stem}.{suffix}" for stem in stems for suffix in ("mp4", "srt", "vtt")
    ]
    all_frames = decode_frames(video_path)
    assert all_frames[0].shape == (480, 854, 3)
    assert np.abs(all_frames[0].astype(int) - all_frames[6]).max() > 100
    first_beat_length = len(decode_frames("a-01.mp4"))
    assert first_beat_length + len(decode_frames("a-02.mp4")) == len(all_frames)
    boundary, end = (f"00:00:{count / 15:06.3f}" for count in (first_beat_length, len(all_frames)))
    cues, checksum = video_path.with_suffix(".vtt").read_text("utf-8").split("\nNOTE ")
    assert checksum.startswith("olsedu checksum")
    assert cues == (
        f"WEBVTT\n\n00:00:00.000 --> {boundary}\nUp &lt;b&gt;&amp; away.\n\n"
        f"{boundary} --> {end}\nDown.\n"
    )
    srt = video_path.with_suffix(".srt").read_text("utf-8")
    assert srt.startswith(f"1\n00:00:00,000 --> {boundary.replace('.', ',')}\nUp ‹b›& away.\n\n2\n")
    assert pickle.loads(pickle.dumps(video_path))._repr_html_().startswith("<video")


def test_a_caption_track_is_in_sync_at_another_speed(scene_path, list_files):
    options = {"quality": "low", "progress": False, "beats": True}
    ols.animate(scene_path, path="a.mp4", **options)
    ols.animate(scene_path, path="b.mp4", captions="track", speed=2, **options)
    burned_frames, frames = decode_frames("a.mp4"), decode_frames("b.mp4")
    assert len(frames) == pytest.approx(len(burned_frames) / 2, abs=2)
    assert burned_frames[-1][420:].min() < 100 < 240 < frames[-1][420:].min()

    with av.open("b.mp4") as video:
        packets = [packet for packet in video.demux(subtitles=0) if packet.size > 2]
        cues = [(float(packet.pts * packet.time_base), bytes(packet)[2:]) for packet in packets]
    boundary = round(len(decode_frames("b-01.mp4")) / 15, 3)
    assert cues == [(0, b"Up <b>& away."), (boundary, b"Down.")]
    assert f"00:00:{boundary:06.3f} --> 00:00:{len(frames) / 15:06.3f}" in Path("b.vtt").read_text()


def test_without_captions_no_subtitles_are_written_or_protected(scene_path, list_files):
    Path("a.srt").write_text("mine")
    ols.animate(scene_path, path="a.mp4", quality="low", captions="none", speed=4, progress=False)
    assert list_files() == ["a.mp4", "a.srt"]
    assert Path("a.srt").read_text() == "mine"
    assert decode_frames("a.mp4")[-1][420:].min() > 240


@pytest.mark.parametrize(
    ("title", "expected"), [(None, ["Claim"]), ("#Week $3", ["#Week $3"]), ("", [])]
)
def test_a_title_replaces_the_heading(title, expected):
    stage = play_storyboard(lambda stage: stage.claim("Claim"), Recorder(), title=title)
    assert [label.text for label in stage.mobjects if isinstance(label, Label)] == expected


def test_a_refusal_lists_the_scenes_that_suit_the_model():
    fit = ols.lm("y ~ x + z", DATA)
    with pytest.raises(ols.OlseduError) as error:
        ols.animate("squares", fit)
    scenes = str(error.value).partition("suit this model: ")[2].removesuffix(".").split(", ")
    assert {"plane", "adjust", "matrix"} <= set(scenes)
    assert [unsuitable(scene, fit) for scene in scenes] == [None] * len(scenes)


def test_subtitles_and_beats_replace_only_unedited_output(scene_path, list_files, tmp_path):
    options = {"path": "a.mp4", "quality": "low", "beats": True, "progress": False}
    (tmp_path / "a-03.srt").write_text("not a beat of this scene")
    ols.animate(scene_path, **options)
    (tmp_path / "a.mp4").write_text("named, so replaced")
    ols.animate(scene_path, **options)
    for name in ("a.srt", "a-02.mp4"):
        (tmp_path / name).write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with pytest.raises(ols.OlseduError, match=r"replace a-02\.mp4, a\.srt:"):
        ols.animate(scene_path, **options)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
    ols.animate(scene_path, **options, force=True)
    assert decode_frames("a-02.mp4")
    assert (tmp_path / "a-03.srt").read_text() == "not a beat of this scene"


def test_the_default_path_is_rejected_before_rendering(
    scene_path, list_files, tmp_path, monkeypatch
):
    (tmp_path / "tiny.mp4").write_text("mine")
    monkeypatch.setitem(sys.modules, "manim", None)
    with pytest.raises(ols.OlseduError, match=r"replace tiny\.mp4:"):
        ols.animate(scene_path)


def test_a_file_created_during_the_render_is_kept(scene_path, list_files, tmp_path):
    scene_path.write_text(
        MINIMAL_SCENE + '    __import__("pathlib").Path("tiny.srt").write_text("mine")\n'
    )
    with pytest.raises(ols.OlseduError, match=r"replace tiny\.srt:"):
        ols.animate(scene_path, quality="low", progress=False)
    assert list_files() == ["tiny.srt"]


@pytest.mark.parametrize("suffix", [".mp4", ".gif", ".png"])
def test_a_full_disk_while_encoding_is_a_clear_error(scene_path, list_files, tmp_path, suffix):
    resource = pytest.importorskip("resource")
    options = {"path": f"a{suffix}", "quality": "low", "progress": False}
    content = ols.animate(scene_path, **options).read_bytes()
    names, original_limits = list_files(), resource.getrlimit(resource.RLIMIT_FSIZE)
    for size_limit in (0, len(content) // 2, len(content) - 100):
        resource.setrlimit(resource.RLIMIT_FSIZE, (size_limit, original_limits[1]))
        try:
            with pytest.raises(ols.OlseduError, match=r"^Cannot write.*File too large"):
                ols.animate(scene_path, **options)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, original_limits)
        assert (list_files(), (tmp_path / f"a{suffix}").read_bytes()) == (names, content)


@pytest.mark.parametrize("suffix", [".mp4", ".gif"])
def test_a_disk_too_full_for_the_header_is_a_clear_error(list_files, suffix):
    resource = pytest.importorskip("resource")
    derivation, original_limits = ols.derive("mean"), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, original_limits[1]))
    try:
        with pytest.raises(ols.OlseduError, match=r"^Cannot write.*File too large"):
            ols.animate(derivation, f"a{suffix}", quality="low", beats=True, progress=False)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, original_limits)
    assert list_files() == []


def test_a_gif_has_the_full_duration_and_ends_on_the_still(scene_path, list_files, capsys):
    gif = Image.open(ols.animate(scene_path, path="a.gif", quality="low", theme="dark"))
    assert "%" in capsys.readouterr().err
    still = Image.open(ols.animate(scene_path, path="a.png", quality="low", theme="dark"))
    assert list_files() == ["a.gif", "a.png"]
    assert still.getpixel((0, 0)) == (0x10, 0x13, 0x18)
    seconds = 0
    for index in range(gif.n_frames):
        gif.seek(index)
        seconds += gif.info["duration"] / 1000
    assert seconds == pytest.approx(4.6, abs=0.3)
    assert np.abs(np.asarray(gif.convert("RGB"), int) - np.asarray(still)).mean() < 1


@pytest.mark.parametrize("scene", content.list_bundled_files("scene"))
def test_each_scene_has_an_example(scene, list_files):
    assert np.asarray(Image.open(ols.animate(scene, path="a.png", quality="low"))).std() > 10


def test_the_parts_work_in_an_ordinary_manim_scene(tmp_path):
    class Ordinary(manim.Scene):
        def construct(self):
            scatter = Scatter(ols.lm("y ~ x", DATA))
            scatter.put(2, 0)
            self.add(
                scatter.plot, scatter.dots, scatter.squares(), Readout('"SSR"', scatter.ssr, (3, 2))
            )
            self.play(manim.Create(scatter.line()), run_time=0.2)
            self.play(*scatter.to(0, 0, seconds=0.4))

    with manim.tempconfig({"media_dir": str(tmp_path), "quality": "low_quality"}):
        Ordinary().render()
    rendered_frames = decode_frames(next(tmp_path.rglob("Ordinary.mp4")))
    before, after = (
        np.sum(f[..., 0] > f[..., 2].astype(int) + 25)
        for f in (rendered_frames[0], rendered_frames[-1])
    )
    assert before > 2 * after > 0  # the vermilion squares have shrunk


def test_a_correlation_and_a_derivation_can_be_shown(list_files):
    ols.animate("zscores", ols.correlation("x", "y", data=DATA), "r.png", "low")
    ols.animate(ols.derive("mean"), "proof.png", quality="low")
    assert list_files() == ["proof.png", "r.png"]


@pytest.mark.parametrize(
    ("scene", "formula", "options", "message"),
    [
        ("squares", "y ~ x + z", {}, "one predictor.*x and z"),
        ("squares", "y ~ x", {"weights": "x"}, "without weights"),
        ("squares", "y ~ k", {}, "k has no coefficient"),
        ("squares", "y ~ I(x * 10^45 * 10^45)", {}, "too large"),
        ("squares", "y ~ I(x + 10^17)", {}, "last digits"),
        ("bowl", "y ~ 0 + x", {}, "intercept"),
        ("zscores", "k ~ x", {}, "k does not vary"),
        ("plane", "y ~ x", {}, "two predictors"),
        ("plane", "y ~ x + I(2 * x)", {}, "redundant"),
        ("groups", "y ~ x", {}, "one category"),
        ("groups", "y ~ I(x > 5) + I(x < 2)", {}, "one category"),
        ("adjust", "y ~ x + I(x^2)", {}, "held fixed"),
        ("adjust", "y ~ x * z", {}, "held fixed"),
        ("projection", "y ~ 1", {}, "needs a predictor"),
    ],
)
def test_an_unsuitable_model_is_rejected(scene, formula, options, message, list_files):
    with pytest.raises(ols.OlseduError, match=message):
        ols.animate(scene, ols.lm(formula, DATA, **options), "a.mp4")
    assert list_files() == []


def test_a_constant_column_at_another_index_is_not_used_as_x():
    fit = ols.least_squares(np.column_stack([DATA["x"], DATA["k"]]), DATA["y"])
    assert "must come first" in unsuitable("squares", fit)
    assert unsuitable("matrix", fit) is None


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scene": "sqares"}, "Did you mean 'squares'"),
        ({"path": "a.avi"}, "must end in .mp4, .gif or .png"),
        ({"path": "no/a.mp4"}, "no directory"),
        ({"quality": "best"}, "quality"),
        ({"theme": "pink"}, "theme"),
        ({"fit": "a.mp4"}, "needs a fit"),
        ({"captions": True}, "captions must be 'burned', 'track' or 'none'; got True"),
        ({"captions": "track", "path": "a.gif"}, "GIF has no subtitle track"),
        ({"speed": 0}, "speed must be a number from 0.25 to 4; got 0"),
        ({"speed": float("nan")}, "speed must be"),
        ({"speed": "2"}, "speed must be"),
        ({"title": 3}, "title must be text"),
        ({"title": "a" * 201}, "at most 200 characters"),
        ({"scene": ols.Steps([])}, "from 1 to 100 steps; got 0"),
        ({"scene": ols.Steps([ols.Step("One")]), "notation": "kutner"}, "neither fit nor notation"),
    ],
)
def test_bad_arguments_are_rejected(options, message, list_files):
    with pytest.raises(ols.OlseduError, match=message):
        ols.animate(**{"scene": "squares", **options})
    assert list_files() == []


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('stage.beat("Down.")', "1 / 0", "tiny.py, line 13: ZeroDivisionError"),
        ("Scatter(fit)", "Scatter(fit).no", "tiny.py, line 9: AttributeError"),
        ("def storyboard", "def story", "must define a function storyboard"),
        ("def storyboard", "def def", "SyntaxError"),
        ("one predictor", "one predicter", "Did you mean 'one predictor'"),
        ("EXAMPLE", "SAMPLE", "give it data"),
    ],
)
def test_a_scene_error_is_reported_and_keeps_the_old_video(
    old, new, message, scene_path, list_files, tmp_path
):
    scene_path.write_text(MINIMAL_SCENE.replace(old, new))
    (tmp_path / "a.mp4").write_text("old")
    with pytest.raises(ols.OlseduError, match=message):
        ols.animate(scene_path, path="a.mp4", quality="low", progress=False)
    assert list_files() == ["a.mp4"]
    assert (tmp_path / "a.mp4").read_text() == "old"


def test_without_manim_the_message_says_how_to_install_it(list_files, monkeypatch):
    monkeypatch.setitem(sys.modules, "manim", None)
    with pytest.raises(ols.OlseduError, match=r'pip install "\.\[video\]"'):
        ols.animate("squares")


def test_choosing_scenes_does_not_load_manim():
    program = (
        "import sys, olsedu as ols; from olsedu.video.render import unsuitable;"
        "print(unsuitable('squares', ols.fit_line([1, 2, 3], [1, 2, 2])), 'manim' in sys.modules)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "None False\n"


def test_a_terminated_render_leaves_no_files(list_files, tmp_path):
    command = [sys.executable, "-m", "olsedu", "animate", "squares", "--quality", "high"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not list(tmp_path.glob(".*/squares.mp4")):
            time.sleep(0.05)
        process.send_signal(signal.SIGTERM)
        assert "Traceback" not in process.communicate()[1]
    assert process.returncode != 0
    assert list_files() == []


def test_the_command_line(cli, tmp_path):
    listing = cli("animate").stdout
    assert all(scene in listing for scene in content.list_bundled_files("scene"))
    assert '"y ~ x"' in cli("animate", "squares", "mtcars").stderr
    result = cli("animate", "groups", "penguins", "body_mass_g ~ sex", "-o", "a.png")
    assert "dropped" in result.stdout
    assert Image.open(tmp_path / "a.png").size == (1280, 720)
    assert [path.name for path in tmp_path.iterdir()] == ["a.png"]

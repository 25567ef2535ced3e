"""Rendering speed at 720p30, against the ordinary Manim scene and an empty one, and peak memory.

    python benchmarks/video.py [squares] [scenes] [memory]

Runs are interleaved and the best of each is kept. Against the baseline, all of our time (setting
up, pauses and captions too) is charged to the seconds in which something moves.
"""

import os
import runpy
import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import manim
import numpy as np

import olsedu as ols
from olsedu.core import content
from olsedu.video.backend.recorder import Recorder
from olsedu.video.mobjects import typeset
from olsedu.video.recording import play_storyboard
from olsedu.video.render import unsuitable

SHARED = Path(__file__).resolve().parents[2] / "shared"
FORMULAS = ["y ~ x", "y ~ x + z", "y ~ g", "y ~ x * g"]  # a scene gets the first that suits it
SURVEY_FORMULAS = [
    "therm_trump ~ therm_police",
    "therm_trump ~ therm_police + age",
    "therm_trump ~ race",
    "therm_trump ~ therm_police * female",
]
TARGET_SPEEDUPS = {10: 2, 200: 10, 2000: 50}
ROUND_COUNT = 2


def create_fit(scene, n):
    generator = np.random.default_rng(0)
    x = generator.uniform(0.5, 9.5, n)
    y = 2 + 0.6 * x + generator.normal(0, 0.6, n)  # the baseline's own points
    data = {"x": x, "y": y, "z": generator.normal(x, 3), "g": generator.choice(list("abc"), n)}
    formulas = FORMULAS[1:] if scene == "matrix" else FORMULAS
    fits = (ols.lm(formula, data) for formula in formulas)
    return next(fit for fit in fits if not unsuitable(scene, fit))


def render_with_olsedu(scene, fit, output_directory):
    for cache in typeset.typeset_markup, typeset.typeset_number, typeset._parse_path:
        cache.cache_clear()
    ols.animate(scene, fit, Path(output_directory, "clip.mp4"), progress=False)


def render_with_manim(scene_class, output_directory):
    settings = {"quality": "medium_quality", "media_dir": output_directory, "disable_caching": True}
    with manim.tempconfig(settings | {"progress_bar": "none", "verbosity": "ERROR"}):
        scene_class().render()


def measure_durations(scene, fit):
    """Return the scene's total seconds, and its seconds of animation."""
    storyboard, recorder = content.load_script("scene", scene)["storyboard"], Recorder()
    with manim.tempconfig({"progress_bar": "none"}):
        return play_storyboard(
            lambda stage: storyboard(stage, fit), recorder
        ).time, recorder.animated_seconds


def measure_best_times(*jobs):
    """Return the minimum (elapsed, CPU) seconds of each job."""
    times = np.empty((ROUND_COUNT, len(jobs), 2))
    for row in times:
        for job_times, job in zip(row, jobs, strict=True):
            with TemporaryDirectory() as output_directory:
                start = np.array([time.perf_counter(), time.process_time()])
                job(output_directory)
                job_times[:] = [time.perf_counter(), time.process_time()] - start
    return times.min(axis=0)


def benchmark_squares():
    for n, target in TARGET_SPEEDUPS.items():
        seconds = 4 if n < 2000 else 2
        os.environ.update(N=str(n), RUN_TIME=str(seconds))
        baseline = runpy.run_path(str(SHARED / "baselines/ordinary_scene.py"))["Baseline"]
        fit = create_fit("squares", n)
        baseline_times, olsedu_times = measure_best_times(
            partial(render_with_manim, baseline), partial(render_with_olsedu, "squares", fit)
        )
        elapsed, cpu = (baseline_times / seconds) / (
            olsedu_times / measure_durations("squares", fit)[1]
        )
        print(f"squares, {n:4} points: {elapsed:5.1f}× as fast (CPU {cpu:5.1f}×); target {target}×")


def benchmark_scenes():
    class Empty(manim.Scene):
        def construct(self):
            self.play(manim.ValueTracker().animate.set_value(1), run_time=6)

    for scene in content.list_bundled_files("scene"):
        fit = create_fit(scene, 200)
        total_seconds, animated_seconds = measure_durations(scene, fit)
        empty_times, olsedu_times = measure_best_times(
            partial(render_with_manim, Empty), partial(render_with_olsedu, scene, fit)
        )
        elapsed, cpu = (olsedu_times / total_seconds) / (empty_times / 6)
        print(
            f"{scene:18} {total_seconds:2.0f} s long, in {olsedu_times[0]:4.1f} s: "
            f"{elapsed:.2f}× an empty scene "
            f"(CPU {cpu:.2f}×; {elapsed * total_seconds / animated_seconds:.2f}× "
            "by moving seconds); at most 2×"
        )


def benchmark_memory():
    data = SHARED / "reference/data/anes_2020.csv"
    table = ols.read(data)
    fits = [ols.lm(formula, table) for formula in SURVEY_FORMULAS]
    for scene in content.list_bundled_files("scene"):
        formula = next(fit.formula for fit in fits if not unsuitable(scene, fit))
        with TemporaryDirectory() as output_directory:
            command = [sys.executable, "-m", "olsedu", "animate", scene, data, formula]
            command += ["--speed", "4"]  # no frame is kept, so fewer take the same memory
            process = subprocess.Popen(command, cwd=output_directory, stdout=subprocess.DEVNULL)
            _, status, usage = os.wait4(process.pid, 0)
        if status:
            raise RuntimeError(f"{scene} failed on {formula}")
        print(f"{scene:18} on ANES: {usage.ru_maxrss / 1000:.0f} MB at the peak; at most 1,000")


if __name__ == "__main__":
    # A child process inherits this one's peak memory, so that is measured first.
    benchmarks = {
        "memory": benchmark_memory,
        "squares": benchmark_squares,
        "scenes": benchmark_scenes,
    }
    for name, run_benchmark in benchmarks.items():
        if name in sys.argv or len(sys.argv) == 1:
            run_benchmark()

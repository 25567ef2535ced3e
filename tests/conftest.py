import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
os.environ["MPLBACKEND"] = "Agg"


@pytest.fixture(scope="session")
def shared():
    """The directory of reference data beside the checkout."""
    directory = Path(__file__).parents[2] / "shared"
    if not (directory / "reference").is_dir():
        fail_or_skip = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        fail_or_skip("the reference data in ../shared is absent")
    return directory


@pytest.fixture
def cli(tmp_path):
    """A function that runs the command line in an empty directory, and asserts no traceback."""

    def run_cli(*arguments, input=None):
        command = [sys.executable, "-m", "olsedu", *map(str, arguments)]
        process = subprocess.run(
            command, cwd=tmp_path, input=input or "", capture_output=True, encoding="utf-8"
        )
        assert "Traceback" not in process.stderr, process.stderr
        return process

    return run_cli

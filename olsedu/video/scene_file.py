"""A scene's Python file: its EXAMPLE and NEEDS, which are read without running it, and its code."""

import ast
import errno

from olsedu.core import content
from olsedu.core.errors import OlseduError, create_unknown_name_error
from olsedu.core.types import PathLike
from olsedu.video.requirements import REQUIREMENT_CHECKS
lazy from olsedu.api.fit import Fit
lazy from olsedu.video.examples import fit_example
lazy from olsedu.video.stage import Stage, Storyboard

STORAGE_ERRNOS = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO)


class SceneFile:
    """`scene` is the name of a bundled scene, or the path of a .py file."""

    def __init__(self, scene: PathLike) -> None:
        self.path = content.locate_file("scene", scene)
        self.name = self.path.stem.replace("_", "-")

    def read_requirements(self) -> tuple[str, ...]:
        """Return NEEDS, each item of which is a key of REQUIREMENT_CHECKS."""
        requirements = self._read_constant("NEEDS")
        for requirement in requirements:
            if requirement not in REQUIREMENT_CHECKS:
                error = create_unknown_name_error("need", requirement, REQUIREMENT_CHECKS)
                raise content.wrap_script_error(self.path, error)
        return requirements

    def fit_example(self) -> Fit:
        """Fit the model that EXAMPLE specifies."""
        match self._read_constant("EXAMPLE"):
            case (dataset_name, formula):
                return fit_example(dataset_name, formula)
            case (dataset_name, formula, condition):
                return fit_example(dataset_name, formula, condition)
        raise OlseduError(
            f'{self.path.name} has no line like EXAMPLE = "mtcars", "mpg ~ wt", '
            "so give it data and a model."
        )

    def load_storyboard(self, fit: Fit) -> Storyboard:
        """Run the file, and return its storyboard for `fit`. Errors report the scene's line."""
        storyboard = content.load_script("scene", self.path).get("storyboard")
        if not callable(storyboard):
            raise OlseduError(f"{self.path.name} must define a function storyboard(stage, fit).")

        def play_scene(stage: Stage) -> None:
            try:
                storyboard(stage, fit)
            except Exception as error:
                if isinstance(error, OSError) and error.errno in STORAGE_ERRNOS:
                    raise  # from the encoder, which writes while the scene plays
                raise content.wrap_script_error(self.path, error) from error

        return play_scene

    def _read_constant(self, name: str) -> tuple[str, ...]:
        """Return the strings assigned to `name` at module level, or () if it is not assigned."""
        try:
            for statement in ast.parse(self.path.read_bytes(), self.path.name).body:
                if isinstance(statement, ast.Assign) and ast.unparse(statement.targets[0]) == name:
                    value = ast.literal_eval(statement.value)
                    items = (value,) if isinstance(value, str) else tuple(value)
                    if not all(isinstance(item, str) for item in items):
                        raise ValueError(f"{name} must be a tuple of strings")
                    return items
        except (OSError, SyntaxError, TypeError, ValueError) as error:
            raise content.wrap_script_error(self.path, error) from None
        return ()

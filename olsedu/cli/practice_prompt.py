"""The interactive loop of olsedu practice: read a line, grade it, print the verdict, save."""

import io
import shlex
import sys
from contextlib import suppress

from olsedu.cli.output import print_blocks
from olsedu.core.errors import OlseduError
from olsedu.core.trace_options import TraceOptions
from olsedu.document.blocks import Block, Grid
lazy from olsedu.practice.progress import ProgressFile

PROMPT_COMMANDS = {
    "hint": "Get a nudge. Ask again for more.",
    "skip": "Come back to this part later. To answer any part, name it, as in slope = 4/5.",
    "show": "See the question and your progress.",
    "solution": "See it all worked out.",
    "quit": "Stop. Your progress is saved after every answer.",
}


class PracticePrompt:
    """A terminal interface to the attempt in `progress`, which holds all of the state."""

    def __init__(self, progress: ProgressFile, solution_options: TraceOptions) -> None:
        self._solution_options = solution_options
        self._progress = progress
        self._attempt = progress.attempt
        self._exercise = progress.attempt.exercise
        self._commands = dict(PROMPT_COMMANDS)
        if not self._exercise.parts:
            del self._commands["skip"]

    def run_loop(self) -> None:
        """Prompt until the exercise is done or the user quits."""
        _configure_input()
        resume_message = f"Resumed from {self._progress.path}." if self._attempt.moves else ""
        print_paragraphs(self._exercise, resume_message)
        if self._exercise.done:
            print_paragraphs("You have finished this one. Try another --seed, or add --restart.")
            return
        print_paragraphs(f"Type an answer, or one of: {', '.join(self._commands)}, help.")
        try:
            with suppress(EOFError, KeyboardInterrupt):
                self._handle_input()
        finally:  # also if the verdict on the last answer could not be printed
            save_error = self._try_save()
        if save_error:
            raise OlseduError(save_error)
        self._print_exit_message()

    def _handle_input(self) -> None:
        while not self._exercise.done:
            part = self._attempt.get_current_part()
            label = "" if part is None else self._exercise.format_part_label(part)
            line = input(f"{label}> ").strip()
            command = line.lower().lstrip(":/")
            if command in ("quit", "exit", "q"):
                return
            self._handle_line(line, command)
            if save_error := self._try_save():
                print_paragraphs(save_error)

    def _handle_line(self, line: str, command: str) -> None:
        """Execute `command` if it is one, or else submit `line` as an answer."""
        match command:
            case "":
                pass
            case "hint" | "?":
                print_paragraphs(self._attempt.hint())
            case "skip" if "skip" in self._commands:
                self._attempt.skip_part()
            case "show":
                print_paragraphs(self._exercise)
            case "solution":
                with self._solution_options.activate():
                    print_paragraphs(self._exercise.solution())
            case "help":
                print_paragraphs(Grid((), list(self._commands.items()), align="ll"))
            case _:
                print_paragraphs(self._attempt.submit(line))

    def _try_save(self) -> str | None:
        """Save any new moves. Return an error as a message, so that practice can continue."""
        try:
            if self._progress.has_unsaved_moves():
                self._progress.save_moves()
        except OlseduError as error:
            return f"Your progress is not saved. {error} Use --save to choose another file."
        return None

    def _print_exit_message(self) -> None:
        print()
        if self._exercise.done:
            message = "Done."
            if self._exercise.data is not None:
                message += " For new numbers, choose another --seed."
            print_paragraphs(message)
        elif self._attempt.moves:
            command = f"olsedu practice {shlex.quote(str(self._progress.path))}"
            print_paragraphs("Your progress is saved. To carry on, run:", command)


def _configure_input() -> None:
    """Enable line editing and history, and tolerate undecodable bytes."""
    if sys.platform != "win32":  # the Windows console has its own line editing
        import readline  # noqa: F401  (importing it changes input())
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(errors="replace")


def print_paragraphs(*blocks: Block) -> None:
    """Print `blocks`, followed by a blank line."""
    print_blocks(*blocks)
    print()

"""--interactive: showing a trace one step at a time, and opening a step into its substeps."""

import sys
from collections.abc import Callable

from olsedu.core.text import format_count
from olsedu.document.blocks import Block, SectionBlock
from olsedu.document.renderable import Document, Renderable
from olsedu.document.steps import Step, Steps

COMMAND_HELP = (
    "Enter shows the next step, b the previous one, and a number that step. o opens a step into "
    "its substeps, and u goes back up. a shows all the remaining steps, and q quits."
)
SYNONYMS = {"n": "", "next": "", "open": "o", "back": "b", "up": "u", "all": "a", "quit": "q"}
MAX_NUMBER_LENGTH = 12


class QuitRequestedError(Exception):
    """The user has asked to stop."""


class TraceBrowser:
    """Shows traces with `print_blocks`, and reads a command from standard input after each step."""

    def __init__(self, print_blocks: Callable[..., None]) -> None:
        self._print_blocks = print_blocks

    def browse_trace(self, renderable: Renderable) -> None:
        """Step through `renderable` or, if it is a Document, through each trace in its body."""
        blocks: list[Block] = [renderable]
        if isinstance(renderable, Document):
            blocks = [SectionBlock(renderable.title, ()), *renderable.body]
        if sys.stdin.isatty():
            self._print_section(COMMAND_HELP)
        try:
            for block in blocks:
                if isinstance(block, Steps):
                    self._print_section(SectionBlock(block.title, block.opening))
                    self._browse_steps(block, path="")
                    self._print_section(*block.conclusion)
                else:
                    self._print_section(block)
        except QuitRequestedError:
            return

    def _print_section(self, *blocks: Block) -> None:
        if repr(Document("", blocks)):
            self._print_blocks(*blocks)
            print()

    def _browse_steps(self, steps: Steps, path: str) -> None:
        """Show `steps` one at a time. `path` numbers the steps that enclose them, as in '2.1.'."""
        index = 0
        while index < len(steps):
            self._print_section(steps[index : index + 1])
            index = self._choose_next_index(steps, index, path)

    def _choose_next_index(self, steps: Steps, index: int, path: str) -> int:
        """Run commands until one selects a step. The result len(steps) leaves this level."""
        step, number = steps[index], steps.first + index
        numbers = range(steps.first, steps.first + len(steps))
        while True:
            prompt = _format_prompt(step, f"{path}{number} of {path}{numbers[-1]}", bool(path))
            match command := _read_command(prompt):
                case "":
                    return index + 1
                case "b":
                    return max(index - 1, 0)
                case "o" if step.substeps:
                    self._browse_steps(step.steps(), f"{path}{number}.")
                    self._print_section(f"Back at step {path}{number}: {step.title}")
                case "o":
                    self._print_section("This step has no substeps.")
                case "u" if path:
                    return len(steps)
                case "a":
                    self._print_section(steps[index + 1 :])
                    return len(steps)
                case "q":
                    raise QuitRequestedError
                case _ if command.isdecimal():
                    if len(command) <= MAX_NUMBER_LENGTH and int(command) in numbers:
                        return numbers.index(int(command))
                    self._print_section(
                        f"The steps here are numbered {numbers[0]} to {numbers[-1]}."
                    )
                case _:
                    self._print_section(COMMAND_HELP)


def _format_prompt(step: Step, position: str, is_nested: bool) -> str:
    choices = ["Enter: next"]
    if step.substeps:
        choices.append(f"o: open {format_count(len(step.substeps), 'substep')}")
    if is_nested:
        choices.append("u: up")
    return f"[{position}] {', '.join(choices)}, q: quit, ?: help > "


def _read_command(prompt: str) -> str:
    """Return the next command. The end of input quits at a terminal, and finishes in a pipe."""
    is_terminal = sys.stdin.isatty()
    if is_terminal:
        print(prompt, end="", flush=True)  # input() would write it to standard error
    try:
        line = input()
    except EOFError:
        line = "q" if is_terminal else "a"
    except UnicodeDecodeError:
        line = "?"
    if is_terminal:
        print()
    command = line.strip().lower()
    return SYNONYMS.get(command, command)

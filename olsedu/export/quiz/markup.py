"""The XML and HTML that every quiz format needs."""

import re
from html import escape
from pathlib import Path
from xml.etree.ElementTree import Element, indent, tostring

from olsedu.core.text import escape_controls
from olsedu.document.blocks import Block, Grid, StepNode
from olsedu.document.renderers.html import HtmlRenderer
from olsedu.document.renderers.latex import format_aligned, format_latex
from olsedu.maths import Math
from olsedu.practice.exercise import Exercise

DECIMAL_INSTRUCTION = "Answer in decimals. If you round, keep three significant figures."


class QuizHtmlRenderer(HtmlRenderer):
    """HTML for a host page that lacks olsedu's style sheet and typesets LaTeX with MathJax."""

    def format_inline_math(self, math: Math) -> str:
        return rf"\({escape(format_latex(math))}\)"

    def format_display_math(self, math: Math) -> str:
        return rf"<p>\[{escape(format_aligned(math))}\]</p>"

    def format_strong(self, text: str) -> str:
        return f"<p><strong>{text}</strong></p>"

    def format_heading(self, text: str) -> str:
        return self.format_strong(text)

    def format_gap(self, lines: int | None) -> str:
        return ""

    def format_substeps(self, number: int | None, step: StepNode) -> str:
        return ""

    def format_grid(self, grid: Grid) -> str:
        alignments = {"l": "left", "r": "right"}
        return re.sub(
            r'class="([lr])"',
            lambda match: f'style="padding: 2px 10px; text-align: {alignments[match[1]]}"',
            super().format_grid(grid),
        )


def render_html(*blocks: Block) -> str:
    return QuizHtmlRenderer().format_blocks(blocks)


def render_prompt(exercise: Exercise) -> str:
    """Render the prompt and the data table, which precede the parts of `exercise`."""
    blocks: list[Block] = [f"{exercise.prompt} {DECIMAL_INSTRUCTION}"]
    if exercise.data is not None:
        blocks.append(exercise.data.to_grid())
    return render_html(*blocks)


def format_part_question(exercise: Exercise, part: str) -> str:
    return f"Find {exercise.part_descriptions[part]}"


def get_display_name(exercise: Exercise) -> str:
    """Return the name of `exercise`, without the directory and extension if it is a path."""
    return escape_controls(Path(exercise.name).stem)


def create_element(tag: str, *contents: Element | str, **attributes: str) -> Element:
    """Return an XML element. Each of `contents` is a child element or part of its text."""
    element = Element(tag, attributes)
    element.extend(child for child in contents if isinstance(child, Element))
    element.text = "".join(text for text in contents if isinstance(text, str))
    return element


def serialize_xml(root: Element) -> bytes:
    indent(root)
    return bytes(tostring(root, encoding="UTF-8", xml_declaration=True))

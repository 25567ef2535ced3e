"""The HTML of the lesson page."""

import io
import re
from collections.abc import Callable
from pathlib import Path

lazy from matplotlib.figure import Figure

from olsedu.document.blocks import Block
from olsedu.document.renderers.html import HtmlRenderer, to_data_url
from olsedu.export.lesson.blocks import CollapsibleSection, PlotBlock, TableOfContents, VideoBlock
from olsedu.video.backend.subtitles import read_transcript


class LessonRenderer(HtmlRenderer):
    """`wait_for_video` returns the path of a rendered video, or None to omit the video."""

    def __init__(self, wait_for_video: Callable[[VideoBlock], Path | None]) -> None:
        super().__init__(on_screen=True)
        self.wait_for_video = wait_for_video
        self.videos: list[VideoBlock] = []

    def format_block(self, block: Block) -> str:
        match block:
            case PlotBlock():
                return self._format_picture(block)
            case VideoBlock():
                # format_page replaces this placeholder, so the plots are drawn while videos render.
                self.videos.append(block)
                return f"<!--video {len(self.videos) - 1}-->"
            case CollapsibleSection():
                label, body = self.format_text(block.label), self.format_blocks(block.body)
                return f"<details><summary>{label}</summary>\n{body}</details>"
            case TableOfContents():
                return self._format_contents(block)
        return super().format_block(block)

    def format_heading(self, text: str) -> str:
        if self.section_depth == 2:
            return f'<h2 id="{_create_slug(text)}">{text}</h2>'
        return super().format_heading(text)

    def format_page(self, body: str, title: str) -> str:
        def replace_placeholder(match: re.Match[str]) -> str:
            return self._format_video(self.videos[int(match[1])])

        return super().format_page(re.sub(r"<!--video (\d+)-->", replace_placeholder, body), title)

    def _format_contents(self, contents: TableOfContents) -> str:
        titles = (self.format_text(section.title) for section in contents.sections)
        links = "".join(
            f'<li><a href="#{_create_slug(title)}">{title}</a></li>' for title in titles
        )
        return f'<nav aria-label="Contents"><ol>{links}</ol></nav>'

    def _format_picture(self, picture: PlotBlock) -> str:
        row_count, column_count = picture.shape
        size_inches = 7 + (column_count - 1), 4.4 + 2 * (row_count - 1)
        figure = Figure(size_inches, layout="constrained")
        picture.draw(figure.subplots(row_count, column_count))
        png = io.BytesIO()
        figure.savefig(png, format="png", dpi=140)
        caption = self.format_text(picture.caption)
        image = f'<img alt="{caption}" src="{to_data_url("image/png", png.getvalue())}">'
        return f'<figure>{image}<figcaption aria-hidden="true">{caption}</figcaption></figure>'

    def _format_video(self, video: VideoBlock) -> str:
        path = self.wait_for_video(video)
        if path is None:
            return ""
        caption, poster = self.format_text(video.caption), path.with_suffix(".png").name
        # Browsers do not load a subtitle file for a file:// page, so it is embedded.
        subtitles_url = to_data_url("text/vtt", path.with_suffix(".vtt").read_bytes())
        track = f'<track kind="captions" srclang="en" label="English" src="{subtitles_url}">'
        transcript = self.format_block(CollapsibleSection("Transcript", read_transcript(path)))
        return (
            f'<figure><video controls preload="metadata" aria-label="{caption}" poster="{poster}" '
            f'src="{path.name}">{track}</video><img class="in-print" alt="" src="{poster}">'
            f"<figcaption>{caption}{transcript}</figcaption></figure>"
        )


def _create_slug(title: str) -> str:
    return re.sub(r"\W+", "-", title.lower()).strip("-")

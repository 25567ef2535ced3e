"""Writing frames to a file: an MP4 with subtitles, a GIF, or a PNG of the last frame."""

from abc import ABC, abstractmethod
from fractions import Fraction
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
from av.video.reformatter import VideoReformatter
from PIL import Image, ImageColor

from olsedu.core.types import Array
from olsedu.video.backend.settings import Captions, VideoSettings
from olsedu.video.backend.subtitles import Cue, SubtitleTrack, write_subtitles
from olsedu.video.theme import THEMES

BT709 = 1  # FFmpeg's code for the colour space, the primaries and the transfer function
GIF_PALETTE_SIZE = 256
X264_OPTIONS = {
    "preset": "veryfast",
    "crf": "26",
    "bf": "0",
    # On flat drawings, look-ahead and a finer motion search cost much and gain little.
    "x264-params": "me=dia:subme=1:weightp=0:scenecut=0:mbtree=0:rc-lookahead=0:aq-mode=0",
}


class FrameWriter(ABC):
    """Writes RGBA frames to one file."""

    is_animated = True

    def __init__(self, path: Path, settings: VideoSettings) -> None:
        self.path, self.settings = path, settings
        self.frame_count = 0
        self.captions: list[tuple[int, str]] = []  # the index of the first frame, and the text

    def start_caption(self, text: str) -> None:
        """Show `text` from the next frame until the next caption."""
        self.captions.append((self.frame_count, text))

    @abstractmethod
    def write_frame(self, pixels: Array, repeat_count: int) -> None:
        """Append `pixels`, lasting for `repeat_count` frames."""

    @abstractmethod
    def close(self) -> None:
        """Finish the file."""


class PngWriter(FrameWriter):
    """Keeps only the last frame."""

    is_animated = False
    last_frame: Array | None = None

    def write_frame(self, pixels: Array, repeat_count: int) -> None:
        self.last_frame = pixels.copy()

    def close(self) -> None:
        if self.last_frame is not None:
            Image.fromarray(self.last_frame).convert("RGB").save(self.path, "png")


class EncodingWriter(FrameWriter):
    """A writer that encodes with PyAV. A subclass sets `container` and `stream`."""

    container: av.container.OutputContainer
    stream: av.VideoStream
    has_failed = False

    def encode_frame(self, frame: av.VideoFrame | None) -> None:
        """Encode and write `frame`; None flushes the encoder."""
        try:
            self.container.mux(self.stream.encode(frame))
        except OSError:
            self.has_failed = True
            raise

    def close(self) -> None:
        with self.container:
            if not self.has_failed:  # a flush would raise another error, and hide the cause
                self.flush_streams()

    def flush_streams(self) -> None:
        self.encode_frame(None)


class Mp4Writer(EncodingWriter):
    """H.264 at a constant frame rate, which browsers and presentation programs all play."""

    def __init__(self, path: Path, settings: VideoSettings) -> None:
        super().__init__(path, settings)
        self.container = av.open(path, "w", "mp4", options={"movflags": "faststart"})
        self.stream = self.container.add_stream("libx264", settings.frame_rate, X264_OPTIONS)
        codec = self.stream.codec_context
        codec.width, codec.height = settings.width, settings.height
        codec.pix_fmt, codec.thread_type = "yuv420p", "FRAME"
        codec.colorspace = codec.color_primaries = codec.color_trc = BT709
        self.converter = VideoReformatter()
        has_track = settings.captions is Captions.TRACK
        self.subtitle_track = SubtitleTrack(self.container) if has_track else None

    def write_frame(self, pixels: Array, repeat_count: int) -> None:
        frame = av.VideoFrame.from_numpy_buffer(pixels, "rgba")
        frame = self.converter.reformat(
            frame, format="yuv420p", dst_colorspace="ITU709", interpolation="AREA", threads=1
        )
        for _ in range(repeat_count):
            frame.pts = self.frame_count
            self.frame_count += 1
            self.encode_frame(frame)

    def close(self) -> None:
        super().close()
        if self.settings.captions is not Captions.NONE:
            write_subtitles(self._list_cues(), self.path)

    def flush_streams(self) -> None:
        super().flush_streams()
        if self.subtitle_track:
            self.subtitle_track.write_cues(self._list_cues())

    def _list_cues(self) -> list[Cue]:
        frame_rate = self.settings.frame_rate
        return [
            Cue(start / frame_rate, end / frame_rate, text)
            for (start, text), (end, _) in pairwise([*self.captions, (self.frame_count, "")])
        ]


class GifWriter(EncodingWriter):
    """Uses one palette for all frames, so that none flickers and only changed pixels are stored."""

    def __init__(self, path: Path, settings: VideoSettings) -> None:
        super().__init__(path, settings)
        self.container = av.open(path, "w", "gif")
        self.stream = self.container.add_stream("gif", settings.frame_rate)
        codec = self.stream.codec_context
        codec.width, codec.height = settings.width, settings.height
        codec.pix_fmt = "pal8"
        colours = _build_palette(settings.theme)
        self.palette_image = Image.new("P", (1, 1))
        self.palette_image.putpalette(colours.tobytes())
        self.argb_palette = np.full((GIF_PALETTE_SIZE, 4), 255, np.uint8)
        self.argb_palette[: len(colours), 1:] = colours
        self.argb_palette[len(colours) :, 1:] = colours[0]
        self.argb_palette[-1, 0] = 0  # the encoder uses a transparent entry for unchanged pixels

    def write_frame(self, pixels: Array, repeat_count: int) -> None:
        image = Image.fromarray(pixels).convert("RGB")
        indices = np.asarray(image.quantize(palette=self.palette_image, dither=Image.Dither.NONE))
        frame = av.VideoFrame.from_ndarray((indices, self.argb_palette), "pal8")
        frame.time_base = Fraction(1, self.settings.frame_rate)
        # A pause needs only its first and last frames.
        for frame_index in sorted({self.frame_count, self.frame_count + repeat_count - 1}):
            frame.pts = frame_index
            self.encode_frame(frame)
        self.frame_count += repeat_count


def _build_palette(theme: str) -> Array:
    """Return RGB rows: a gradient from the background to each role's colour, then a 5³ cube."""
    background, *role_colours = (ImageColor.getrgb(colour) for colour in THEMES[theme].values())
    gradients = np.linspace([background] * len(role_colours), role_colours, 20).reshape(-1, 3)
    colour_cube = np.indices((5, 5, 5)).reshape(3, -1).T * (255 / 4)
    return np.asarray(np.concatenate([gradients, colour_cube]).round(), np.uint8)


WRITERS_BY_SUFFIX: dict[str, type[FrameWriter]] = {
    ".mp4": Mp4Writer,
    ".gif": GifWriter,
    ".png": PngWriter,
}

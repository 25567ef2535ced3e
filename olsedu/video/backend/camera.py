"""A Manim camera that caches an alpha mask for each `Shape` until the shape changes."""

from collections.abc import Iterable
from typing import Any, NamedTuple, Self, override
from weakref import WeakKeyDictionary

import cairo
import numpy as np
from manim import Camera, Mobject, VMobject

from olsedu.video.backend.rasterizer import rasterize_shape
from olsedu.video.mobjects.shapes import Shape

type PixelBox = tuple[int, int, int, int]  # left, top, right, bottom


class AlphaMask(NamedTuple):
    """The opacity of each pixel in `box`, which is a shape's bounding box."""

    cache_key: tuple[bytes, float]
    surface: cairo.ImageSurface
    box: PixelBox


class Layer(NamedTuple):
    """A colour painted through a mask. Surfaces compare by identity."""

    surface: cairo.ImageSurface
    box: PixelBox
    rgba: tuple[float, float, float, float]

    def paint(self, context: cairo.Context[cairo.ImageSurface]) -> None:
        red, green, blue, opacity = self.rgba
        context.set_source_rgba(blue, green, red, opacity)  # Cairo writes BGRA into Manim's RGBA
        context.mask_surface(self.surface, *self.box[:2])


class CachingCamera(Camera):
    """Draws each `Shape` through its mask, and leaves other objects to Manim."""

    def __init__(self, **options: Any) -> None:
        self._drawn_layers: list[Layer] | None = None  # None unless they are the whole frame
        super().__init__(**options)
        self.masks: WeakKeyDictionary[Shape, AlphaMask] = WeakKeyDictionary()

    def draw_frame(self, mobjects: Iterable[Mobject]) -> None:
        """Replace the frame with `mobjects`. If all are shapes, redraw only what has changed."""
        members = self.get_mobjects_to_display(mobjects)
        shapes = [member for member in members if isinstance(member, Shape)]
        if len(shapes) < len(members):
            self.reset().capture_mobjects(members, include_submobjects=False)
            return
        layers = [layer for shape in shapes if (layer := self._create_layer(shape))]
        boxes = self._list_changed_boxes(layers)
        if boxes:
            lefts, tops, rights, bottoms = zip(*boxes, strict=True)
            self._repaint_box((min(lefts), min(tops), max(rights), max(bottoms)), layers)
        self._drawn_layers = layers

    @override
    def set_pixel_array(self, *arguments: Any, **options: Any) -> None:
        self._drawn_layers = None
        super().set_pixel_array(*arguments, **options)

    def _list_changed_boxes(self, layers: list[Layer]) -> list[PixelBox]:
        whole_frame = [(0, 0, self.pixel_width, self.pixel_height)]
        if self._drawn_layers is None:
            return whole_frame
        changed = set(layers) ^ set(self._drawn_layers)
        old_order = [layer for layer in self._drawn_layers if layer not in changed]
        if old_order != [layer for layer in layers if layer not in changed]:
            return whole_frame
        return [layer.box for layer in changed]

    def _repaint_box(self, box: PixelBox, layers: list[Layer]) -> None:
        left, top, right, bottom = box
        assert self.background is not None
        self.pixel_array[top:bottom, left:right] = self.background[top:bottom, left:right]
        context = self.get_cairo_context(self.pixel_array)
        context.save()
        context.identity_matrix()
        context.new_path()
        context.rectangle(left, top, right - left, bottom - top)
        context.clip()
        for layer in layers:
            layer.paint(context)
        context.restore()

    @override
    def display_vectorized(
        self, vmobject: VMobject, ctx: cairo.Context[cairo.ImageSurface]
    ) -> Self:
        if not isinstance(vmobject, Shape):
            return super().display_vectorized(vmobject, ctx)
        if layer := self._create_layer(vmobject):
            ctx.save()
            ctx.identity_matrix()
            layer.paint(ctx)
            ctx.restore()
        return self

    def _create_layer(self, shape: Shape) -> Layer | None:
        """Return None if `shape` is transparent."""
        rgbas = shape.stroke_rgbas if shape.stroke_width else shape.fill_rgbas
        red, green, blue, opacity = rgbas[0].tolist()
        if opacity <= 0:
            return None
        mask = self._get_mask(shape)  # which already includes full_opacity
        return Layer(mask.surface, mask.box, (red, green, blue, opacity / shape.full_opacity))

    def _get_mask(self, shape: Shape) -> AlphaMask:
        cache_key = shape.points.tobytes(), shape.stroke_width
        mask = self.masks.get(shape)
        if mask is None or mask.cache_key != cache_key:
            mask = AlphaMask(cache_key, *self._render_mask(shape))
            self.masks[shape] = mask
        return mask

    def _render_mask(self, shape: Shape) -> tuple[cairo.ImageSurface, PixelBox]:
        """Return the mask of the part of `shape` within the frame, and its box."""
        pixels_per_unit = self.pixel_width / self.frame_width
        resolution = np.array([self.pixel_width, self.pixel_height])
        x = (shape.points[:, 0] - self.frame_center[0]) * pixels_per_unit + resolution[0] / 2
        y = (self.frame_center[1] - shape.points[:, 1]) * pixels_per_unit + resolution[1] / 2
        line_width = shape.stroke_width * self.cairo_line_width_multiple * pixels_per_unit
        top_left = np.array([x.min(), y.min()]) - line_width - 1
        bottom_right = np.array([x.max(), y.max()]) + line_width + 2
        origin = np.clip(top_left, 0, resolution - 1).astype(int)
        size = np.clip(bottom_right, origin + 1, resolution).astype(int) - origin
        surface = cairo.ImageSurface(cairo.FORMAT_A8, *size)
        rasterize_shape(surface, shape, x - origin[0], y - origin[1], line_width)
        (left, top), (right, bottom) = map(int, origin), map(int, origin + size)
        return surface, (left, top, right, bottom)

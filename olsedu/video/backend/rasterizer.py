"""Drawing a shape into an alpha mask, with fast paths for large batches of boxes and dots."""

from functools import lru_cache
from itertools import pairwise

import cairo
import numpy as np

from olsedu.core.types import Array
from olsedu.video.mobjects.shapes import POINTS_PER_CURVE, POINTS_PER_LOOP, Boxes, Dots, Shape

MIN_BATCH_SIZE = 60  # with fewer boxes or dots, drawing each path is faster
SUBPIXELS = 4  # per pixel in each direction, so that batched shapes move smoothly
RADIUS_STEPS = 8  # per pixel


def rasterize_shape(
    surface: cairo.ImageSurface, shape: Shape, x: Array, y: Array, line_width: float
) -> None:
    """Draw `shape` on `surface`. `x` and `y` are its control points, in the surface's pixels."""
    # An animation such as Create leaves a partial loop, which only Cairo's paths can draw.
    loop_count, remainder = divmod(len(x), POINTS_PER_LOOP)
    is_batch = not line_width and loop_count >= MIN_BATCH_SIZE and not remainder
    # Each loop's first point, and the point opposite: a box's diagonal or a dot's diameter.
    x0, y0 = x[::POINTS_PER_LOOP], y[::POINTS_PER_LOOP]
    opposite = slice(POINTS_PER_LOOP // 2, None, POINTS_PER_LOOP)
    x1, y1 = x[opposite], y[opposite]
    if is_batch and isinstance(shape, Boxes) and _is_axis_aligned(y):
        coverage = _compute_box_coverage(x0, y1, x1, y0, surface.get_width(), surface.get_height())
        _fill_from_coverage(surface, coverage, shape.full_opacity)
    elif is_batch and isinstance(shape, Dots):
        centre_x, centre_y = (x0 + x1) / 2, (y0 + y1) / 2
        radii = np.hypot(x0 - centre_x, y0 - centre_y)
        _draw_dots(surface, centre_x, centre_y, radii, shape.full_opacity)
    else:
        curves = np.column_stack([x, y]).reshape(-1, 2 * POINTS_PER_CURVE)
        _draw_paths(surface, shape, curves, line_width)


def _is_axis_aligned(y: Array) -> bool:
    """Return whether the first edge is horizontal, which is false for rotated boxes."""
    return bool(abs(y[0] - y[POINTS_PER_CURVE - 1]) < 1e-6)


def _draw_paths(
    surface: cairo.ImageSurface, shape: Shape, curves: Array, line_width: float
) -> None:
    """Stroke or fill `curves`, each row of which is x and y of four control points."""
    context = cairo.Context(surface)
    context.set_source_rgba(0, 0, 0, shape.full_opacity)
    context.set_line_width(line_width)
    context.set_line_join(cairo.LineJoin.ROUND)
    context.set_line_cap(cairo.LineCap.ROUND)
    paint_path = context.stroke if line_width else context.fill
    has_loops = isinstance(shape, Boxes | Dots)
    # Subpaths painted separately darken where they overlap. A glyph's hole needs a single fill.
    paints_separately = line_width > 0 or has_loops
    gaps = np.abs(curves[1:, :2] - curves[:-1, -2:]).sum(axis=1)
    starts_subpath = np.r_[True, gaps > 1e-3]
    if has_loops:
        starts_subpath[:: POINTS_PER_LOOP // POINTS_PER_CURVE] = True
    for is_start, curve in zip(starts_subpath.tolist(), curves.tolist(), strict=True):
        x0, y0, x1, y1, x2, y2, x3, y3 = curve
        if is_start:
            if paints_separately:
                paint_path()
            context.move_to(x0, y0)
        if shape.is_polygonal:
            context.line_to(x3, y3)
        else:
            context.curve_to(x1, y1, x2, y2, x3, y3)
    paint_path()


def _compute_box_coverage(
    left: Array, top: Array, right: Array, bottom: Array, width: int, height: int
) -> Array:
    """Return the number of subpixels that the boxes cover in each pixel, counting overlaps.

    This is the prefix sum in both directions of an array with ±1 at each box's corners, so the
    time hardly depends on the number of boxes.
    """
    column, x_offset = _split_subpixels(
        np.clip(np.concatenate([left, right, left, right]), 0, width)
    )
    row, y_offset = _split_subpixels(np.clip(np.concatenate([top, top, bottom, bottom]), 0, height))
    signs = np.repeat([1, -1, -1, 1], len(left))
    coverage = np.zeros((height + 2, width + 2), np.int32)
    # Each corner is divided bilinearly among its four neighbouring pixels.
    for rows, y_weight in ((row, SUBPIXELS - y_offset), (row + 1, y_offset)):
        for columns, x_weight in ((column, SUBPIXELS - x_offset), (column + 1, x_offset)):
            weights = (signs * y_weight * x_weight).astype(np.int32)
            np.add.at(coverage.reshape(-1), rows * (width + 2) + columns, weights)
    np.cumsum(coverage, axis=1, out=coverage)
    for previous_row, current_row in pairwise(coverage):  # faster than cumsum along axis 0
        current_row += previous_row
    return coverage[:height, :width]


def _fill_from_coverage(surface: cairo.ImageSurface, coverage: Array, opacity: float) -> None:
    """Set each pixel to the alpha of its covering layers, each of which has `opacity`."""
    layer_counts = np.arange(coverage.max() + 1) / SUBPIXELS**2
    full_layers = np.floor(layer_counts)
    transparency = (1 - opacity) ** full_layers * (1 - opacity * (layer_counts - full_layers))
    alpha_by_coverage = np.rint(255 * (1 - transparency)).astype(np.uint8)
    pixels = np.frombuffer(surface.get_data(), np.uint8).reshape(-1, surface.get_stride())
    pixels[:, : surface.get_width()] = alpha_by_coverage.take(coverage, mode="clip")
    surface.mark_dirty()


def _draw_dots(
    surface: cairo.ImageSurface, x: Array, y: Array, radii: Array, opacity: float
) -> None:
    """Draw each dot from a cached sprite with its radius and subpixel offset."""
    context = cairo.Context(surface)
    column, x_offset = _split_subpixels(x)
    row, y_offset = _split_subpixels(y)
    radius_steps = np.rint(RADIUS_STEPS * radii).astype(int)
    half_size = radius_steps // RADIUS_STEPS + 2
    dots = np.column_stack(
        [column - half_size, row - half_size, half_size, radius_steps, x_offset, y_offset]
    )
    for left, top, *sprite_key in dots.tolist():
        context.mask_surface(_render_dot_sprite(*sprite_key, opacity), left, top)


@lru_cache(maxsize=4096)
def _render_dot_sprite(
    half_size: int, radius_steps: int, x_offset: int, y_offset: int, opacity: float
) -> cairo.ImageSurface:
    surface = cairo.ImageSurface(cairo.FORMAT_A8, 2 * half_size + 1, 2 * half_size + 1)
    context = cairo.Context(surface)
    context.set_source_rgba(0, 0, 0, opacity)
    centre = half_size + x_offset / SUBPIXELS, half_size + y_offset / SUBPIXELS
    context.arc(*centre, radius_steps / RADIUS_STEPS, 0, 2 * np.pi)
    context.fill()
    return surface


def _split_subpixels(coordinates: Array) -> tuple[Array, Array]:
    """Return the whole pixels of `coordinates`, and the remainders in subpixels."""
    subpixels = np.rint(SUBPIXELS * coordinates).astype(int)
    return subpixels // SUBPIXELS, subpixels % SUBPIXELS

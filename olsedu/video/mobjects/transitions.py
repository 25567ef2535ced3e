"""Animated values, and fades that keep live shapes updating."""

from typing import Any, override

import numpy as np
from manim import Animation, Group, ImageMobject, Mobject, Scene, VMobject
from numpy.typing import ArrayLike

from olsedu.core.types import Array


class Dial:
    """A number or an array for live shapes to read. Call it to get the current value."""

    def __init__(self, value: ArrayLike = 0.0) -> None:
        self.value = np.asarray(value, float)

    def __call__(self) -> Array:
        value: Array = self.value[()]  # a numpy scalar if the array has no dimensions
        return value

    def to(self, target: ArrayLike, seconds: float = 1.5, **options: Any) -> Animation:
        """Return the animation to `target`. `options`, such as `rate_func`, go to Manim."""
        return DialAnimation(self, np.asarray(target, float), run_time=seconds, **options)


class DialAnimation(Animation):
    """Interpolates the value of `dial`, and ends exactly on `target`."""

    def __init__(self, dial: Dial, target: Array, **options: Any) -> None:
        super().__init__(Mobject(), remover=True, **options)
        self.dial, self.target = dial, target

    @override
    def begin(self) -> None:
        self.start = self.dial.value

    @override
    def interpolate(self, alpha: float) -> None:
        if alpha >= 1:
            self.dial.value = self.target
        else:
            progress = self.rate_func(alpha)
            self.dial.value = np.asarray(self.start + progress * (self.target - self.start))


class InPlaceAnimation(Animation):
    """An animation that changes its mobject directly. Manim's own keep a copy of its start."""

    @override
    def begin(self) -> None:
        self.interpolate(0)

    @override
    def update_mobjects(self, dt: float) -> None:
        """Do nothing: the scene updates the mobject, and there are no copies."""


class Fade(InPlaceAnimation):
    """Fades `parts` in or out. Unlike Manim's fades it makes no copies, so live shapes update.

    The opacity changes within `interval`, whose ends are fractions of the run time.
    """

    def __init__(
        self,
        *parts: Mobject,
        out: bool = False,
        seconds: float = 0.7,
        interval: tuple[float, float] = (0, 1),
    ) -> None:
        self.interval, self.group = interval, Group(*parts)
        super().__init__(self.group, run_time=seconds, remover=out, introducer=not out)

    @override
    def begin(self) -> None:
        family = self.group.get_family()
        self.vector_opacities = [
            (member, member.fill_rgbas[:, 3].copy(), member.stroke_rgbas[:, 3].copy())
            for member in family
            if isinstance(member, VMobject)
        ]
        self.image_opacities = [
            (member, member.pixel_array[:, :, 3].copy())
            for member in family
            if isinstance(member, ImageMobject)
        ]
        super().begin()

    @override
    def interpolate(self, alpha: float) -> None:
        progress = self.rate_func(float(np.interp(alpha, self.interval, (0, 1))))
        self._scale_opacity(1 - progress if self.remover else progress)

    def _scale_opacity(self, factor: float) -> None:
        for member, fill_opacity, stroke_opacity in self.vector_opacities:
            member.fill_rgbas[:, 3] = factor * fill_opacity
            member.stroke_rgbas[:, 3] = factor * stroke_opacity
        for image, opacity in self.image_opacities:
            image.pixel_array[:, :, 3] = factor * opacity

    @override
    def clean_up_from_scene(self, scene: Scene) -> None:
        if self.remover:
            scene.remove(*self.group.get_family())
        self._scale_opacity(1)  # so that the parts can be shown again

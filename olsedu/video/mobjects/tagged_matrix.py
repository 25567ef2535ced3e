"""A formula that ends in a matrix, typeset so that the glyphs of each row can be found."""

from collections.abc import Collection

from olsedu.core.types import Array
from olsedu.maths import Math
from olsedu.video.layout import Region
from olsedu.video.mobjects.atoms import split_glyphs
from olsedu.video.mobjects.blocks import CONTENT, MATH_FONT_SIZE
from olsedu.video.mobjects.matrix_source import MatrixSource, split_source
from olsedu.video.mobjects.morphing import concatenate_points, measure_bounds
from olsedu.video.mobjects.text import Formula

ROW_PADDING = 0.04


class TaggedMatrix(Formula):
    """Each cell is typeset in a colour that encodes its position, and is then drawn in ink."""

    def __init__(self, math: Math) -> None:
        *prefix, matrix = split_source(math.typst)
        assert isinstance(matrix, MatrixSource)
        self.cells = matrix.cells
        tagged_cells = [
            [f'text(fill: #rgb("{_format_tag(i, j)}"), {cell})' for j, cell in enumerate(row)]
            for i, row in enumerate(matrix.cells)
        ]
        source = "".join(map(str, [*prefix, matrix._replace(cells=tagged_cells)]))
        super().__init__(source, size=MATH_FONT_SIZE, room=CONTENT.width)

    def list_cell_points(self) -> list[list[Array]]:
        """Return the control points of each cell, by row."""
        points_by_tag: dict[str, list[Array]] = {}
        for glyph, points in zip(self.layout.glyphs, split_glyphs(self), strict=True):
            points_by_tag.setdefault(glyph.fill, []).append(points)
        return [
            [concatenate_points(points_by_tag[_format_tag(i, j)]) for j in range(len(row))]
            for i, row in enumerate(self.cells)
        ]

    def partition_points(self, rows: Collection[int]) -> tuple[Array, Array]:
        """Return the control points of everything except `rows`, and those of `rows`."""
        tags = {_format_tag(i, j) for i in rows for j in range(len(self.cells[i]))}
        glyphs = list(zip(self.layout.glyphs, split_glyphs(self), strict=True))
        return (
            concatenate_points(points for glyph, points in glyphs if glyph.fill not in tags),
            concatenate_points(points for glyph, points in glyphs if glyph.fill in tags),
        )

    def measure_row(self, i: int) -> Region:
        """Return the band that row `i` lies in, as wide as the matrix."""
        rows = [concatenate_points(row) for row in self.list_cell_points()]
        whole = measure_bounds(concatenate_points(rows), ROW_PADDING / 2)
        return measure_bounds(rows[i], ROW_PADDING)._replace(left=whole.left, right=whole.right)


def _format_tag(i: int, j: int) -> str:
    return f"#01{i:02x}{j:02x}"

"""Pictures for the report."""

from typing import Any

import colt_verify

from .sets import phi


def shattered_set(name: str, figure: Any) -> None:
    colt_verify.dimension(name).draw(figure)


def half_plane_growth(figure: Any) -> None:
    from colt_verify.dimensions.plot import draw_growth

    sizes = range(1, 11)
    draw_growth(figure, [m * m - m + 2 for m in sizes], [phi(3, m) for m in sizes], "half-planes")

"""The shapes of markers and objectives."""

import math

from cogs.cordon.table_view import Look
from cogs.kit import canvas as c
from cogs.kit.canvas import Canvas, Point

RADIUS = 21  # of a marker, in pixels


def star(at: Point, points: int, outer: float, inner: float) -> list[Point]:
    spokes = [(math.pi * i / points, inner if i % 2 else outer) for i in range(2 * points)]
    return [(at[0] + reach * math.sin(angle), at[1] - reach * math.cos(angle)) for angle, reach in spokes]


def draw_marker(page: Canvas, at: Point, look: Look, number: object = "", radius: float = RADIUS) -> None:
    """Draw a marker. Each look has its own outline, so that colour is never needed."""
    x, y = at
    ink = c.PAPER if look in (Look.HIDDEN, Look.CONCEALED) else c.INK
    if look is Look.HIDDEN:
        page.disc(at, radius, c.BLUE)
    elif look is Look.CONCEALED:
        page.polygon(star(at, 10, radius * 1.25, radius * 0.88), c.GREEN)
    elif look is Look.REVEALED:
        page.box((x - radius, y - radius, x + radius, y + radius), c.PAPER, c.INK, 3)
    elif look is Look.FAKE:
        page.disc(at, radius, c.PAPER)
        for dot in star(at, 6, radius - 1, radius - 1):
            page.disc(dot, radius / 8, c.GREY)
    else:
        for rise in (radius, -radius):
            page.line((x - radius, y - rise), (x + radius, y + rise), c.RED, round(radius / 3))
        page.disc(at, radius * 0.8 if number != "" else 0, c.PAPER)
    page.text(at, str(number), ink, size=round(radius * 1.1), bold=True, anchor="mm", room=radius * 1.7)


def draw_objective(page: Canvas, at: Point, radius: float = 25) -> None:
    page.polygon(star(at, 5, radius, radius * 0.48), c.INK)
    page.polygon(star(at, 5, radius - 6, (radius - 6) * 0.46), c.GOLD)

"""The table to scale, with its areas and whatever has a position on it."""

import math
from collections.abc import Callable, Iterator, Sequence
from itertools import count, pairwise

from cogs.cordon.table_symbols import RADIUS, draw_marker, draw_objective, star
from cogs.cordon.table_view import MarkerView, TableView
from cogs.kit import canvas as c
from cogs.kit.canvas import Box, Canvas, Point

_LONGEST = 800  # pixels that the table's length may take


def draw_ground(page: Canvas, table: TableView, placed: Sequence[tuple[MarkerView, Point]]) -> None:
    scale = min(600 / table.width, _LONGEST / table.length)
    left, top = (c.WIDTH + 36 - table.width * scale) / 2, page.y + 60
    right, bottom = left + table.width * scale, top + table.length * scale
    middle, halfway = (left + right) / 2, (top + bottom) / 2
    front = max(top, bottom - table.attacker_depth * scale)

    def pixel(at: Point) -> Point:
        return left + at[0] * scale, bottom - at[1] * scale

    page.box((left, top, right, bottom), c.SAND)
    page.box((left, top, right, halfway), c.PALE_BLUE)
    page.box((left, front, right, bottom), c.PALE_RED)
    page.hatch((left, front, right, bottom), c.PAPER, 16)
    for marker, at in placed:
        if marker.just_revealed:
            _circle(page, pixel(at), table.circle_radius * scale, (left, top, right, bottom))
    page.line((left, front), (right, front), c.RED)
    for x in range(round(left), round(right) - 12, 22):
        page.line((x, halfway), (x + 13, halfway), c.INK, 3)
    page.box((left - 2, top - 2, right + 2, bottom + 2), None, c.INK, 3)
    page.line((left - 2, bottom + 2), (right + 2, bottom + 2), c.RED, 7)
    _scales(page, table, pixel, scale)
    page.text((middle, top - 36), "Defender's half", c.BLUE, bold=True, anchor="mm")
    page.text((middle, halfway + 20), "centre line", c.GREY, anchor="mm")
    area = f"Attacker deploys within {table.distance(table.attacker_depth)}"
    page.text((middle, (front + bottom) / 2), area, c.RED, anchor="mm", room=right - left - 12)
    page.text((middle, bottom + 60), "Attacker's edge", c.RED, bold=True, anchor="mm")
    unit = "cm" if table.centimetres else "inches"
    page.text((c.MARGIN, top - 36), f"↑ y, {unit}", c.GREY)
    page.text((c.RIGHT, bottom + 60), f"x, {unit} →", c.GREY, anchor="rm")

    objectives = [pixel(at) for at in table.objectives]
    points = [pixel(at) for _, at in placed]
    radius = RADIUS if len(points) <= 40 else 17
    spots = _spread(points, objectives, (left, top, right, bottom), radius)
    for point, spot in zip(points, spots, strict=True):
        if point != spot:
            page.line(point, spot, c.GREY)
    for at in objectives:
        draw_objective(page, at)
    for point in points:
        page.disc(point, 4, c.INK)
    for (marker, _), spot in zip(placed, spots, strict=True):
        draw_marker(page, spot, marker.look, marker.number, radius)
    page.y = bottom + 76
    if spots != points:
        page.paragraph("A crowded marker's line leads to its true place.", c.GREY)


def _circle(page: Canvas, at: Point, radius: float, table: Box) -> None:
    """Draw the part of a deployment circle that is on the table."""
    rim = star(at, 60, radius, radius)
    for ends in pairwise([*rim, rim[0]]):
        if all(table[0] <= x <= table[2] and table[1] <= y <= table[3] for x, y in ends):
            page.line(*ends, c.RED, 4)


def _scales(page: Canvas, table: TableView, pixel: Callable[[Point], Point], scale: float) -> None:
    steps = (
        step * 10**power for power in count() for step in ((1, 2, 5) if table.centimetres else (1, 2, 6))
    )
    step = next(step for step in steps if step / table.rate * scale >= 56)
    for mark in range(0, int(table.width * table.rate) + 1, step):
        x, y = pixel((mark / table.rate, 0))
        page.line((x, y), (x, y + 14))
        page.text((x, y + 28), str(mark), anchor="mm")
    for mark in range(0, int(table.length * table.rate) + 1, step):
        x, y = pixel((0, mark / table.rate))
        page.line((x - 10, y), (x, y))
        page.text((x - 14, y), str(mark), anchor="rm")


def _spread(points: Sequence[Point], objectives: Sequence[Point], table: Box, radius: int) -> list[Point]:
    """Return where to draw each marker so that none covers another. Those with room stay where they are."""
    apart = 2 * radius + 4
    taken = list(objectives)
    spots: dict[int, Point] = {}

    def around(x: float, y: float) -> Iterator[Point]:
        for reach in range(apart + 8, _LONGEST, radius):
            for spot in star((x, y), reach // 8, reach, reach):
                if table[0] + radius <= spot[0] <= table[2] and table[1] <= spot[1] <= table[3] - radius:
                    yield spot

    def free(spot: Point) -> bool:
        return all(math.dist(spot, other) >= apart for other in taken)

    for i, point in enumerate(points):
        if free(point):
            spots[i] = point
            taken.append(point)
    for i, point in enumerate(points):
        if i not in spots:
            spots[i] = next(filter(free, around(*point)), point)
            taken.append(spots[i])
    return [spots[i] for i in range(len(points))]

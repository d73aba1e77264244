"""The Cordon & Search table, seen from the attacker's edge."""

import math
from collections.abc import Sequence

from cogs.cordon.table_alt import alt_text
from cogs.cordon.table_ground import draw_ground
from cogs.cordon.table_symbols import RADIUS, draw_marker, draw_objective
from cogs.cordon.table_view import Look, MarkerView, TableView
from cogs.kit import canvas as c
from cogs.kit.canvas import Canvas, Point
from cogs.kit.picture import Picture


def draw_table(table: TableView) -> Picture:
    """Draw the table, or a board of markers when nothing has a position."""
    markers = sorted(table.markers, key=lambda marker: marker.number)
    placed = [(marker, marker.at) for marker in markers if marker.at is not None]
    loose = [marker for marker in markers if marker.at is None]
    mapped = bool(placed or table.objectives)
    page = Canvas()
    if table.private:
        page.box((0, 0, c.WIDTH, 52), c.RED)
        page.text((c.WIDTH / 2, 26), "PRIVATE: the defender's copy", c.PAPER, size=28, bold=True, anchor="mm")
        page.y += 46
    page.paragraph(table.title, size=c.TITLE, bold=True)
    if table.subtitle:
        page.paragraph(table.subtitle, c.GREY)
    if mapped:
        draw_ground(page, table, placed)
        _legend(page, table, markers)
    if loose:
        _heading(page, "Position not given" if mapped else "Markers")
        _board(page, loose, roomy=not mapped and len(loose) <= 24)
    if not markers:
        _heading(page, "No markers yet")
    elif not mapped:
        _legend(page, table, markers)
    _names(page, [marker for marker in markers if marker.name])
    return page.picture(
        "table-private.png" if table.private else "table.png", alt_text(table, markers, mapped)
    )


def _heading(page: Canvas, words: str) -> None:
    page.y += 12
    page.paragraph(words, size=c.HEADING, bold=True)
    page.y += 4


def _board(page: Canvas, markers: Sequence[MarkerView], roomy: bool) -> None:
    columns, radius = (6, 38) if roomy else (12, RADIUS)
    cell = c.INNER / columns
    for i, marker in enumerate(markers):
        at = c.MARGIN + (i % columns + 0.5) * cell, page.y + (i // columns + 0.5) * cell
        draw_marker(page, at, marker.look, marker.number, radius)
    page.y += math.ceil(len(markers) / columns) * cell


def _legend(page: Canvas, table: TableView, markers: Sequence[MarkerView]) -> None:
    page.y += 10
    x: float = c.MARGIN

    def entry(words: str) -> Point:
        nonlocal x
        width = 40 + page.measure(words)
        if x + width > c.RIGHT:
            x, page.y = c.MARGIN, page.y + 42
        at = x + 16, page.y + 20
        page.text((x + 40, at[1]), words)
        x += width + 26
        return at

    for look in Look:
        if any(marker.look is look for marker in markers):
            draw_marker(page, entry(look.value), look, radius=14)
    if table.objectives:
        draw_objective(page, entry("objective"), 19)
    if any(marker.just_revealed and marker.at for marker in markers):
        page.disc(entry(f"deploy within {table.distance(table.circle_radius)}"), 16, None, c.RED, 4)
    page.y += 42 if x > c.MARGIN else 0


def _names(page: Canvas, markers: Sequence[MarkerView]) -> None:
    if not markers:
        return
    page.line((c.MARGIN, page.y + 6), (c.RIGHT, page.y + 6), c.RULE)
    page.y += 16
    columns = 1 if len(markers) <= 4 else 2
    rows, width = math.ceil(len(markers) / columns), c.INNER / columns
    for i, marker in enumerate(markers):
        x, y = c.MARGIN + i // rows * width, page.y + i % rows * 58 + 29
        draw_marker(page, (x + RADIUS + 2, y), marker.look, marker.number)
        lines = page.wrap(marker.name or "", width - 64, 2)
        for row, line in enumerate(lines):
            page.text((x + 56, y + (row - (len(lines) - 1) / 2) * 25), line)
    page.y += rows * 58

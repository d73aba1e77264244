"""The words that stand in for the table's picture."""

from collections.abc import Sequence

from bot.core.text import counted, shorten
from cogs.cordon.table_view import Look, MarkerView, TableView
from cogs.kit import canvas as c
from cogs.kit.canvas import Point
from cogs.kit.picture import ALT_LIMIT


def alt_text(table: TableView, markers: Sequence[MarkerView], mapped: bool) -> str:
    def place(at: Point) -> str:
        return "({:g}, {:g})".format(*(round(part * table.rate, 1) for part in at))

    def described(marker: MarkerView, detail: int) -> str:
        name = f" {shorten(c.label(marker.name), 40)}" if marker.name and detail else ""
        return f"{marker.number}{name}" + (f" at {place(marker.at)}" if marker.at and detail > 1 else "")

    head = ["Private: the defender's copy"] if table.private else []
    head += [shorten(c.label(words), 100) for words in (table.title, table.subtitle) if words]
    if mapped:
        head.append(f"Table {table.distance(table.length)} by {table.distance(table.width)}")
    if table.objectives:
        head.append("Objectives at " + ", ".join(map(place, table.objectives)))
    head.append(counted(len(markers), "marker"))
    if fresh := [str(marker.number) for marker in markers if marker.just_revealed]:
        head.append(f"Just revealed: {', '.join(fresh)}")
    groups = {look: [marker for marker in markers if marker.look is look] for look in Look}
    # Positions go first, then names, so that every marker is still spoken of.
    for detail in (2, 1, 0):
        body = [
            f"{look.value.capitalize()}: " + "; ".join(described(marker, detail) for marker in group)
            for look, group in groups.items()
            if group
        ]
        if len(alt := ". ".join(head + body) + ".") <= ALT_LIMIT:
            break
    return alt

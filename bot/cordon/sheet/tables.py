"""Rows with columns as lines: by their headings, or else by what the columns hold."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.cordon.sheet.lines import Line, Tally
from bot.cordon.sheet.notes import Said, describe, read_notes
from bot.cordon.sheet.numbers import number_cell
from bot.cordon.sheet.words import NOTHING, TOTAL
from bot.core.text import quoted
from bot.reading import Header, Row, yes_no

_PLACE = re.compile(r"[\d.]+, ?[\d.]+(?: ?(?:cm|in))?")
_TICKS = {"concealed": ("concealed", ""), "team": ("team", ""), "fake": ("fake", ""), "real": ("", "fake")}


def headed_lines(header: Header, rows: Sequence[Row], tally: Tally) -> list[Line]:
    lines = []
    unread: set[int] = set()
    last = max((row.line for row in rows if any(map(_says_something, row.cells))), default=0)
    for row in rows:
        line = Line(row.line, row.text)
        cell = header.cell(row, "number")
        numbers = number_cell(cell)
        if row.line > last and not describe(header.cell(row, "name")).noted:
            tally.skip(line, "an unused row")
        elif not numbers and TOTAL.match(row.text):
            tally.skip(line, "a total")
        elif not numbers and cell == row.text:
            lines.append(line)
        elif not numbers and any(map(str.isalnum, cell)):
            tally.refuse(line, f"has {quoted(cell)} for its marker number. Use a number from 1 to 999.")
        else:
            lines.append(replace(line, said=_said(header, row, unread), numbers=numbers))
    for column in sorted(unread):
        heading = header.row.cell(column) or f"column {column + 1}"
        tally.skip(Line(header.row.line, heading), "a column with something that Picket does not use")
    return lines


def _says_something(cell: str) -> bool:
    return yes_no(cell) is not False and not number_cell(cell)


def _said(header: Header, row: Row, unread: set[int]) -> Said:
    notes = []
    for field, (yes, no) in _TICKS.items():
        if cell := header.cell(row, field):
            ticked, note = yes_no(cell), read_notes(cell)
            if ticked is not None:
                notes.append(yes if ticked else no)
            elif note.name or note.problem:
                heading = quoted(header.cell(header.row, field))
                return Said(problem=f"has {quoted(cell)} under {heading}. Write yes or no there.")
            else:
                notes.append(cell)
    place = header.cell(row, "position") or "; ".join(filter(None, (header.cell(row, axis) for axis in "xy")))
    if place[:1].isdigit() or place[:1] in ("(", "@") or place[1:2].isdigit():
        notes.append(f"@ {place.lstrip('@ ')}")
    elif any(map(str.isalnum, place)):
        unread.add(header.columns.get("position", header.columns.get("x", 0)))
    used = {column for field, column in header.columns.items() if field not in ("kind", "count", "notes")}
    used |= {header.columns.get("name", -1)}
    for column, cell in enumerate(row.cells):
        if column in used or not cell:
            continue
        note = read_notes(cell)
        if column == header.columns.get("kind") and NOTHING.fullmatch(cell):
            notes.append("fake")
        elif note.noted:
            notes.append(cell)
        if note.name and not NOTHING.fullmatch(cell) and column != header.columns.get("count"):
            unread.add(column)
    named, noted = describe(header.cell(row, "name")), read_notes(", ".join(filter(None, notes)))
    # "Platoon" is often just what the column was filled down with.
    kinds = [kind for kind in (named.kind, noted.kind) if kind]
    kind = min(kinds, key=["fake", "team", "platoon"].index, default=None)
    count, name = header.cell(row, "count"), named.name
    if name.casefold() in ("platoon", "team") and header.columns.get("kind") == header.columns.get("name"):
        name = ""
    if name and count.isdecimal() and count != "1":
        name = f"{count}x {name}"
    return Said(
        name if kind != "fake" and any(map(str.isalnum, name)) else "",
        kind,
        named.concealed or noted.concealed,
        named.position or noted.position,
        named.problem or noted.problem,
        "" if kind == "fake" else named.aside,
    )


def bare_lines(rows: Sequence[Row], tally: Tally) -> list[Line]:
    """Return rows with no headings as the lines that a person would have typed."""
    wide = [row for row in rows if row.cells[1:]]
    columns = [[row.cell(i) for row in wide] for i in range(max((len(row.cells) for row in wide), default=0))]
    ticks = [i for i, cells in enumerate(columns) if i and _is_ticks(cells)]
    numbered = [i for i, cells in enumerate(columns) if i not in ticks and _is_numbers(cells)]
    if ticks[1:]:
        problem = "has several yes/no columns and no headings. Add a row such as “Marker, Unit, Concealed”."
        tally.refuse(Line(wide[0].line, ""), problem)
    lines = []
    for row in rows:
        cells = [("concealed" if yes_no(c) else "") if i in ticks else c for i, c in enumerate(row.cells)]
        cells[2:] = [f"@ {cell}" if _PLACE.fullmatch(cell) else cell for cell in cells[2:]]
        numbers = ", ".join(map(str, number_cell(row.cell(numbered[0])))) if numbered else ""
        text = ", ".join(cell for i, cell in enumerate(cells) if cell and not (numbers and i == numbered[0]))
        if numbers and numbered[0]:
            text = f"{text} - {numbers}"
        elif numbers:
            # "2,6,fake" is two fakes, though its comma looks like a column's.
            more = number_cell(row.cell(1)) and row.cell(2) and describe(row.cell(2)).kind == "fake"
            text = f"{numbers}, {text}" if more and 1 not in numbered else f"{numbers}: {text}"
        lines.append(Line(row.line, text or row.text, row.lead))
    return lines


def _is_ticks(cells: list[str]) -> bool:
    figures = {cell for cell in cells if cell.isdecimal()}
    return any(cells) and figures != {"1"} and all(yes_no(cell) is not None for cell in cells)


def _is_numbers(cells: list[str]) -> bool:
    return sum(bool(number_cell(cell)) for cell in cells) * 2 > len(cells)

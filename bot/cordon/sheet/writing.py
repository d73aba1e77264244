"""Entries as the text of a sheet, for the defender to keep, or to change and send again."""

import re
from collections.abc import Sequence

from bot.cordon.sheet.entries import Entry
from bot.cordon.sheet.reader import read_sheet

_MARKDOWN = re.compile(r"[*_|~]|(?<=\\)[-.#>()\[\]]")


def write_sheet(entries: Sequence[Entry]) -> str:
    """Return text that reads as these entries. A name is quoted only if it would be misread without."""
    lines = [_line(entry, quote=not _reads_as(_line(entry, quote=False), [entry])) for entry in entries]
    if not _reads_as("\n".join(lines), entries):
        lines = [_line(entry, quote=True) for entry in entries]
    return "\n".join(lines)


def _line(entry: Entry, quote: bool) -> str:
    name = _MARKDOWN.sub(r"\\\g<0>", entry.name or "fake")
    notes = ["out of command"] if entry.kind == "team" else []
    if quote and entry.name:
        name = '"' + name.replace('"', '""') + '"'
        notes = notes or ["platoon"]
    if entry.concealed:
        notes.append("concealed")
    parts = [f"{entry.number}:" if entry.number is not None else "", name]
    if notes:
        parts.append(f"({', '.join(notes)})")
    if place := entry.position:
        x, y = (f"{figure:.12f}".rstrip("0").rstrip(".") for figure in (place.x, place.y))
        parts += [f"@ {x},{y}", place.unit or ""]
    return " ".join(filter(None, parts))


def _reads_as(text: str, entries: Sequence[Entry]) -> bool:
    wanted = sorted(entries, key=lambda entry: entry.number or 0)
    return [entry.model_dump(exclude={"line"}) for entry in read_sheet(text).markers] == [
        entry.model_dump(exclude={"line"}) for entry in wanted
    ]

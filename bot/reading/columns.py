"""Which column is which, and what a tick in one means."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from bot.reading.rows import Row

_YES = {"yes", "y", "true", "t", "x", "1", "1.0", "1,0", "+", "on", "[x]", "✓", "✔", "✅", "☑", "☒", "×", "√"}
_YES |= {"ja", "j", "wahr", "oui", "vrai", "si", "sí", "sì", "sim", "vero", "verdadero", "tak", "да", "是"}
_NO = {"", "no", "n", "false", "f", "0", "0.0", "0,0", "-", "–", "—", "off", "none", "n/a", "[ ]", "☐", "❌"}
_NO |= {"nein", "falsch", "non", "faux", "falso", "não", "nee", "nej", "nie", "нет", "否"}

Synonyms = Mapping[str, Collection[str]]


@dataclass(frozen=True)
class Header:
    """A row that names columns. `columns` maps each of the caller's fields to a cell's index."""

    row: Row
    columns: Mapping[str, int]

    def cell(self, row: Row, field: str) -> str:
        """Return a row's cell for a field, or "" if the table or the row lacks it."""
        return row.cell(self.columns.get(field))


def key(text: str) -> str:
    """Return a heading without case, accents, spacing or punctuation. "#" counts as a word."""
    return "".join(c for c in unicodedata.normalize("NFKD", text).casefold() if c.isalnum() or c == "#")


def header_of(row: Row, synonyms: Synonyms, least: int = 2) -> Header | None:
    """Return the row as a header if it names at least `least` fields and holds no figures.

    A column serves one field. A field takes the column that has the earliest of its synonyms.
    """
    if len(row.cells) < least or any(cell.isdecimal() for cell in row.cells):
        return None
    # "Concealed? (y/n)" is the column "concealed".
    headings = [key(re.sub(r"(?<=.)[(\[].*", "", cell[:80])) for cell in row.cells]
    columns: dict[str, int] = {}
    for field, names in synonyms.items():
        for name in map(key, names):
            free = [i for i, heading in enumerate(headings) if heading == name and i not in columns.values()]
            if free:
                columns[field] = free[0]
                break
    return Header(row, columns) if len(columns) >= least else None


def find_header(rows: Iterable[Row], synonyms: Synonyms, least: int = 2) -> Header | None:
    """Return the first header, under any titles: `find_header(rows, {"name": ["unit", "ship"], ...})`."""
    return next(filter(None, (header_of(row, synonyms, least) for row in rows)), None)


def yes_no(cell: str) -> bool | None:
    """Return what a tick-box cell says. An empty one says no; None means that it says something else."""
    word = cell.replace("\ufe0f", "").strip().rstrip(".!").casefold()
    return True if word in _YES else False if word in _NO else None

"""A row of a table with a header."""

from bot.core.refusals import Malformed
from bot.core.text import quoted
from bot.naval.fleet.entries import Entry
from bot.naval.fleet.words import words_of
from bot.reading import Header, Row, key, yes_no

COLUMNS = {
    "name": ["name", "unit name", "ship name", "unit", "ship", "units", "ships", "counter"],
    "type": ["type", "unit type", "ship type", "kind", "class"],
    "section": ["box", "section", "sea box", "sea box section", "box section", "box no", "box #", "sec"],
    "facing": ["facing", "face"],
    "face_down": ["face down", "flipped", "down", "fd", "disorganised", "disorganized"],
    "face_up": ["face up", "up"],
    "escort": ["escort", "escorts", "escorting", "convoy escort"],
    "def_sb": ["def sb", "defensive sb", "defensive shore bombardment", "dsb"],
    "damaged": ["damaged", "damage", "dmg"],
    "plane_range": ["range", "plane range", "cvp range", "carrier plane range", "air range", "rng"],
    "land_based": ["land based"],
    "aboard": ["aboard", "on board"],
    "convoys": ["cp", "cps", "convoy points", "convoys", "convoy", "conv", "points"],
    "count": ["count", "qty", "quantity", "amount", "number of units"],
    "status": ["status", "state", "role", "mission"],
    "notes": ["notes", "note", "comments", "comment", "remarks"],
    "zone": ["zone", "sea zone", "sea area", "area"],
    "side": ["side"],
}
_TICKS = ("face_down", "escort", "def_sb", "damaged", "land_based")
_OPPOSITES = {"face_up": "face_down", "aboard": "land_based"}
_BLANK = {"", "-", "–", "—", "n/a"}


def unread_columns(header: Header) -> list[str]:
    read = header.columns.values()
    return [cell for index, cell in enumerate(header.row.cells) if cell and index not in read]


def entry_of(header: Header, row: Row) -> Entry:
    if extra := [cell for cell in row.cells[len(header.row.cells) :] if cell]:
        raise Malformed(f"{quoted(extra[0])} is under no heading. Give its column one, or remove it")
    cells = {
        column: cell
        for column in header.columns
        if (cell := header.cell(row, column)).casefold() not in _BLANK
    }
    entry = Entry()
    if "type" in cells:
        entry.hear(list(words_of(cells["type"])))
        if entry.names:
            raise Malformed(
                f"{quoted(cells['type'])} is not a unit type. Use BB, CA, CV, SUB, NAV, CP or such"
            )
    if "name" in cells:
        _name(entry, cells["name"])
    for column in ("section", "plane_range", "count", "convoys"):
        if column in cells:
            _figure(entry, column, cells[column])
    for column in (*_TICKS, *_OPPOSITES):
        if column in cells:
            _tick(entry, column, cells[column], header.row.cell(header.columns[column]))
    if "face_up" in header.columns and "face_up" not in cells and entry.said.get("type") != "CONV":
        raise Malformed("its Face up cell is empty. Write yes or no")
    for column in ("facing", "status", "notes"):
        if column in cells:
            _status(entry, cells[column], free_text=column == "notes")
    return entry


def _name(entry: Entry, cell: str) -> None:
    words = list(words_of(cell))
    if "type" not in entry.said or [word.says for word in words] == ["points"]:
        entry.hear(words)
    elif words and words[0].says == "count":
        entry.say("count", words[0].value)
        entry.names = [rest] if (rest := cell.partition(words[0].text)[2].strip()) else []
    else:
        entry.names = [cell]


def _figure(entry: Entry, column: str, cell: str) -> None:
    words = list(words_of(cell))
    labelled = len(words) == 1 and words[0].says == {"convoys": "points"}.get(column, column)
    entry.say(column, words[0].value if labelled else cell)
    if column == "convoys" and entry.said[column]:
        entry.said.setdefault("type", "CONV")
    # Some tables give every row a count, the convoys' row too.
    if "convoys" in entry.said and entry.said.get("type") == "CONV" and entry.said.get("count") == 1:
        del entry.said["count"]


def _tick(entry: Entry, column: str, cell: str, heading: str) -> None:
    ticked = True if key(cell) == key(heading) else yes_no(cell)
    if ticked is not None:
        entry.say(_OPPOSITES.get(column, column), ticked != (column in _OPPOSITES))
    else:
        _status(entry, cell, advice=f"Write yes or no under {quoted(heading)}")


def _status(entry: Entry, cell: str, *, free_text: bool = False, advice: str = "") -> None:
    text = {"up": "face up", "u": "face up", "down": "face down", "d": "face down"}.get(key(cell), cell)
    words = list(words_of(text.replace(",", " ").replace(";", " ")))
    known = [word for word in words if word.says in (*_TICKS, "section", "plane_range")]
    if not known and (free_text or key(cell) in ("ok", "normal", "ready", "none")):
        return
    if len(known) < len(words) or not words:
        advice = advice or "Write only face up, face down, escort, Def. SB, damaged or land-based"
        raise Malformed(f"{quoted(cell)} is unclear. {advice}")
    for word in known:
        entry.say(word.says, word.value)

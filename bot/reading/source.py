"""The way in: whatever a player sent, as rows."""

from bot.core.refusals import Malformed
from bot.core.text import scrub
from bot.reading.encodings import decode
from bot.reading.formats import is_workbook, refuse_other_formats
from bot.reading.rows import MAX_FILE_BYTES, Row
from bot.reading.separators import text_rows
from bot.reading.workbook import workbook_rows


def read_rows(source: str | bytes, filename: str = "") -> list[Row]:
    """Return the rows that say something, in order, or raise Malformed with what to send instead.

    The content decides the format. The file's name only helps to word a refusal.
    """
    if len(source) > MAX_FILE_BYTES:
        raise Malformed("That is larger than 1 MiB. Send only the list itself, as text, .csv or .xlsx.")
    if isinstance(source, str):
        return text_rows(source)
    if is_workbook(source):
        return workbook_rows(source)
    refuse_other_formats(source)
    return text_rows(decode(source, filename))


def as_text(source: str | bytes, filename: str = "") -> str:
    """Return what `read_rows` accepts as text to edit, each row on the line that a problem names."""
    if isinstance(source, str):
        return source
    if not is_workbook(source):
        return "\n".join(scrub(decode(source, filename)).splitlines())
    lines: list[str] = []
    for row in workbook_rows(source):
        lines += [""] * (row.line - len(lines) - 1) + ["\t".join(row.cells)]
    return "\n".join(lines)

"""The way in: whatever a player sent, as rows."""

from bot.core.refusals import Malformed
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

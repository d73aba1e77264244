"""One message from the defender, which may hold text and several files, as one sheet."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.cordon.sheet.checks import check
from bot.cordon.sheet.entries import Entry, Reading
from bot.cordon.sheet.lines import MAX_CHARACTERS
from bot.cordon.sheet.reader import read_sheet
from bot.core.records import Record, Upload
from bot.core.text import listed, quoted
from bot.reading import as_text


class Unfetched(NamedTuple):
    """A file that was too large to fetch, or that could not be had."""

    filename: str
    why: str


class Sent(Record):
    reading: Reading
    text: str = ""  # as he wrote it, to edit
    unused: tuple[str, ...] = ()  # the other parts of the message, each with the reason
    message: int = 0  # the direct message that it came in
    cause: int = 0  # ids rise with time, so this tells which of two sheets is newer

    @property
    def afterthought(self) -> bool:
        """Whether it is a DM such as "actually 3 is concealed", which is no sheet to replace another."""
        return bool(self.message) and len(self.reading.markers) == 1 and "\n" not in self.text.strip()

    def problems(self, markers: Sequence[Entry], fakes: int | None) -> list[str]:
        """Return what is wrong in a game with that agreed number of fakes, once the markers are these."""
        return check(markers, fakes=fakes) if self.reading.whole else list(self.reading.problems)


class _Part(NamedTuple):
    filename: str | None  # None for the message's own text
    source: str | bytes
    reading: Reading

    @property
    def rank(self) -> tuple[bool, ...]:
        """A caption can look like a short list, so a file comes first unless only the text is numbered."""
        markers = self.reading.markers
        numbered = len(markers) > 1 and not self.reading.army_list
        return bool(markers), numbered, self.filename is not None

    @property
    def unused(self) -> str:
        if self.filename is None:
            return f"the text beside the file, {quoted(self.source)}."
        why = "Send it alone if it is the sheet." if self.reading.markers else self.reading.problems[0]
        return f"{quoted(self.filename)}. {why[:1].upper()}{why[1:]}"


def read_sent(text: str, files: Sequence[Upload | Unfetched] = ()) -> Sent:
    """Return the part that is the sheet. If none is, the reading has no markers, and says why."""
    parts = [_Part(None, text, read_sheet(text))] if text.strip() or not files else []
    for file in files:
        if isinstance(file, Unfetched):
            parts.append(_Part(file.filename, "", Reading(problems=(file.why,))))
        else:
            parts.append(_Part(file.filename, file.data, read_sheet(file.data, file.filename)))
    best = max(parts, key=lambda part: part.rank)
    rivals = [part for part in parts if part.rank == best.rank]
    if any(part.reading.markers != best.reading.markers for part in rivals):
        names = listed(quoted(part.filename) for part in rivals)
        return Sent(reading=Reading(problems=(f"{names} could each be the sheet. Send it as one file.",)))
    if not best.reading.markers:
        return Sent(reading=best.reading, text="" if parts[0].reading.chat else text)
    return Sent(
        reading=best.reading,
        text=as_text(best.source, best.filename or "")[: 2 * MAX_CHARACTERS],
        unused=tuple(part.unused for part in parts if part is not best),
    )

"""Several markers on one line, as a slash command's option forces."""

import re
from collections.abc import Collection
from itertools import islice, pairwise

from bot.cordon.sheet.entries import MAX_MARKERS
from bot.cordon.sheet.lines import MAX_TEXT
from bot.cordon.sheet.notes import describe, read_notes
from bot.cordon.sheet.numbers import LABEL, ORDINAL, leading, number_cell
from bot.cordon.sheet.words import is_talk

# A number inside one of these starts no marker.
_ENCLOSED = re.compile(
    r'(?<!\S)"(?:[^"]|""){1,400}+"|\((?!\d{1,3}\))[^()]{1,200}\)|\[(?!\d{1,3}\])[^\[\]]{1,200}\]'
    r"|@ ?[\d.]{1,20} ?, ?[\d.]{1,20}"
)
_NUMBER = re.compile(
    rf"(?<![^\s,;|])(?P<label>{LABEL}|m(?=\d{{1,3}} ?[-:=])|[(\[])?"
    r"(?P<numbers>(?P<first>\d{1,3})(?:(?:[-–]|, ?| ?& ?| and )\d{1,3}){0,30})"
    r"(?: ?(?P<mark>[:=)\]]|[-–—.](?= ))|(?= ))",
    re.I,
)
# "... fakes: 7, 8" at the end of a line of markers.
_ONE_LISTING = r"(?i:fakes|dummies|decoys|concealed): ?\d[-\d ,;&]*+"
_LISTING = re.compile(rf"\b(?:{_ONE_LISTING})+$")
_BEFORE_FAKE = re.compile(r" (?:fake|dumm|decoy)", re.I)
_MOST = 4 * MAX_MARKERS


def split_markers(text: str, taken: Collection[int], alone: bool) -> list[str]:
    """Return a line's markers. `taken` are the numbers that start lines; `alone` means the only line."""
    if listing := _LISTING.search(text, max(0, len(text) - MAX_TEXT)):
        before = _trimmed(text[: listing.start()])
        if (first := leading(before[:MAX_TEXT])) and first.sure and first.rest:
            return [*_split(before, taken, alone), *map(_trimmed, re.findall(_ONE_LISTING, listing[0]))]
    return _split(text, taken, alone)


def _split(text: str, taken: Collection[int], alone: bool) -> list[str]:
    masked = _ENCLOSED.sub(lambda found: f"({'_' * (len(found[0]) - 2)})", text)
    starts = _starts(text, masked, taken, alone)
    if starts[1:]:
        return [_trimmed(text[start:end]) for start, end in pairwise([*starts, len(text)])]
    first = leading(text[:MAX_TEXT])
    return _split_list(text, masked) if alone and not (first and first.sure) else [text]


def _starts(text: str, masked: str, taken: Collection[int], alone: bool) -> list[int]:
    found = list(islice(_NUMBER.finditer(masked), 5 * _MOST))
    # The first marker may share the title's line, and the rest have their own.
    alone_after_title = 2 in taken and 1 not in taken
    if len(found) < (1 if alone_after_title else 2):
        return [0]
    # After a title, as in "My markers: 1: ...", only a plain first marker will do.
    titled = (f for f in found if f["first"] == "1" and f["mark"] and _punctuated(masked, f.start(), ":.!"))
    opening = found[0] if found[0].start() == 0 else next(titled, None)
    if opening is None:
        return [0]
    bare = _style(opening) == ("", "")
    if bare and not (alone and not re.search("[,;]", masked) and re.search("(?i)fake|dummy|decoy", text)):
        return [0]
    alike = _alike(masked, opening, found)
    firsts = {int(f["first"]) for f in alike if f["numbers"] == f["first"]} | {int(opening["first"])}
    highest = max(taken, default=0) + len(alike) + 4
    starts, previous, end = [opening.start()], int(opening["first"]), opening.end()
    for candidate in alike:
        start, number = candidate.start(), int(candidate["first"])
        apart = bool(candidate["label"]) or _punctuated(masked, start, ",;|/)]")
        if not apart and "," in candidate["numbers"] and (number in firsts or number > highest):
            # In "PaK 40, 2: fake" the 40 belongs to the name.
            start = masked.index(",", start) + 1
            number, apart = int(re.findall(r"\d+", masked[start : candidate.end()])[0]), True
        likely = number == previous + 1 or (not bare and number <= highest)
        # "Pioneers, 2 - 3 squads" starts no marker if another line is marker 2.
        wanted = (apart or likely) if number not in taken else apart and _style(candidate) == _style(opening)
        if wanted and masked[end:start].strip(" ,"):
            after = describe(text[candidate.end() : candidate.end() + 80].strip())
            ordinal = candidate["mark"] == "." and ORDINAL.fullmatch(after.name.partition(":")[0])
            if (after.name or after.kind == "fake") and not (ordinal and not apart):
                starts.append(start)
                previous, end = number, candidate.end()
    return [0, *starts] if starts[0] and (starts[1:] or alone_after_title) else starts


def _alike(masked: str, opening: re.Match[str], found: list[re.Match[str]]) -> list[re.Match[str]]:
    """Return the later numbers that are written as the first is, or are set apart by punctuation."""
    later = [f for f in found if f.start() > opening.start()]
    apart = {f.start() for f in later if _punctuated(masked, f.start(), ",;")}
    marked = {
        f.start() for f in later if _style(f) == _style(opening) or (f.start() in apart and any(_style(f)))
    }
    numbers = {int(f["first"]) for f in later if f.start() in marked}
    # A bare number may be a count, so it must fill a gap among the others.
    gaps = {number - 1 for number in numbers} - numbers - {int(opening["first"])}
    plain = {f.start() for f in later if int(f["first"]) in gaps or _BEFORE_FAKE.match(masked, f.end())}
    kept = marked | (apart & plain)
    return [f for f in later if f.start() in kept]


def _style(found: re.Match[str]) -> tuple[str, str]:
    label = (found["label"] or "")[:1].lower()
    return label, "" if label else re.sub("[–—]", "-", found["mark"] or "")


def _punctuated(text: str, at: int, marks: str) -> bool:
    return text[max(0, at - 4) : at].rstrip(" -•").endswith(tuple(marks))


def _trimmed(piece: str) -> str:
    return piece.strip(" ,;|/-•").removesuffix(" and").removesuffix(".")


def _split_list(text: str, masked: str) -> list[str]:
    """Split at semicolons or else commas. Notes and further numbers stay with what they follow."""
    if is_talk(text[:MAX_TEXT]):
        return [text]
    mark = ";" if ";" in masked else r"(?<!\d),|,(?!\d)| / "
    cuts = [0, *(found.end() for found in islice(re.finditer(mark, masked), _MOST)), len(text)]
    pieces: list[str] = []
    waiting = ""
    for start, end in pairwise(cuts):
        piece = text[start:end]
        bare = _trimmed(piece)[:MAX_TEXT]
        notes = read_notes(bare)
        if number_cell(bare) and leading(text[:MAX_TEXT]):
            waiting += piece
        elif pieces and not waiting and (number_cell(bare) or not (notes.name or notes.kind == "fake")):
            pieces[-1] += piece
        else:
            pieces.append(waiting + piece)
            waiting = ""
    return [piece for piece in map(_trimmed, [*pieces, waiting]) if piece] or [text]

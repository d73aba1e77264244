"""The marker numbers on a line, told apart from ordinals, counts and calibres."""

import re
from dataclasses import dataclass

from bot.cordon.sheet.entries import MAX_MARKERS
from bot.cordon.sheet.notes import describe
from bot.cordon.sheet.words import FAKE, NOTHING, is_talk

LABEL = r"(?:(?:markers?|mkr|token|counter|маркер)\.? ?(?:#|no\.? ?)?|[#№] ?)"
# "M10" is also a tank destroyer, and "No. 4" a commando.
_WEAK_LABEL = r"(?:m(?=\d{1,3} ?[-–—:=).])|(?:no|nr|number)\.? ?)"
_TO = r" ?(?:[-–—]|\.\.|\bto\b) ?"
_AND = r"(?:, ?and | ?[,&+/] ?| and | )"
_ONE = r"#?\d{1,3}(?!\d)"
_SEVERAL = rf"{_ONE}(?:(?:{_TO}|{_AND}){_ONE}){{1,99}}"
MARK = (
    r"(?:[-=]+>|[:=)\]→|]|\.\)|[-–—]+(?= )|(?<= )[-–—]+|[–—]|[.,;](?= |$)|(?<=\d)/(?= )"
    r"|(?<= )(?-i:is|are)(?= ))"
)
ORDINAL = re.compile(r" ?(?:\w{0,20}(?:zug|kompanie|batterie)|gruppe|staffel|kp|pluton|joukkue)\b", re.I)
_MEASURE = re.compile(
    r""" ?-?(?:[x×](?![^\W\d])|(?:[cm]m|мм|pdrs?|pounders?|pr|inch|tons?|cwt|pts?|points|cal|[ap]m)\b"""
    r"""|["”″%])"""
    r"| (?:platoons|batteries|sections|troops|of)\b| [^,:(]{1,40} (?:platoons|batteries)\b",
    re.I,
)
_START = rf"(?:(?P<label>{LABEL})|(?P<weak>{_WEAK_LABEL})|[(\[](?=[\d, -]+[)\]]))?"
_LEADING_SEVERAL = re.compile(rf"{_START}(?P<numbers>{_SEVERAL}) ?(?P<mark>{MARK})?", re.I)
_LEADING = re.compile(rf"{_START}(?P<numbers>\d{{1,3}})(?!\d)(?: ?(?P<mark>{MARK}))?", re.I)
# "3.7.5cm", "4.2nd" and "7.4x" are a number and a name with the space left out. "4.2 inch" is not.
_TIGHT = re.compile(r"[-.,](?=[^\W\d]|\d{1,2}(?:[.,]\d|st\b|nd\b|rd\b|th\b|x ))")
_TRAILING = re.compile(
    rf"(?:(?: [-–—]+|[–—:=→]|[-=]>|,(?= ?{LABEL})) ?|[ (\[](?={LABEL})|(?P<bare>,? |\())(?P<label>{LABEL})?"
    rf"(?P<numbers>{_SEVERAL}|{_ONE})[)\].]?(?P<after>$|(?:, | ?[(\[@]| [-–—] | (?=[^\W\d])).*)",
    re.I,
)
_NOT_A_WORD = re.compile(r"\W")
_TAIL = 120


@dataclass(frozen=True)
class Numbering:
    """One way to read a line as marker numbers and the rest."""

    numbers: tuple[int, ...]
    rest: str
    sure: bool  # it could hardly be anything but a marker's number
    ordinal: bool = False  # "2. Zug" or "2 Platoon", unless the rest of the sheet says otherwise


def leading(text: str) -> Numbering | None:
    if several := _LEADING_SEVERAL.match(text):
        rest, numbers = text[several.end() :].strip(), expand(several["numbers"])
        listed = several["mark"] and not re.search(r"\d \d", several["numbers"])
        if numbers and (listed or _starts_as_fake(rest)):
            return Numbering(numbers, rest, sure=True)
    found = _LEADING.match(text)
    if not found:
        return None
    number, rest, mark = (int(found["numbers"]),), text[found.end() :], found["mark"]
    if (
        mark == ":"
        and re.match(r"[0-5]\d(?: ?[ap]m)?\b", rest)
        and (is_talk(text) or not _MEASURE.match(rest[2:]))
    ):
        # A time of day, or else a name such as "8:88 battery" with no space.
        return Numbering(number, rest, sure=False)
    if mark:
        ordinal = mark == "." and not found["label"] and bool(ORDINAL.match(rest))
        sure = not ordinal and not found["weak"] and mark != ","
        sure = sure and not (mark.isalpha() and not found["label"])
        return Numbering(number, rest.lstrip(" :=").removeprefix("- "), sure, ordinal)
    if not found["label"] and _MEASURE.match(rest):
        return None
    if _TIGHT.match(rest):
        return Numbering(number, rest[1:], bool(found["label"]), bool(ORDINAL.match(rest[1:])))
    if rest[:1] in ("", " "):
        ordinal = bool(re.match(r" (?:platoon|troop|section|battery|commando|взвод)\b", rest, re.I))
        return Numbering(number, rest.strip(), bool(found["label"]), ordinal)
    return None


def _starts_as_fake(text: str) -> bool:
    return bool(FAKE.match(text) or NOTHING.match(text)) and describe(text).kind == "fake"


def trailing(text: str) -> Numbering | None:
    starts = (at.start() for at in _NOT_A_WORD.finditer(text, max(0, len(text) - _TAIL)))
    matches = list(filter(None, (_TRAILING.match(text, start) for start in starts)))
    # A long list of numbers matches at each of them, and only its start matters.
    del matches[3:-4]
    for found in matches:
        name, after = text[: found.start()], found["after"]
        numbers = expand(found["numbers"])
        if not numbers or not name.strip() or (after and not _only_notes(after)):
            continue
        if found["bare"] and re.search(r"(?:@|\bat)[\d .,(]*$", name[-20:]):
            continue
        # With only a space before it, a number is part of the name: "PaK 40".
        if found["bare"] and not found["label"] and "," not in found["bare"]:
            said = describe(name)
            if said.kind != "fake" and not (said.noted and name[-1] in ")]"):
                continue
        return Numbering(numbers, name + after, sure=len((found["label"] or "").strip()) > 1)
    return None


def _only_notes(text: str) -> bool:
    return describe(f"x{text}").name == "x" or describe(text.strip(" ,")).kind == "fake"


def expand(text: str) -> tuple[int, ...]:
    """Return the numbers in "2, 6-8", or none if a range runs backwards. It stops just past the limit."""
    numbers: list[int] = []
    for first, last in re.findall(rf"(\d+)(?:{_TO}#?(\d+))?", text, re.I):
        if int(last or first) < int(first):
            return ()
        numbers += range(int(first), int(last or first) + 1)[: MAX_MARKERS + 1 - len(numbers)]
    return tuple(numbers)


def number_cell(cell: str) -> tuple[int, ...]:
    """Return the numbers in a cell that holds nothing else."""
    cell = cell.lstrip("'")
    # A spreadsheet's number format may show 7 as 7.00 or 7.0E+00.
    if re.fullmatch(r"\d{1,3}[.,]0+|\d(?:\.\d+)?[eE]\+?0*[0-2]", cell):
        figure = float(cell.replace(",", "."))
        return (int(figure),) if figure.is_integer() else ()
    found = re.fullmatch(rf"(?:{LABEL}|m|no\.? ?|\()?({_SEVERAL}|{_ONE})[.:)]?", cell, re.I)
    return expand(found[1]) if found else ()

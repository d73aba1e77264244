"""An army list: which of its lines are platoons, and how many each stands for."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.cordon.sheet import words
from bot.cordon.sheet.lines import Line, Tally
from bot.cordon.sheet.notes import Said, describe, read_notes
from bot.cordon.sheet.points import without_points
from bot.core.text import quoted

_COUNTS = ["one", "two", "three", "four", "five", "six"]
_HOW_MANY = rf"(?P<count>\d{{1,3}}|(?a:{'|'.join(_COUNTS)}))"
_SEVERAL = [
    re.compile(pattern, re.I)
    for pattern in (
        rf"{_HOW_MANY}(?: ?[x×])? platoons? of (?P<name>.+)",
        rf"{_HOW_MANY}(?: ?[x×])? (?P<name>[^:,(]*?\b(?:platoons|batteries|sections|patrols)\b.*)",
        rf"{_HOW_MANY} ?[x×] (?P<name>[^:,(]*?\b(?P<one>{words.PLATOON_WORDS})(?: ?[-–—:,(\[].*)?)",
        rf"(?P<name>[^:,(]*?\b(?:platoons|batteries|(?P<one>{words.PLATOON_WORDS}))) [x×] ?{_HOW_MANY}",
    )
]
_FAKES = re.compile(rf"(?:{_HOW_MANY} ?[x×]? )?(?P<name>\D+?)(?::? [x×]? ?(?P<after>\d{{1,3}}))?", re.I)
_LABELLED = re.compile(
    rf"(?P<label>[^\W\d]|[ivx]{{2,5}}|\d{{1,2}}(?:st|nd|rd|th)|{'|'.join(_COUNTS)}|seven|eight|nine|ten)"
    r"(?:[:.)]| [-–—=]) (?P<rest>.+)",
    re.I,
)
_TEAMS = re.compile(r"(?:\d{1,2} ?[x×]? .*\b(?:teams?|squads?)\b|(?:add|replace|upgrade|with)\b)", re.I)
# Beyond this, "4x StuG Platoon" is as likely to count the vehicles.
_MOST_ALIKE = 3


def read_army(lines: Sequence[Line], tally: Tally) -> None:
    above: Line | None = None
    units: list[tuple[Line, Said]] = []
    for index, line in enumerate(lines):
        said = line.said or describe(line.text)
        if why := None if said.kind and said.name else _no_unit(lines, index, said):
            tally.skip(line, why)
            above = None
        elif above and not said.kind and _is_part_of(above, line):
            tally.skip(line, f"part of the unit on line {above.line}")
        elif not said.kind and words.is_hq(said.name):
            tally.skip_hq(line)
            above = line
        else:
            units.append((line, said))
            above = line
    for line, said in without_points(units, tally):
        _add(line, said, tally)


def _no_unit(lines: Sequence[Line], index: int, said: Said) -> str | None:
    """Return what a line is, if it is not troops."""
    line, following = lines[index], lines[index + 1 : index + 2]
    text = line.text
    if words.TOTAL.match(text):
        return "a total"
    if words.AIR.search(text) and not words.PLATOON.search(text):
        return "aircraft, which have no marker"
    if said.kind == "fake" or line.said:
        return None
    if words.is_talk(text) or text.startswith("//") or not any(map(str.isalpha, text)):
        return "a remark"
    if words.SECTION.fullmatch(text) or words.RATING.fullmatch(text) or text.endswith(("+", "==")):
        return "a heading"
    if not words.is_unit(text) and any(words.CARDS.match(other.text) for other in lines[: index + 1]):
        return "command cards"
    if words.PLATOON.search(text) or words.COUNT.search(text) or words.is_hq(text) or said.noted:
        return None
    if words.FORMATION.search(text):
        return "the name of a formation" if _is_formation(lines, index) else None
    if text.endswith(":") or "#" in line.lead:
        return "a heading"
    heads = any(after.depth > line.depth and words.PLATOON.search(after.text) for after in following)
    apart = any(after.line > line.line + 1 or words.is_hq(after.text) for after in following)
    spaced = len(lines) > 2 and lines[2].line > lines[1].line + 1
    if heads or (index < 3 and words.TITLE.search(text) and not words.is_unit(text)):
        return "a title"
    return "a title" if index == 0 and apart and not spaced and not words.is_unit(text) else None


def _is_formation(lines: Sequence[Line], index: int) -> bool:
    """Tell a company that holds platoons from a Soviet one, which fights as a platoon."""
    line, later = lines[index], lines[index + 1 :]
    after = next((other for other in later[:3] if not words.SECTION.fullmatch(other.text)), None)
    if after is None:
        return False
    # A battalion's HQ is not that of the company listed before it.
    higher = re.search("(?i)battalion", after.text) and re.search("(?i)company", line.text)
    if (words.is_hq(after.text) and not higher) or "#" in line.lead:
        return True
    if after.depth > line.depth or line.text.endswith(":"):
        return bool(words.PLATOON.search(after.text) or words.FORMATION.search(after.text))
    if any(words.is_unit(other.text) or words.FORMATION.search(other.text) for other in lines[:index]):
        return False
    return not any(words.FORMATION.search(other.text) and not words.is_hq(other.text) for other in later)


def _is_part_of(above: Line, line: Line) -> bool:
    if words.PLATOON.search(line.text) and (words.is_hq(above.text) or not words.COUNT.match(line.text)):
        return line.depth > above.depth and not words.is_hq(above.text) and "section" in line.text.lower()
    if line.depth > above.depth:
        return not words.FORMATION.search(line.text)
    named = words.PLATOON.search(above.text) or words.FORMATION.search(above.text) or words.is_hq(above.text)
    return bool(named and line.depth == above.depth and (_TEAMS.match(line.text) or _arms(above, line)))


def _arms(platoon: Line, line: Line) -> bool:
    """Return whether a line counts what the platoon is named for, as "4x 8cm mortar" does."""
    word = words.PLATOON.search(platoon.text)
    name = platoon.text[: word.start()].casefold().split() if word else []
    counted = {part.removesuffix("s") for part in line.text.casefold().split()}
    if not name or not words.COUNT.match(line.text) or words.PLATOON.search(line.text):
        return False
    return all(part.removesuffix("s") in counted for part in name)


def _add(line: Line, said: Said, tally: Tally) -> None:
    count = 1
    fakes = _FAKES.fullmatch(line.text)
    labelled = _LABELLED.fullmatch(line.text)
    if labelled and describe(labelled["rest"]).kind == "fake":
        label = quoted(labelled["label"])
        said = Said(problem=f"has {label} for its marker. Give the markers plain numbers, as in “2: fake”.")
    elif said.kind == "fake" and "," in said.aside.partition("(")[0]:
        said = Said(problem="seems to hold several markers. Give each its own line.")
    elif fakes and describe(fakes["name"]).kind == "fake":
        count, said = _figure(fakes["count"] or fakes["after"] or "1"), describe(fakes["name"])
    elif not said.name and said.kind != "fake" and read_notes(line.text).noted:
        said = Said(problem="has a note and no platoon. Put the note on the platoon's own line.")
    elif not line.text.startswith('"'):
        name = said.name
        if several := next(filter(None, (pattern.fullmatch(name) for pattern in _SEVERAL)), None):
            count = _figure(several["count"])
            name = re.sub(r"(?i)\b(platoon|section|patrol)s\b", r"\1", several["name"], count=1)
            name = re.sub(r"(?i)\b(batter)ies\b", r"\1y", name, count=1)
            if several.groupdict().get("one") and count > _MOST_ALIKE:
                problem = f"may be {count} platoons or one of {count} teams."
                said = Said(problem=f"{problem} Write “{count} platoons of …”, or put the count in brackets.")
        said = replace(said, name=name)
    if not count:
        tally.skip(line, "it counts none")
    for _ in range(count):
        tally.add(line, said)


def _figure(count: str) -> int:
    return int(count) if count.isdecimal() else _COUNTS.index(count.lower()) + 1

"""A typed line: its headings, and where one unit ends and the next begins."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from bot.naval.fleet.entries import Entry
from bot.naval.fleet.words import BOX, Word, words_of

_NUMBERING = re.compile(r"^[0-9]{1,3}[.)] +")
# A slash command has no line breaks, so "Box 2:" can start anywhere.
_PIECE = re.compile(rf'(?:"[^"]{{1,200}}"|(?! {BOX} ?[0-9] ?:)[^,;])+', re.I)
# More than any unit needs, and it keeps a line of nothing but commas cheap.
_MAX_RUNS = 16
# "box: 3" is a label and its figure, but "4 box:" is a heading.
_LABELLED = re.compile(rf"^(?! *[0-4][ -]?{BOX} ?$).*(?:{BOX}|range|rng) ?$", re.I)
_NAMES, _TYPES = ("name", "quoted"), ("type", "kind", "points")


@dataclass
class Phrase:
    """The words of one unit or one heading, in the runs that commas make."""

    runs: list[list[Word]] = field(default_factory=list)
    heading: bool = False

    def has(self, *says: str) -> bool:
        return any(word.says in says for run in self.runs for word in run)

    @property
    def text(self) -> str:
        return ", ".join(" ".join(word.text for word in run) for run in self.runs)

    @property
    def only_words(self) -> bool:
        """Return whether it says nothing of a unit, as a title does."""
        return all(word.says in (*_NAMES, "number") for run in self.runs for word in run)

    def entry(self) -> Entry:
        entry = Entry()
        for run in self.runs:
            entry.hear(run)
        return entry


def phrases_of(line: str) -> list[Phrase]:
    phrases: list[Phrase] = []
    for piece in _pieces(_NUMBERING.sub("", line)):
        if phrases and _continues(phrases[-1], piece):
            phrases[-1].runs += piece.runs
        else:
            phrases.append(piece)
    if len(phrases) == 1 and phrases[0].has("section") and not phrases[0].has(*_NAMES, *_TYPES, "number"):
        phrases[0].heading = True
    return phrases


def _pieces(line: str) -> Iterator[Phrase]:
    for text in _PIECE.findall(line):
        before, colon, after = text.partition(":")
        if colon and not _LABELLED.search(before):
            start, rest = Phrase([list(words_of(before))], heading=True), Phrase([list(words_of(after))])
            # "Box 3: Hood BB" and "Escorts:" are headings. "Hood: BB" and "Hood BB box 3:" are units.
            if rest.runs[0]:
                sets_scene = start.has("section", "escort", "face_down", "def_sb") or _names_a_side(before)
                heads = sets_scene and not start.has(*_TYPES)
            else:
                heads = not (start.has("type") and start.has(*_NAMES))
            if heads and not start.has("points", "count"):
                yield start
                text = after
        if words := list(words_of(text)):
            yield Phrase([words])


def _continues(phrase: Phrase, piece: Phrase) -> bool:
    if phrase.heading or piece.heading or len(phrase.runs) >= _MAX_RUNS:
        return False
    if piece.has(*_TYPES):
        return not phrase.has(*_TYPES) and not (piece.has(*_NAMES) and phrase.has(*_NAMES))
    # "SUB, U-47, box 2" is one unit, but "SUB box 2, Nelson" is two.
    whole = any(len(run) > 1 or run[0].says == "points" for run in phrase.runs if Phrase([run]).has(*_TYPES))
    return not (piece.has(*_NAMES) and phrase.has(*_TYPES) and (whole or phrase.has(*_NAMES)))


def _names_a_side(text: str) -> bool:
    return side_in(text) is not None and len(text.split()) == 1


def side_in(text: str) -> str | None:
    """Return the one side that a title names, if it does."""
    sides = {word.casefold()[:2] for word in re.findall(r"\b(?:axis|allie[sd])\b", text, re.I)}
    return None if len(sides) != 1 else "axis" if "ax" in sides else "allies"

"""The points and page numbers in an army list, which are no part of a platoon's name."""

import re
from collections.abc import Sequence
from dataclasses import replace

from bot.cordon.sheet import words
from bot.cordon.sheet.lines import Line, Tally
from bot.cordon.sheet.notes import Said

_LABELLED = re.compile(
    r"(?: [-–—]|,)? ?[(\[]?\b\d{1,4} ?(?:pts?|points)\b\.?[)\]]?| ?\(p(?:g|age)?\.? ?\d{1,3}\)", re.I
)
_BARE = re.compile(r"(?P<name>.*?\S)(?P<mark> [-–—=] |[:,] | ?[(\[]| ?[.…]{2,} ?| )(?P<figure>\d{1,4})[)\]]?")
# With no total, a list whose figures are all below this may be counting teams, or numbering its platoons.
_SURELY_POINTS = 20


def without_points(units: Sequence[tuple[Line, Said]], tally: Tally) -> list[tuple[Line, Said]]:
    """Return the units with their names alone. A name in quotation marks is kept whole."""
    names = {
        index: _LABELLED.sub("", said.name).strip() or said.name
        for index, (line, said) in enumerate(units)
        if said.name and not line.text.startswith('"')
    }
    bare = {index: found for index, name in names.items() if (found := _BARE.fullmatch(name))}
    if len(bare) == len(names) > 1 and _are_points(list(bare.values()), tally):
        names = {index: found["name"] for index, found in bare.items()}
        figures = ", ".join(found["figure"] for found in bare.values())
        tally.skip(Line(units[min(bare)][0].line, figures), "the figure that ends each line, taken as points")
    return [(line, replace(said, name=names.get(i, said.name))) for i, (line, said) in enumerate(units)]


def _are_points(ends: list[re.Match[str]], tally: Tally) -> bool:
    """Tell "Mortar Platoon 125" from "PaK 40", and from "Platoon 21" beside "Platoon 22"."""
    figures = [int(end["figure"]) for end in ends]
    apart = sum(end["mark"] != " " or bool(words.PLATOON.fullmatch(end["name"].split()[-1])) for end in ends)
    in_a_row = sorted(figures) == list(range(min(figures), min(figures) + len(figures)))
    priced = max(figures) >= _SURELY_POINTS or any(words.TOTAL.match(line.text) for line in tally.skipped)
    return apart * 2 >= len(ends) and priced and not in_a_row

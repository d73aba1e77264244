"""A marker's place on the table, as in “@ 20,54”."""

import re

from bot.cordon.sheet.entries import Position
from bot.core.refusals import Malformed

_UNIT = r"""(?: ?(cm\b|in(?:ch(?:es)?)?\b(?! [^\W\d])|["”″]|''))?"""


def _pair(decimal: str, between: str) -> str:
    figure = rf"(\d{{1,4}}(?:{decimal}\d{{1,12}})?){_UNIT}"
    return rf"(?:x ?[=:] ?)?{figure}(?:{between})(?:y ?[=:] ?)?{figure}(?![.,]?\d|\w)"


# A comma is a decimal one only when something else divides x from y, and no words follow.
_PAIRS = [_pair("[.,]", " ?[;/x×] ?|,? ") + r"(?! (?!concealed)\w)", _pair(r"\.", " ?[,;/x×] ?| ")]
_AT = r"(?:@|\b(?:at|pos|position):?(?= )|\b(?=x ?[=:][^y]{1,20}y ?[=:]))"
_PLACES = [re.compile(rf"{_AT} ?(?P<open>\()?{pair}(?(open)\){_UNIT})", re.I) for pair in _PAIRS]
_UNREAD = re.compile(r"(?<!<)@ ?\(?-?\d")  # "<@1>" is how Discord writes a mention


def split_position(text: str) -> tuple[Position | None, str]:
    """Return the position in a line, and the line without it."""
    position = None
    if found := next(filter(None, (place.search(text) for place in _PLACES)), None):
        _, x, x_unit, y, *later_units = found.groups()
        units = {unit.lower() == "cm" for unit in (x_unit, *later_units) if unit}
        if len(units) > 1:
            raise Malformed("has a position in both inches and centimetres. Use one unit.")
        position = Position(
            x=float(x.replace(",", ".")),
            y=float(y.replace(",", ".")),
            unit=("cm" if True in units else "in") if units else None,
        )
        text = f"{text[: found.start()]}\0{text[found.end() :]}"
    if _UNREAD.search(text):
        raise Malformed("has a position that Picket cannot read. Write one x,y, as in “@ 20,54”.")
    return position, text

"""Picket's markup as Discord's markdown, with everything else made inert."""

import re

from bot.core.text import BOLD, CODE, MENTIONED, SMALL

_SPECIAL = re.compile(r"[\\*_~`|\[]")
_LINE_START = re.compile(rf"^([ \t{SMALL}{BOLD}]*)(?:([#>+-])|([0-9]+)(?=[.)] ))", re.MULTILINE)
# Backslashes do not stop mentions, timestamps, links or invites, but a zero-width space does.
_LIVE = re.compile(r"<(?=\S)|@(?=[\w!&])|:(?=//)|discord(?=(?:app)?\.\w+/)", re.IGNORECASE)


def _inert(text: str) -> str:
    return _LIVE.sub("\\g<0>\u200b", _SPECIAL.sub(r"\\\g<0>", text))


def _line_start(found: re.Match[str]) -> str:
    return f"{found[1]}\\{found[2]}" if found[2] else f"{found[1]}{found[3]}\u200b"


def to_markdown(text: str) -> str:
    pieces = text.split(CODE)
    pieces[::2] = map(_inert, pieces[::2])
    pieces[1::2] = ("`" + piece.replace("`", "'") + "`" for piece in pieces[1::2])
    text = _LINE_START.sub(_line_start, "".join(pieces))
    return MENTIONED.sub(r"<@\1>", text).replace(BOLD, "**").replace(SMALL, "-# ")


def length(text: str) -> int:
    """Count as the strictest of Discord's clients does."""
    return len(text.encode("utf-16-le")) // 2


def clip(text: str, most: int) -> str:
    if length(text) <= most:
        return text
    return text.encode("utf-16-le")[: 2 * most - 2].decode("utf-16-le", "ignore") + "…"

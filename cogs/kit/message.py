"""The one function that every message passes through: it owns escaping, length and mentions."""

import io
from collections.abc import Sequence
from typing import Any

import discord

from bot.core.records import Json
from bot.core.text import lines, plain
from cogs.kit.markdown import clip, length, to_markdown

MAX_CONTENT = 2000
_PER_EMBED = 2950  # two of them stay under the 6,000 for a message


class _Rows(discord.ui.View):
    """Stopped at once, so that discord.py keeps no state and sets no timeout: presses come back by id."""

    def __init__(self, rows: list[Json]) -> None:
        super().__init__(timeout=None)
        self._rows = rows
        self.stop()

    def to_components(self) -> list[Json]:
        return self._rows


def _pages(text: str, most: int) -> list[str]:
    pages = [""]
    for line in text.split("\n"):
        if length(pages[-1]) + length(line) >= most and pages[-1]:
            pages.append("")
        pages[-1] += line + "\n"
    return pages


def render(
    text: str,
    tail: str = "",
    *,
    rows: list[Json] | None = None,
    ping: Sequence[int] = (),
    files: Sequence[tuple[str, bytes]] = (),
) -> dict[str, Any]:
    """Return the arguments for a send. Text too long for a message goes in embeds, and then in a file."""
    content, embeds, attached = to_markdown(lines(text, tail)), [], list(files)
    if length(content) > MAX_CONTENT:
        content = to_markdown(tail)
        if length(content) > MAX_CONTENT:
            # Mentions ping only from the content, and they come last.
            text, content = lines(text, tail), "\n".join(_pages(content, MAX_CONTENT // 2)[-2:])
        pages = _pages(to_markdown(text), _PER_EMBED)
        if len(pages) > 2 or any(length(page) > _PER_EMBED for page in pages):
            attached.append(("in-full.txt", plain(text).encode()))
            content = lines("This is too long for a message, so it is attached in full.", content)
        embeds = [discord.Embed(description=clip(page, _PER_EMBED)) for page in pages[:2] if page.strip()]
    users = [discord.Object(player) for player in ping]
    message: dict[str, Any] = {
        "content": clip(content, MAX_CONTENT) or None,
        "allowed_mentions": discord.AllowedMentions(
            everyone=False, roles=False, replied_user=False, users=users
        ),
    }
    if embeds:
        message["embeds"] = embeds
    if rows:
        message["view"] = _Rows(rows)
    if attached:
        message["files"] = [discord.File(io.BytesIO(data), name) for name, data in attached]
    return message


def as_edit(message: dict[str, Any]) -> dict[str, Any]:
    """Return a rendered message as the arguments that replace an earlier one whole."""
    edit = {"embeds": [], "view": None, "attachments": message.get("files", [])} | message
    edit.pop("files", None)
    return edit

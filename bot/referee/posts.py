"""A public message as the outbox keeps it: ready to send after any restart."""

from typing import Any

from bot.core.records import Record


class Post(Record):
    step: int
    part: int
    text: str
    tail: str = ""  # the prompt, which stays in the message itself however long the text is
    ping: tuple[int, ...] = ()
    rows: list[dict[str, Any]] = []  # its buttons and selects
    topic: int | None = None  # whose buttons they are, by its place among the table's prompts
    closes: tuple[int, ...] = ()  # the topics whose earlier cards it outdates
    roller: int | None = None  # if it shows a roll: whose command made it,
    gist: str = ""  # and what that command was

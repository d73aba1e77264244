"""A simulated player, who types, taps and fills forms in."""

import re
from collections.abc import Awaitable, Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from bot.cli.demo.shown import Seen, Shown
from bot.cli.demo.typed import Mistyped, read_line
from bot.core.records import Json
from bot.core.text import listed, quoted

if TYPE_CHECKING:
    from bot.cli.demo.simulator import Club


class Person:
    def __init__(self, club: "Club", user: Any, member: Any, channel: Any) -> None:
        self.club, self.user, self.member, self.channel = club, user, member, channel
        self.id: int = user.id
        self.name: str = user.name
        self._form: tuple[Any, Any] | None = None

    def at(self, channel: Any) -> "Person":
        """Return the same member, typing in another channel."""
        return Person(self.club, self.user, self.member, channel)

    def sees(self) -> list[Shown]:
        """Return the bot's messages that this person can read, here and by direct message."""
        return self.club.visible(self)

    async def say(self, line: str) -> Seen:
        name, options = read_line(line, self.club.bot.tree, self._named, read_file)
        return await self.slash(name, **options)

    def _named(self, name: str) -> "Person":
        people = {known.casefold(): person for known, person in self.club.people.items()}
        if name.casefold() not in people:
            raise Mistyped(f"Nobody here is called {quoted(name)}. Choose {listed(self.club.people, 'or')}.")
        return people[name.casefold()]

    async def slash(self, name: str, /, **options: Any) -> Seen:
        """A file is given as (name, bytes), and a player as a Person."""
        return await self._act(self.member, self.member.slash(self.channel, name, **_handles(options)))

    async def suggestions(self, name: str, option: str, typed: str = "", /, **filled: Any) -> list[Json]:
        choices: list[Json] = await self.member.autocomplete(self.channel, name, option, typed, **filled)
        return choices

    async def dm(self, text: str = "", *files: tuple[str, bytes]) -> Seen:
        attachments = self.club.env.backend.store_attachments(self.user.dm_channel.id, files)
        return await self.club.watch(self.user.send_dm(text, attachments=attachments))

    async def edit_dm(self, text: str) -> Seen:
        last = [message for message in self.user.dm_channel.history() if message.author.id == self.id][-1]
        return await self.club.watch(self.user.edit(last, text))

    async def press(self, label: str, on: Shown | None = None) -> Seen:
        """Press the newest button with that label, or whose label starts so."""
        message, button = self._control(on, lambda control: _names(label, control.get("label", "")), label)
        return await self.use(message, button)

    async def pick(self, *labels: str, on: Shown | None = None) -> Seen:
        """Choose in the newest select that has all of those options."""
        message, menu = self._control(on, lambda control: bool(_values(control, labels)), listed(labels))
        return await self.use(message, menu, _values(menu, labels))

    async def use(self, on: Shown, control: Json, values: Sequence[str] = ()) -> Seen:
        """Send a press as a client would, even one whose screen is out of date."""
        data = {"custom_id": control["custom_id"], "component_type": control["type"]}
        data |= {"values": list(values)} if control["type"] == 3 else {}
        return await self._act(*self.club.send_press(self, on, data))

    async def fill(self, **values: Any) -> Seen:
        """Submit the form that is open. A field that is not given keeps what it shows."""
        if self._form is None:
            raise Mistyped("No form is open.")
        actor, shown = self._form
        fields, entered = Seen([], shown.modal).fields, _handles(values)
        if unknown := entered.keys() - fields.keys():
            raise Mistyped(f"The form has no {listed(unknown, 'or')}. It has {listed(fields)}.")
        for name, field in fields.items():
            given = entered.pop(name, None)
            if field["type"] == 3 and given is not None:
                labels = [
                    str(one).strip() for one in (given if isinstance(given, list) else str(given).split("|"))
                ]
                if labels and not _values(field, labels):
                    raise Mistyped(f"{name} must be {listed((o['label'] for o in field['options']), 'or')}.")
                given = _values(field, labels)
            elif field["type"] == 3:
                given = [option["value"] for option in field["options"] if option.get("default")]
            elif field["type"] == 4:
                given = field.get("value") if given is None else str(given)
            elif isinstance(given, str):
                given = read_file(given) if field["type"] == 19 else self._named(given.lstrip("@")).member
            if given:
                entered[name] = [given] if field["type"] == 5 else given
            elif field["required"]:
                raise Mistyped(f"The form needs {name}.")
        return await self._act(actor, actor.submit_modal(shown, entered))

    async def _act(self, actor: Any, action: Awaitable[Any]) -> Seen:
        async def noting_forms() -> Any:
            result = await action
            self._form = (actor, result) if result.modal else None
            return result

        return await self.club.watch(noting_forms())

    def _control(self, on: Shown | None, fits: Callable[[Json], bool], wanted: str) -> tuple[Shown, Json]:
        offered = []
        for message in [on] if on else reversed(self.club.visible(self, with_controls=True)):
            offered += [*message.buttons, *(option for menu in message.selects.values() for option in menu)]
            if control := next(filter(fits, message.controls), None):
                return message, control
        raise Mistyped(
            f"{self.name} is not offered {quoted(wanted)}, only: {listed(offered[:40]) or 'nothing'}."
        )


def _names(typed: str, label: str) -> bool:
    return bool(re.match(rf"{re.escape(typed)}(?![0-9A-Za-z])", label, re.IGNORECASE))


def _values(menu: Json, labels: Sequence[str]) -> list[str]:
    """Return the values of the options with those labels or values, or nothing unless all are there."""
    options, values = menu.get("options", []), []
    for label in labels:
        exact = [option for option in options if label in (option["label"], option["value"])]
        values += [option["value"] for option in exact or options if exact or _names(label, option["label"])][
            :1
        ]
    return values if len(values) == len(labels) else []


def _handles(values: Json) -> Json:
    return {name: value.member if isinstance(value, Person) else value for name, value in values.items()}


def read_file(path: str) -> tuple[str, bytes]:
    try:
        return Path(path).name, Path(path).expanduser().read_bytes()
    except OSError as error:
        raise Mistyped(f"{path} cannot be read: {error.strerror}.") from None

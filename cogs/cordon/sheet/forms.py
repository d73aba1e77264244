"""The fields of the forms that send and change a sheet."""

from collections.abc import Callable, Sequence

from bot.cordon.sheet import Entry, Skipped
from bot.core.commands import Command
from bot.core.offers import Choice, Field, Offer
from cogs.cordon.sheet.wording import marker_name
from cogs.kit.buttons import MAX_CHOICES
from cogs.kit.forms import MAX_TEXT
from cogs.kit.markdown import length


def fits(text: str) -> bool:
    return length(text) <= MAX_TEXT


def sheet_form(command: Command, text: str = "", *, urgent: bool = False) -> Offer:
    """Return the button for a form of text or a file. Text too long for it comes back by `as_file`."""
    value = text if fits(text) else ""
    hint = "A marker to a line, as in “1: Rifles (concealed)” and “2: fake”. Or an army list with no numbers."
    fields = (
        Field("text", "Your sheet", "text", hint=hint, value=value),
        Field("file", "Or a file", "file", hint=".txt, .csv or .xlsx"),
    )
    label = "Edit" if value else "Send sheet"
    return Offer("edit", label, command, tone="go" if urgent else "plain", form=fields, steady=True)


def as_file(text: str) -> tuple[tuple[str, bytes], ...]:
    return () if fits(text) else (("sheet-to-edit.txt", text.encode()),)


def marker_picks(
    label: str, hint: str, entries: Sequence[Entry], chosen: Callable[[Entry], bool]
) -> tuple[Field, ...]:
    """Return as many selects as these markers need: four hold a full sheet."""
    pages = [entries[start : start + MAX_CHOICES] for start in range(0, len(entries), MAX_CHOICES)]
    return tuple(
        Field(
            "numbers",
            f"{label}, {page[0].number} to {page[-1].number}" if pages[1:] else label,
            "pick",
            hint=hint,
            choices=tuple(
                Choice(str(e.number), f"{e.number}: {marker_name(e)}", "", chosen(e)) for e in page
            ),
            most=MAX_CHOICES,
        )
        for page in pages
    )


def skipped_picks(skipped: Sequence[Skipped]) -> tuple[Field, ...]:
    ranked = sorted(enumerate(skipped), key=lambda pair: not pair[1].hq)[:MAX_CHOICES]
    choices = tuple(
        Choice(str(index), line.text, f"line {line.line}", index == ranked[0][0]) for index, line in ranked
    )
    kinds = (
        Choice("platoon", "A platoon", "It counts toward your fakes", chosen=True),
        Choice("team", "A lone team", "It earns no fakes"),
    )
    return (
        Field("line", "Skipped line", "pick", required=True, choices=choices),
        Field("as_a", "It is", "pick", required=True, choices=kinds),
    )

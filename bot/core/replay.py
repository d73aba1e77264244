"""Folding stored steps into a table."""

from collections.abc import Iterable, Sequence

from bot.core.events import Step
from bot.core.game import Game
from bot.core.happenings import Undone
from bot.core.table import S, Table


def undone_in(steps: Iterable[Step]) -> set[int]:
    events = (event for step in steps for event in step.events)
    return {number for event in events if isinstance(event, Undone) for number in event.steps}


def state_without(game: Game[S], steps: Iterable[Step], undone: set[int]) -> S:
    state = game.state()
    for step in steps:
        if step.number not in undone:
            for event in step.moves():
                event.apply(state)
    return state


def replay(table: Table[S], steps: Sequence[Step]) -> Table[S]:
    """Bring a table up to date. It must be new, or a snapshot taken no earlier than the latest undo."""
    undone = undone_in(steps)
    for step in steps:
        for event in step.events:
            table.apply(event, step.cause, undone=step.number in undone)
        table.steps = step.number
    return table

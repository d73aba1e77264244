"""Events in words. The same words make the cards and the log."""

from collections.abc import Sequence
from typing import Any

from bot.core import happenings as h
from bot.core.events import Event, GameEvent
from bot.core.free_roll import FreeRolled
from bot.core.reminders import MAX_REMINDERS, Reminded, RemindersSet
from bot.core.text import bold, code, counted, lines, listed, small
from cogs.kit.front import Front


def tell_all(front: Front[Any], events: Sequence[Event]) -> str:
    # An attempt may reuse a roll for each side, which needs saying once.
    reused = [event for event in events if isinstance(event, h.Reused)]
    return lines(*(tell(front, event) for event in events if event not in reused[1:]))


def roll_numbers(rolls: Sequence[int]) -> list[str]:
    return [f"roll{'s' * (len(rolls) > 1)} {listed(rolls)}"] if rolls else []


def tell(front: Front[Any], event: Event) -> str:
    match event:
        case GameEvent():
            return front.tell(event)
        case h.Seated():
            return small(f"{event.player.name} plays {front.sides[event.side]}.")
        case h.Unseated(by=None):
            return f"{event.player.name} no longer plays {front.sides[event.side]}."
        case h.Unseated(by=by) if by:
            return f"{by.name}, a server manager, took away the seat of {event.player.name}."
        case h.Practising():
            return f"This is a {bold('practice')} game: one player has both sides."
        case h.Ended():
            return f"{bold('The game is over.')} {event.why}".strip()
        case h.SeedSealed():
            return small(f"Dice seal {code(event.seal)}")
        case h.SeedOpened():
            return small(f"Dice seed opened {code(event.seed)}")
        case h.Reused():
            return "This attempt was undone before, so it keeps its dice."
        case h.Proposed(proposal=proposal):
            return proposal.asking
        case h.Settled(agreed=True):
            return small(f"{event.by.name} agreed.")
        case h.Settled():
            answer = "withdraws" if event.withdrawn else "says no to"
            return f"{event.by.name} {answer} the request to {event.summary}."
        case h.Undone():
            dice = " The dice are kept for when the same attempt is made again." if event.kept else ""
            return f"{bold('Taken back')}: step{'s' * (len(event.steps) > 1)} {listed(event.steps)}.{dice}"
        case h.Exported():
            return f"The game was exported.\n{small('Fingerprint ' + code(event.fingerprint))}"
        case h.Restored():
            return (
                f"{bold('The host restored this game from a backup.')} Anything played after the backup "
                "is lost, rolls included, so compare /game log with this channel. The dice have a new seed."
            )
        case RemindersSet(hours=hours):
            return f"Reminders are on, after {hours:g} h of waiting." if hours else "Reminders are off."
        case Reminded():
            return f"Reminder {event.count} of {MAX_REMINDERS}: this {front.title} game is waiting."
        case FreeRolled():
            return _free_roll(event)
    return ""


def _free_roll(event: FreeRolled) -> str:
    modifier = f"{event.modifier:+}" if event.modifier else ""
    faces = ", ".join(str(die.face) for die in event.dice)
    if event.need is None:
        result = f"total {event.total}"
    else:
        each = f", with {modifier} on each die" if modifier else ""
        result = f"{counted(event.successes, 'success', 'successes')} needing {event.need}+{each}"
    reason = f" for {event.reason}" if event.reason else ""
    dice = f"{len(event.dice)}d{event.faces}{modifier}"
    return lines(f"{event.by} rolled {dice}{reason}: {faces}", bold(result.capitalize()))

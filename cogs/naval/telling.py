"""Naval events in words, for cards and the log."""

from bot.core.events import GameEvent
from bot.core.text import bold, code, counted, lines, small
from bot.naval import campaign as c
from bot.naval import events as e
from bot.naval.results import PortAttacked, Worked
from bot.naval.rules import enemy_of
from bot.naval.words import MOST_NAMED, NAME, THEIR, does, flipped, names, place_of, stated, unit_line
from cogs.naval.result_card import ONE_MUST_TURN, tell_roll


def tell(event: GameEvent) -> str:
    match event:
        case Worked():
            return tell_roll(event)
        case e.Declared():
            return _declared(event)
        case e.ZoneNamed():
            return f"{event.zone} is a new zone in this game."
        case e.Stated():
            return f"{does(event.by, 'records')} for {bold(event.zone)}: {stated(event.figures)}."
        case e.OrderWaits():
            return f"{does(event.side, 'answers')} by standing order, so the search stands."
        case e.Withdrawn():
            return f"{does(event.side, 'withdraws')} the search in {event.zone}. No unit flips."
        case e.RoundCalled():
            return f"{does(event.side, 'calls')} for another round in {bold(event.zone)}."
        case e.Stopped():
            return f"The intercepted {THEIR[event.side]} force stops in {bold(event.zone)}."
        case e.Cleared():
            what = f"the {THEIR[event.side]} facts" if event.side else "all facts"
            return f"{does(event.by, 'clears')} {what} in {bold(event.zone)}."
        case e.FleetChanged():
            return _fleet(event)
        case PortAttacked():
            sides = (event.side, enemy_of(event.side))
            return lines(
                f"{THEIR[event.side]} port attack on {event.port}",
                *(bold(f"{NAME[side]} rolled {event.dice[side].face}") for side in sides),
                "A port attack has no flips and no search modifier (N20). Work out surprise from these dice.",
            )
        case c.Started():
            example = code("/search zone:FaroesGap flip:2")
            return f"{bold('Naval search is ready.')} Tap below, or type {example}."
        case c.ImpulseBegun():
            return lines(
                f"{bold(f'Turn {event.turn}, impulse {event.impulse}.')} "
                "The weather is cleared, SUBs are committed, and nobody is surprised.",
                f"Back from Def. SB, face down in section 0: {names(event.returned)}." * bool(event.returned),
            )
        case c.TurnBegun():
            return lines(
                f"{bold(f'Turn {event.turn}.')} All units are face up, weather and sections are cleared, "
                "and convoys are unconfirmed.",
                small("Named units stay listed. /fleet set gives them this turn's sections."),
            )
        case c.RulesChanged():
            return f"{bold('Settings changed')}: {c.switched(event.changes)}."
    return ""


def _declared(event: e.Declared) -> str:
    round_, flip = event.round, event.flip
    searches = bold(f"{does(round_.first, 'searches', 'search')} {event.zone}")
    again = f" again (round {round_.number})" * (round_.number > 1)
    changed = [figure for figure in event.figures if figure.was is not None]
    return lines(
        f"{searches}{again}, flipping {flipped(flip)}.",
        ONE_MUST_TURN * (round_.number == 1 and not flip.count and not flip.units),
        "A TRS or AMPH starts the search and adds nothing (N3)." * (len(flip.units) > flip.count),
        f"Changed: {stated(changed)}." * bool(changed),
    )


def _fleet(event: e.FleetChanged) -> str:
    units, whose = event.units, f"{THEIR[event.side]} fleet in {bold(event.zone)}"
    named = names(unit.name for unit in units)
    placed = "; ".join(f"{unit_line(unit)} in {place_of(unit)}" for unit in units[:MOST_NAMED])
    points = sum(unit.convoys for unit in units)
    listing = counted(sum(unit.type != "CONV" for unit in units), "unit")
    return {
        "listed": f"{whose}: {listing} and {counted(points, 'convoy point')}. /zone show lists them.",
        "changed": f"{whose}: {placed}.",
        "gone": f"Gone from the {whose}: {named}.",
        "left": f"{named} leaves the {whose}.",
        "arrived": f"Joining the {whose}: {placed}.",
        "mission": f"Coastal mission from the {whose}: {named}. "
        "Now face down in section 0, which helps the enemy's search.",
    }[event.how]

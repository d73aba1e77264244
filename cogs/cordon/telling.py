"""Events in words, for cards and the log."""

from bot.cordon.correcting import MarkerCorrected, TryCorrected
from bot.cordon.ending import Decided, SheetOpened
from bot.cordon.force import ForceSet
from bot.cordon.locking import Locked
from bot.cordon.losses import Destroyed
from bot.cordon.measures import shown_point
from bot.cordon.objectives import ObjectivePlaced
from bot.cordon.revealing import BrokeCover
from bot.cordon.roles import CompanyNamed, RolesSet
from bot.cordon.rules import ATTACKER, DEFENDER, FIRST_CLAIM_TURN, skill_name
from bot.cordon.shooting import Bombarded, TeamActed
from bot.cordon.starting import SkillSet, Started
from bot.cordon.tries import Approached, Tried
from bot.cordon.turns import TurnBegan
from bot.core.events import GameEvent
from bot.core.text import bold, counted, lines, small
from cogs.cordon import telling_setup as setup
from cogs.cordon import telling_spots as spots

_CLOSED = "The Movement step is over: no more tries this turn."
_ACTIONS = {
    "shoots": "shoots",
    "assaults": "assaults",
    "stormtroops": "makes a Stormtrooper move",
    "re-rolls": "re-rolls a Motivation test",
}


def tell(event: GameEvent) -> str:
    match event:
        case Tried():
            return spots.tried(event)
        case Approached():
            return spots.approached(event)
        case TryCorrected():
            return spots.corrected(event)
        case BrokeCover():
            return spots.broke_cover(event)
        case TurnBegan():
            return _turn(event)
        case Started():
            return setup.started(event)
        case CompanyNamed():
            return f"{event.player}'s company is {bold(event.company)}."
        case RolesSet():
            return setup.roles_set(event)
        case SkillSet():
            return f"The attacking company is {bold(skill_name(event.skill))}."
        case ObjectivePlaced():
            return f"The {event.side} places an objective at {bold(shown_point(event.at, event.unit))}."
        case Locked():
            return setup.locked(event)
        case ForceSet():
            return setup.force_set(event)
        case MarkerCorrected():
            at = f", at {shown_point(event.at, event.unit)}" if event.at else ""
            cover = "concealed" if event.concealed else "not concealed"
            return f"{bold('Corrected')}: marker {event.marker} is {cover}{at}."
        case Bombarded():
            return lines(_bombarded(event), _CLOSED * event.closes_movement)
        case TeamActed():
            target = f"{' at' * (event.action == 'shoots')} marker {event.marker}" if event.marker else ""
            return lines(
                f"{event.team.name} {bold(_ACTIONS[event.action])}{target}.", _CLOSED * event.closes_movement
            )
        case Destroyed():
            return _destroyed(event)
        case Decided():
            return _decided(event)
        case SheetOpened():
            return _sheet(event, surrender=False)
    raise TypeError(f"{event.tag} has no words")


def _turn(event: TurnBegan) -> str:
    began = f"The {event.side}'s turn {event.turn} begins."
    if event.side == DEFENDER and event.turn >= FIRST_CLAIM_TURN - 1:
        return f"{began}\n{bold('Hidden platoons do not contest an objective')} (C25)."
    if event.side == ATTACKER and event.turn >= FIRST_CLAIM_TURN:
        return f"{began} Holding an objective now wins the battle (C23)."
    return began


def _bombarded(event: Bombarded) -> str:
    if event.name is None:
        return f"The attacker fires {bold('smoke')}, centred on marker {event.marker}. Smoke reveals nothing."
    return f"The attacker bombards {event.name} (marker {event.marker}) with {bold(event.ammo)}."


def _destroyed(event: Destroyed) -> str:
    side = DEFENDER if event.marker else ATTACKER
    what = f"{event.name} (marker {event.marker})" if event.marker else event.name or "an attacking platoon"
    count = f"The {side} has lost {counted(event.losses, 'platoon')}."
    cost = "A lone team does not count as a loss." if event.lone_team else count
    return f"{bold('Destroyed')}: {what}. {cost}"


def _decided(event: Decided) -> str:
    result = event.result
    loser = DEFENDER if result.winner == ATTACKER else ATTACKER
    why = {
        "objective": "The attacker began the turn holding an objective.",
        "time": f"Time is called with {'an' if result.winner == ATTACKER else 'no'} objective held.",
        "concession": f"The {loser} concedes.",
        "broken": f"The {loser}'s company has broken.",
    }[result.how]
    won = f"{bold(f'The {result.verdict}')}, {result.cost}."
    return lines(
        why, won, _sheet(event, surrender=result.winner == ATTACKER and result.how in ("objective", "time"))
    )


def _sheet(event: SheetOpened, *, surrender: bool) -> str:
    rows = []
    for reveal in event.sheet:
        hidden = reveal.marker in event.hidden and reveal.kind != "fake"
        notes = ["lone team"] * (reveal.kind == "team")
        notes += ["surrenders" if surrender else "never found"] * hidden
        rows.append(
            f"• {reveal.marker}: {reveal.name or 'fake'}" + (f" ({', '.join(notes)})" if notes else "")
        )
    return lines(bold("The whole sheet"), *rows, small("/game export gives a file that proves it."))

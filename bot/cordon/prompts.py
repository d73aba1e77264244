"""Who acts next, and exactly what they may do. All of it comes from the public table."""

from functools import cache

from bot.cordon.ending import Claim, may_claim
from bot.cordon.fields import pick, skill_field
from bot.cordon.forms import FormName, OpenForm
from bot.cordon.measures import reach, typed_point
from bot.cordon.objectives import next_to_place, objective_offer
from bot.cordon.roles import NameCompany, TakeRole
from bot.cordon.rules import ATTACKER, COMPANIES, DEFENDER, NO_ROLL_RANGE
from bot.cordon.spotting import Spot
from bot.cordon.starting import Decline, SetSkill, may_decline
from bot.cordon.state import Battle, runs
from bot.cordon.tries import close_to
from bot.cordon.turns import Next
from bot.core.offers import Offer, Prompt
from bot.core.table import Table
from bot.core.text import bold, lines

_COMPANY = pick("company", "", {company: company.capitalize() for company in COMPANIES})
_ROLES = (
    Offer("company", "My company is…", NameCompany.partial(), pick=_COMPANY, steady=True),
    Offer("attack", "I attack", TakeRole(role=ATTACKER)),
    Offer("defend", "I defend", TakeRole(role=DEFENDER)),
)
SKILL = Offer("skill", "The attacker's skill is…", SetSkill.partial(), pick=skill_field("", required=True))
_DECLINE = Offer("decline", "Decline the game", Decline(), steady=True)
_BEGIN = Offer("next", "Start turn 1", Next())
_END = {side: Offer("next", "End turn", Next(), side) for side in (ATTACKER, DEFENDER)}
_CLAIM = Offer("claim", "Claim objective", Claim(), ATTACKER)


@cache
def _form(name: FormName, label: str, *, main: bool = False) -> Offer:
    side = DEFENDER if name == "reveal" else ATTACKER
    return Offer(name, label, OpenForm(form=name), side, "go" if main else "plain")


def prompt(table: Table[Battle]) -> Prompt:
    state = table.state
    decline = (_DECLINE,) if may_decline(table) else ()
    skill = (SKILL,) if state.skill is None else ()
    if state.phase == "roles":
        text = f"{bold('Who attacks?')} Both pick your company type (Defensive Battle), or simply agree."
        awaited = tuple(side for side in table.seats if side not in state.companies)
        return Prompt(text, awaited, (*_ROLES, *decline))
    if state.phase == "setup":
        text = f"{bold('Defender')}: send me your sheet by direct message, or tap Send sheet."
        side = next_to_place(state)
        objective = (objective_offer(state, side),) if side else ()
        return Prompt(text, (DEFENDER,), (*objective, *decline, *skill))
    if state.phase in ("new", "over"):
        return Prompt()
    can_spot = bool(table.seats[DEFENDER]) and any(marker.shown is None for marker in state.markers.values())
    text, offers = _fighting(state, can_spot)
    if can_spot and state.spotter and (close := close_to(state, state.spotter[1])):
        team, origin = state.spotter
        within = reach(NO_ROLL_RANGE, state.terms.unit)
        markers = f"marker{'s' * bool(close[1:])} {runs(close)}"
        text = lines(f"{team} is within {within} of {markers}, and needs no roll (C12).", text)
        spot = Spot(marker=close[0], team=team, origin=typed_point(origin))
        offers.insert(0, Offer("nearby", "Spot what is nearby", spot, ATTACKER, "go"))
    return Prompt(text, (DEFENDER if state.phase == DEFENDER else ATTACKER,), (*offers, *decline))


def _fighting(state: Battle, can_spot: bool) -> tuple[str, list[Offer]]:
    standing = any(marker.on_table for marker in state.markers.values())
    spot = [_form("spot", "Spot…", main=True)] * can_spot
    close = [_form("close", f"Within {reach(NO_ROLL_RANGE, state.terms.unit)}…")] * can_spot
    team = _form("team", "Team acts…")
    if state.phase == "recon":
        text = f"{bold('Reconnaissance round')}: recon teams move, and the attacker's may then spot."
        return text, [*spot, *close, *[_form("reveal", "Defender moves…")] * standing, _BEGIN]
    if state.phase == DEFENDER:
        reveal = [_form("reveal", "Fire or move…", main=True)] * standing
        return f"{bold(f'Turn {state.turn}, defender')}: reveal before you fire or move.", [
            *reveal,
            _END[DEFENDER],
            *close,
            team,
        ]
    text = f"{bold(f'Turn {state.turn}, attacker')}: "
    if state.shooting:
        text, spot = (
            f"{text}shooting and assaults.",
            [*close, *[_form("aircraft", "Aircraft spots…")] * can_spot],
        )
    else:
        text += "move and spot, then shoot."
    return text, [
        *spot,
        *[_form("bombard", "Bombard…")] * standing,
        team,
        *[_CLAIM] * may_claim(state),
        _END[ATTACKER],
        *[_form("reveal", "Defender fires…")] * standing,
    ]

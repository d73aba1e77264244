"""The set-up in words: the terms, the roles, the checklist and the lock."""

from bot.cordon.force import ForceSet
from bot.cordon.locking import Locked
from bot.cordon.measures import reach
from bot.cordon.roles import RolesSet
from bot.cordon.rules import ASSUMED_SKILL, DEPLOYMENT_DEPTH, FIRST_CLAIM_TURN, skill_name
from bot.cordon.starting import Started
from bot.cordon.state import runs
from bot.cordon.terms import Terms
from bot.core.text import bold, code, counted, lines, shorten, small


def terms(agreed: Terms, skill: int | None) -> str:
    company = f"is {skill_name(skill)}" if skill else f"is assumed to be {skill_name(ASSUMED_SKILL)}"
    parts = [f"The table is {agreed.size}.", f"The attacking company {company}."]
    if agreed.fakes is not None:
        parts.append(f"The sheet has an agreed {counted(agreed.fakes, 'fake')}.")
    return " ".join(parts + ["The defender approves every try."] * agreed.approve)


def started(event: Started) -> str:
    return lines(bold("Cordon & Search"), terms(event.terms, event.skill))


def roles_set(event: RolesSet) -> str:
    attacker, defender = reversed(event.players) if event.swap else event.players
    roles = f"{bold(attacker)} attacks and {bold(defender)} defends."
    if event.dice:
        pairs = zip(event.dice[::2], event.dice[1::2], strict=True)
        rolls = ", then ".join(f"{first.face} against {second.face}" for first, second in pairs)
        roles = f"Equal companies, so {event.players[0]} rolls against {event.players[1]}: {rolls}.\n{roles}"
    elif event.companies:
        attacking, defending = reversed(event.companies) if event.swap else event.companies
        roles = f"Defensive Battle: {defending} defends against {attacking}.\n{roles}"
    return lines(
        roles,
        "• The attacker picks a short table edge.",
        "• Each places an objective, the defender first. Telling me where is optional.",
        "• The defender places the markers in the far half, and locks the sheet. "
        "A concealed platoon must fit wholly inside its terrain feature.",
        f"• The attacker deploys within {reach(DEPLOYMENT_DEPTH, event.unit)} of their edge and goes first.",
        f"From turn {FIRST_CLAIM_TURN}, the attacker wins by starting a turn holding an objective. "
        "Hidden platoons do not contest one.",
    )


def locked(event: Locked) -> str:
    numbers = [marker.number for marker in event.markers]
    concealed = [marker.number for marker in event.markers if marker.concealed]
    return lines(
        f"{bold('The sheet is locked')} with {counted(len(numbers), 'marker')}: {runs(numbers)}.",
        f"Concealed: {runs(concealed) or 'none'}.",
        "Map shows their positions." if any(marker.at for marker in event.markers) else None,
        f"The attacker now deploys within {reach(DEPLOYMENT_DEPTH, event.unit)} of their edge.",
        small(f"Sheet seal {code(event.seal)}"),
    )


def force_set(event: ForceSet) -> str:
    names = shorten(", ".join(team.name for team in event.teams), 300)
    return f"The attacker lists {bold(counted(len(event.teams), 'team'))}: {names}"

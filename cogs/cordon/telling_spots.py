"""Tries and reveals in words. A failed try has nothing to tell but its public facts."""

from bot.cordon.correcting import TryCorrected
from bot.cordon.measures import Unit, reach, shown_point
from bot.cordon.revealing import BrokeCover
from bot.cordon.rules import DEPLOYMENT_CIRCLE, LONG_RANGE, NO_ROLL_RANGE, SKILLS, skill_name, spotting_total
from bot.cordon.state import Attempt, Reveal
from bot.cordon.tries import Approached, Tried
from bot.core.text import bold, lines

_PREPARED = f"{bold('Dug In')} and {bold('Gone to Ground')}"


def tried(event: Tried) -> str:
    attempt = event.attempt
    return lines(_sum(attempt, event.unit), _outcome(attempt, event.reveal, event.unit), _cost(event))


def corrected(event: TryCorrected) -> str:
    attempt = event.attempt
    outcome = "The reveal stands." if event.stands else _outcome(attempt, event.reveal, event.unit)
    return lines(f"{bold('Corrected')}, with the same die:", _sum(attempt, event.unit), outcome)


def approached(event: Approached) -> str:
    where = f" at {shown_point(event.origin, event.unit)}" if event.origin else ""
    return lines(
        f"{event.team.name}{where} is within {reach(NO_ROLL_RANGE, event.unit)}: "
        f"{bold('spotted with no roll')}, and at no cost to the team.",
        _spotted(event.reveals, event.unit),
    )


def broke_cover(event: BrokeCover) -> str:
    does = "fires a barrage" if event.because == "barrage" else event.because
    stance = f"still {bold('Dug In')}, but no longer Gone to Ground"
    if not event.dug_in:
        stance = "neither Dug In nor Gone to Ground"
    if not event.reveal:
        return f"{bold(event.name)} (marker {event.marker}) {does}: {stance}."
    first = "moves" if event.because == "moves" else "fires"
    return lines(
        f"{_identity(event.reveal)}, and it {does}: {stance}.",
        f"Before it {first}: {_deploy([event.reveal], event.unit, 'deploy')}",
    )


def _sum(attempt: Attempt, unit: Unit) -> str:
    where = f"({attempt.range})"
    if attempt.origin:
        where = f"from {shown_point(attempt.origin, unit)}, {attempt.range} away,"
    who = f"{attempt.team.name} at marker {attempt.marker} {where}"
    if attempt.needed is None:
        return f"{who} needs no roll, and has its try back."
    far = attempt.range.far
    parts = [f"{skill_name(attempt.skill) if attempt.skill in SKILLS.values() else 'skill'} {attempt.skill}"]
    parts += ["concealed +1"] * attempt.concealed + [f"over {reach(LONG_RANGE, unit)} +1"] * far
    parts += ["recon -1"] * attempt.recon
    total = spotting_total(attempt.skill, concealed=attempt.concealed, far=far, recon=attempt.recon)
    limit = "a 6 always spots" if total > attempt.needed else "a 1 always fails"
    capped = f" That adds up to {total}, but {limit}." * (total != attempt.needed)
    return f"{who} {bold(f'needs {attempt.needed}+, rolled {attempt.die.face}')}: {', '.join(parts)}.{capped}"


def _outcome(attempt: Attempt, reveal: Reveal | None, unit: Unit) -> str:
    return _spotted((reveal,), unit) if reveal else f"Marker {attempt.marker} {bold('stays hidden')}."


def _cost(event: Tried) -> str:
    team = event.attempt.team
    if event.free:
        return "The try costs the team nothing in turn 1."
    if team.kind != "aircraft":
        command = " It has no Motivation re-roll until its next turn." * (team.kind == "company-command")
        return f"That team may not shoot, assault or make a Stormtrooper move this turn.{command}"
    if not event.reveal:
        return "The aircraft may not attack it this turn, even if another team spots it."
    return (
        "The aircraft has nothing to attack."
        if event.reveal.kind == "fake"
        else "The aircraft may attack it."
    )


def _identity(reveal: Reveal) -> str:
    return f"Marker {reveal.marker} is {bold(reveal.name)}{' (a lone team)' * (reveal.kind == 'team')}"


def _spotted(reveals: tuple[Reveal, ...], unit: Unit) -> str:
    real = [reveal for reveal in reveals if reveal.kind != "fake"]
    return lines(
        *(f"Marker {r.marker} is a {bold('fake')}. Remove it." for r in reveals if r.kind == "fake"),
        *(f"{_identity(reveal)}, {_PREPARED}." for reveal in real),
        _deploy(real, unit, "For each, deploy" if real[1:] else "Deploy") if real else None,
    )


def _deploy(reveals: list[Reveal], unit: Unit, verb: str) -> str:
    """C18."""
    if all(reveal.kind == "team" for reveal in reveals):
        how = f"{verb} the team on the marker."
    else:
        how = (
            f"{verb} the command team on the marker, "
            f"and the rest within {reach(DEPLOYMENT_CIRCLE, unit)} of it "
            "and no further forward, unless they cannot fit."
        )
    if any(reveal.concealed for reveal in reveals):
        how += f" {'A concealed one' if reveals[1:] else 'It'} must stay inside its terrain feature."
    return how

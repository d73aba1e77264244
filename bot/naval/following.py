"""Carrying a correction into what a zone remembers, without overwriting anything newer."""

from bot.naval.fleet import Fleet, with_convoys
from bot.naval.rules import SIDES
from bot.naval.scene import DERIVED, FOR_AN_IMPULSE, Force, Scene
from bot.naval.state import Latest


def followed(now: Scene, old: Latest, new: Latest) -> Scene:
    """Return the scene with each fact that still stands as the old roll left it taken from the new."""
    if old.since == "turn":
        return now
    was, true = (latest.attempt.aftermath(latest.before, latest.working) for latest in (old, new))
    changes: dict[str, object] = {
        side: _force(now.of(side), was.of(side), true.of(side), FOR_AN_IMPULSE if old.since else ())
        for side in SIDES
    }
    if not old.since and now.given_weather == was.given_weather:
        changes["given_weather"] = true.given_weather
    if now.convoys_given == was.convoys_given:
        changes["convoys_given"] = true.convoys_given
    return now.but(**changes)


def _force(now: Force, was: Force, true: Force, lapsed: tuple[str, ...]) -> Force:
    if bool(now.fleet) != bool(was.fleet):
        return now
    # Units that have been changed since speak for themselves.
    kept = {"fleet", *lapsed, *(DERIVED if now.fleet != was.fleet else ())}
    force = now.but(**{fact: value for fact, value in true if fact not in kept and _same(fact, now, was)})
    if not now.fleet:
        return force
    fleet = _units(now.fleet, was.fleet, true.fleet)
    if force.convoys != now.convoys:
        fleet = with_convoys(fleet, force.convoys or 0)
    # Units that are still listed are somewhere, even if they were not there for that roll.
    return force.but(fleet=fleet, box=force.box or None) if fleet else force.with_fleet(fleet)


def _same(fact: str, now: Force, was: Force) -> bool:
    return bool(getattr(now, fact) == getattr(was, fact))


def _units(now: Fleet, was: Fleet, true: Fleet) -> Fleet:
    untouched, by_name = set(now) & set(was), {unit.name: unit for unit in true}
    return tuple(by_name.get(u.name, u) if u in untouched and u.type != "CONV" else u for u in now)

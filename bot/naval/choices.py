"""The ways to flip, each with what it buys."""

from bot.core.offers import Choice, Field, Note, Offer
from bot.core.text import bold, lines, listed, small
from bot.naval.attempt import Round
from bot.naval.fleet import eligible, ineligible
from bot.naval.flipping import Flipping, starters
from bot.naval.rules import (
    SIDES,
    STORMS,
    Facts,
    Settings,
    Side,
    Weather,
    chance_to_find,
    enemy_of,
    modifier_for,
)
from bot.naval.rules import worthwhile_flips as worthwhile
from bot.naval.scene import Scene
from bot.naval.state import Zone
from bot.naval.stating import BOX_HINT
from bot.naval.words import NAME, THEIR, names, percent, place_of, scene_lines, unit_notes

PER_SELECT = 25
SELECTS = 5


def facts_now(zone: Zone, scene: Scene, round_: Round) -> dict[Side, Facts]:
    """Return both sides' facts, with the flip of any open declaration."""
    flips = {round_.first: zone.declared.flip} if zone.declared else {}
    return {side: round_.facts(scene, side, flips.get(side)) for side in SIDES}


def flip_offers(
    command: Flipping, scene: Scene, round_: Round, side: Side, facts: dict[Side, Facts], settings: Settings
) -> list[Offer]:
    """Return a button for the fewest flips and for each step gained, and a form for anything else."""
    own, enemy, kind = facts[side], facts[enemy_of(side)], round_.kind
    offers = []
    for flips in worthwhile(own, enemy, scene.weather, settings, kind, least=int(round_.starts(side))):
        flipped = own.flipping(flips)
        label = f"Flip {flips}: {modifier_for(flipped, enemy, scene.weather, settings, kind) or 'no bonus'}"
        if (chance := chance_to_find(flipped, enemy, scene.weather, settings, kind)) is not None:
            label += f", {percent(chance)}"
        label += " (helps the enemy)" if flipped.exposed and kind == "search" else ""
        offers.append(Offer(f"flip{flips}", label, command.but(flip=flips), side, "go"))
    form = [
        Field("flip", "Units to flip", required=True),
        *([] if scene.of(side).derives("box") else [Field("box", "Your sections", hint=BOX_HINT)]),
        Field("my_convoys", f"{THEIR[side]} convoy points"),
        Field("enemy_convoys", f"{THEIR[enemy_of(side)]} convoy points"),
        *(
            []
            if scene.of(side).fleet
            else [Field("my_facedown", "Your units already face down in section 0")]
        ),
    ]
    return [*offers, Offer("other", "Other number…", command, side, form=tuple(form))]


def unit_offers(command: Flipping, scene: Scene, round_: Round, side: Side) -> list[Offer]:
    force = scene.of(side)
    able = {unit.name for unit in eligible(force.fleet, scene.weather, subs_held=bool(force.subs_held))}
    idle = starters(scene, side) if round_.starts(side) else []
    choices = []
    for unit in force.fleet:
        if unit.name in able or unit.name in idle:
            notes = [place_of(unit), *unit_notes(unit), *["adds nothing"] * (unit.name in idle)]
            notes += ["helps the enemy"] * (unit.section == 0)
            choices.append(Choice(unit.name, unit.name, ", ".join(notes)))
    pages = [tuple(choices[start : start + PER_SELECT]) for start in range(0, len(choices), PER_SELECT)]
    if len(pages) == 1:
        pick = Field("units", "", "pick", required=True, choices=pages[0], most=PER_SELECT)
        return [Offer("units", "Or choose the units to flip", command, side, pick=pick)]
    form = tuple(
        Field("units", f"Units from {page[0].label}", "pick", choices=page, most=PER_SELECT)
        for page in pages[:SELECTS]
    )
    return [Offer("units", "Tick units…", command, side, form=form)] if form else []


def cannot_flip(scene: Scene, side: Side) -> str:
    force = scene.of(side)
    reasons: dict[str, list[str]] = {}
    for name, why in ineligible(force.fleet, scene.weather, subs_held=bool(force.subs_held)).items():
        reasons.setdefault(why, []).append(name)
    told = (f"• {names(units, len(units))} – {_briefly(why)}" for why, units in reasons.items())
    return lines(f"{THEIR[side]} units that cannot flip:", *told) if reasons else ""


def _briefly(why: str) -> str:
    """Return a reason without the verb that ties it to one unit."""
    return why.removeprefix("is ").removeprefix("has ")


def flip_page(
    command: Flipping, zone: Zone, scene: Scene, round_: Round, side: Side, settings: Settings
) -> Note:
    facts = facts_now(zone, scene, round_)
    what = "answer" if zone.declared else f"round {round_.number}" if round_.number > 1 else round_.kind
    crowded = (facts[side].eligible or 0) > PER_SELECT * SELECTS
    text = lines(
        bold(f"{zone.name}: {THEIR[side]} {what}"),
        scene_lines(scene, facts, settings),
        cannot_flip(scene, side),
        f"{NAME[side]}: how many units do you flip?",
        legend(facts[side], scene.weather),
        small(f"The form holds {PER_SELECT * SELECTS} units. Name others with /search units.") * crowded,
    )
    offers = flip_offers(command, scene, round_, side, facts, settings)
    return Note(text, (*offers, *unit_offers(command, scene, round_, side)), zone.topic)


def legend(own: Facts, weather: Weather) -> str:
    shows = ["your modifier", *["your chance to find"] * (own.sections is not None)]
    # With counts only, nothing else keeps a player from counting aircraft.
    grounded = f" No aircraft can flip in a {weather} (N12)." * (weather in STORMS and own.eligible is None)
    return small(f"Each button shows {listed(shows)}.{grounded}")

"""Which settings, whether on or off, had a hand in a result."""

from bot.naval.rules.base import Setting, Settings, Weather
from bot.naval.rules.facts import Facts
from bot.naval.rules.finding import Roll
from bot.naval.rules.modifier import Kind, convoy_units
from bot.naval.rules.sections import possible_search_numbers, search_number


def affecting_roll(
    own: Facts, enemy: Facts, roll: Roll, weather: Weather, settings: Settings, kind: Kind = "search"
) -> set[Setting]:
    """Return the settings that would have changed a term of one side's roll, or what it includes."""
    affecting: set[Setting] = set()
    if roll.numbers is None:
        lowest, highest = possible_search_numbers(weather, settings.option_27)
        _, otherwise = possible_search_numbers(weather, not settings.option_27)
        air_differs = (roll.result > highest) != (roll.result > otherwise)
        reaches_zero = roll.result <= lowest
    else:
        air_differs = any(
            section.cv and search_number(section, weather, not settings.option_27).air != number.air
            for section, number in zip(own.held or (), roll.numbers, strict=True)
        )
        reaches_zero = roll.convoys_kept_out or 0 in roll.included
    if air_differs:
        affecting.add("option_27")
    if reaches_zero and own.guards_convoys:
        affecting.add("escort_rule")
    if kind == "search" and own.earlier_flips:
        affecting.add("earlier_flips_count")
    if kind == "interception" and (enemy.face_down or convoy_units(enemy.convoys, weather)):
        affecting.add("interception_counts_enemy")
    return affecting

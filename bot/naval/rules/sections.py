"""A section of the sea box, its air, and its search number (N13)."""

from functools import lru_cache
from typing import Literal

from pydantic import Field

from bot.naval.rules.base import BASE, Frozen, Weather

MAX_RANGE = 30


class Section(Frozen):
    number: int = Field(ge=0, le=BASE.highest_section)
    nav: bool = False
    cv: bool = False  # undamaged
    plane_range: int = Field(default=0, ge=0, le=MAX_RANGE)  # of the best plane aboard; 0 if none is known


class SearchNumber(Frozen):
    """A section's search number, term by term."""

    section: int
    weather: int = 0
    air: int = 0
    # "cv" with no bonus is a carrier whose plane's range nobody gave, which is worth a word on the card.
    air_from: Literal["nav", "cv", "plane"] | None = None

    @property
    def total(self) -> int:
        return self.section + self.weather + self.air


def plane_bonus(plane_range: int) -> int:
    """Return Option 27's bonus for a carrier plane."""
    return max((bonus for least, bonus in BASE.plane_bonus if plane_range >= least), default=0)


@lru_cache(maxsize=1024)
def search_number(section: Section, weather: Weather, option_27: bool) -> SearchNumber:
    """Return the section's number, less bad weather, plus its best air bonus."""
    air = 0
    source: Literal["nav", "cv", "plane"] | None = None
    if weather not in BASE.no_air_in:
        if section.cv:
            air = plane_bonus(section.plane_range) if option_27 else BASE.cv_bonus
            source = "plane" if option_27 and section.plane_range else "cv"
        if section.nav and air < BASE.nav_bonus:
            air, source = BASE.nav_bonus, "nav"
    return SearchNumber(section=section.number, weather=BASE.weather[weather], air=air, air_from=source)


def possible_search_numbers(weather: Weather, option_27: bool) -> tuple[int, int]:
    """Return the lowest and the highest search number that any side could have."""
    best = Section(number=BASE.highest_section, nav=True, cv=True, plane_range=MAX_RANGE)
    return BASE.weather[weather], search_number(best, weather, option_27).total

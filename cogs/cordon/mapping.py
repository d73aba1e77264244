"""/cordon map: the battle as the table picture's view."""

from collections.abc import Mapping
from functools import partial
from typing import ClassVar

from bot.cordon.locking import locked_sheet, may_see_sheet
from bot.cordon.measures import Point, convert
from bot.cordon.rules import DEPLOYMENT_CIRCLE, DEPLOYMENT_DEPTH
from bot.cordon.state import Battle, Marker
from bot.core.commands import Command
from bot.core.offers import Offer
from bot.core.play import Play
from cogs.cordon.status import moment
from cogs.cordon.table_picture import draw_table
from cogs.cordon.table_view import Look, MarkerView, TableView
from cogs.kit.front import Screen


class ShowMap(Command, tag="cordon.map"):
    kind: ClassVar = "cordon"
    looks: ClassVar = True
    after_end: ClassVar = True
    share: bool = False

    def decide(self, play: Play[Battle]) -> Screen:
        names = {}
        if not self.share and may_see_sheet(play):
            names = {entry.number or 0: entry.name or "fake" for entry in locked_sheet(play)}
        draw = partial(draw_table, table_view(play.state, names))
        if self.share:
            return Screen(f"The table: {moment(play.state).lower()}.", draw=draw, share=True)
        text = "Your own copy, which names every marker." if names else "The table, as everyone knows it."
        return Screen(
            text, (Offer("share", "Post the public map", ShowMap(share=True), steady=True),), draw=draw
        )


def _look(marker: Marker) -> Look:
    if marker.shown is None:
        return Look.CONCEALED if marker.concealed else Look.HIDDEN
    return Look.DESTROYED if marker.destroyed else Look.REVEALED if marker.on_table else Look.FAKE


def table_view(state: Battle, secret_names: Mapping[int, str]) -> TableView:
    """Return the public view, or the defender's if given the hidden markers' names."""
    terms = state.terms

    def inches(at: Point) -> Point:
        return convert(at[0], terms.unit, "in"), convert(at[1], terms.unit, "in")

    markers = tuple(
        MarkerView(
            marker.number,
            _look(marker),
            marker.shown.name if marker.shown else secret_names.get(marker.number),
            inches(marker.at) if marker.at else None,
            marker.number in state.just_revealed
            and marker.on_table
            and bool(marker.shown and marker.shown.kind == "platoon"),
        )
        for marker in state.markers.values()
    )
    width, length = inches((terms.width, terms.length))
    return TableView(
        markers,
        tuple(map(inches, state.objectives.values())),
        subtitle=moment(state),
        private=bool(secret_names),
        centimetres=terms.unit == "cm",
        width=width,
        length=length,
        attacker_depth=DEPLOYMENT_DEPTH,
        circle_radius=DEPLOYMENT_CIRCLE,
    )

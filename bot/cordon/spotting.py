"""/spot: C9 to C15. Nothing here looks under a marker until it has been found."""

from bot.cordon.measures import Point, Range, reach, shown_point
from bot.cordon.ranging import distance_to
from bot.cordon.rules import (
    ASSUMED_SKILL,
    ATTACKER,
    DEFENDER,
    DIE_FACES,
    NO_ROLL_RANGE,
    Skill,
    skill_name,
)
from bot.cordon.seals import look_under
from bot.cordon.state import Attempt, Battle, Marker, MarkerNumber, Team, TeamKind, runs
from bot.cordon.teams import TeamName, fresh, kind_label, kind_named, named_team
from bot.cordon.tries import Approached, Tried, close_to, needs
from bot.cordon.turns import InTurn, fight_for
from bot.core.consent import require_consent
from bot.core.events import MAIN
from bot.core.names import key
from bot.core.offers import Offer, Question
from bot.core.play import Play
from bot.core.refusals import Illegal
from bot.core.text import listed


class Spot(InTurn, tag="cordon.spot"):
    marker: MarkerNumber
    team: TeamName
    range: str | None = None
    origin: str | None = None  # typed as `from`
    skill: Skill | None = None
    recon: bool | None = None
    # Answers to the questions below.
    new: bool = False
    different: bool = False
    confirmed: bool = False
    every: bool = False

    def gist(self) -> object:
        return self.marker, key(self.team)

    def decide(self, play: Play[Battle]) -> None:
        state = play.state
        fight_for(play, ATTACKER)
        marker = state.standing(self.marker)
        if marker.shown:
            raise Illegal(
                f"There is no need: {marker.title} is already on the table. Choose a hidden marker."
            )
        if not play.table.seats[DEFENDER]:
            raise Illegal(
                "Nobody sits as the defender, so nothing can be spotted. Wait for them to /game join."
            )
        kind = kind_named(self.team)
        team = Team(name=kind_label(kind), kind=kind) if kind else self._named(state)
        distance, origin = distance_to(state, marker, team, self.range, self.origin, self.but)
        if distance.close and team.kind != "aircraft":
            self._approach(play, team, distance, origin)
        else:
            self._try(play, marker, team, kind, distance, origin)

    def _named(self, state: Battle) -> Team:
        team = named_team(state, self.team, self.but, new=self.new)
        if key(team.name) in state.teams:
            return team
        return Team(name=team.name, kind=team.kind or ("recon" if self.recon else None), skill=self.skill)

    def _approach(self, play: Play[Battle], team: Team, distance: Range, origin: Point | None) -> None:
        """C12: at any time, and at no cost."""
        state, unit = play.state, play.state.terms.unit
        close = close_to(state, origin) if origin else [self.marker]
        if not self.confirmed:
            self._ask_to_confirm(state, team, close)
        numbers = close if self.every else [self.marker]
        if state.terms.approve:
            where = f"at {shown_point(origin, unit)}" if origin else f"at range {distance}"
            summary = (
                f"spot marker{'s' * bool(numbers[1:])} {runs(numbers)} with no roll: {team.name} {where}"
            )
            require_consent(play, summary + self._beginning(state), opens_sheet=True, topic=MAIN)
        self.begin_if_agreed(play)
        reveals = tuple(look_under(play, number) for number in numbers)
        play.record(
            Approached(
                team=team, range=None if origin else distance, origin=origin, reveals=reveals, unit=unit
            )
        )

    def _ask_to_confirm(self, state: Battle, team: Team, close: list[int]) -> None:
        within = reach(NO_ROLL_RANGE, state.terms.unit)
        text = f"Within {within}, marker {self.marker} is spotted with no roll (C12). That cannot be undone."
        offers = [Offer("confirm", "Confirm", self.but(confirmed=True), tone="danger")]
        if close[1:]:
            text += (
                f"\nMarkers {runs(close)} are {'all' if close[2:] else 'both'} within {within} of that point."
            )
            label = f"Confirm all {len(close)}" if close[2:] else "Confirm both"
            offers.append(Offer("all", label, self.but(confirmed=True, every=True), tone="danger"))
        if state.phase == "recon" and not self._is_recon(team):
            offers.append(Offer("begin", "Start turn 1 and confirm", self.but(confirmed=True, begin=True)))
        raise Question(text, *offers)

    def _try(
        self,
        play: Play[Battle],
        marker: Marker,
        team: Team,
        kind: TeamKind | None,
        distance: Range,
        origin: Point | None,
    ) -> None:
        state, recon = play.state, self._is_recon(team)
        self._check_time(state, team)
        # Starting turn 1 gives every team its try back (C14).
        current = state.model_copy(update={"tries": {}}) if self._beginning(state) else state
        if kind:
            self._check_different(current, kind)
            team = fresh(current, kind)
        elif earlier := current.tries.get(key(team.name)):
            raise Illegal(
                f"{team.name} has had its one try this turn, at marker {earlier.marker} (C10). "
                "Use another team."
            )
        skill = (
            self.skill or team.skill or (ASSUMED_SKILL if team.kind == "aircraft" else state.company_skill)
        )
        needed = needs(team, skill, distance, concealed=marker.concealed, recon=recon)
        assert needed
        if state.terms.approve:
            facts = f"{skill_name(skill)}{', recon' * recon}, range {distance}"
            summary = f"try marker {marker.number} with {team.name} ({facts}), needing {needed}+"
            require_consent(play, summary + self._beginning(state), opens_sheet=True, topic=MAIN)
        self.begin_if_agreed(play)
        [die] = play.roll(f"marker {marker.number}", DIE_FACES, side=ATTACKER)
        attempt = Attempt(
            marker=marker.number,
            team=team,
            skill=skill,
            recon=recon,
            concealed=marker.concealed,
            range=distance,
            origin=origin,
            die=die,
            needed=needed,
            found=die.face >= needed,
        )
        reveal = look_under(play, marker.number) if attempt.found else None
        play.record(Tried(attempt=attempt, reveal=reveal, free=state.phase == "recon", unit=state.terms.unit))

    def _is_recon(self, team: Team) -> bool:
        return team.kind == "recon" if self.recon is None else self.recon

    def _beginning(self, state: Battle) -> str:
        return ", starting turn 1" if self.begin and state.phase == "recon" else ""

    def _check_time(self, state: Battle, team: Team) -> None:
        aircraft = team.kind == "aircraft"
        only_close = f"Only a team within {reach(NO_ROLL_RANGE, state.terms.unit)} can spot now (C12)."
        if state.phase == DEFENDER:
            raise Illegal(f"It is the defender's turn, and tries are made in your own (C9). {only_close}")
        if state.shooting and not aircraft:
            raise Illegal(
                f"You have started shooting, so this turn's Movement step is over (C9). {only_close}"
            )
        if aircraft or not self._is_recon(team):
            unknown = (
                [Offer("recon", "It is a recon team", self.but(recon=True))] if team.kind is None else []
            )
            self.ask_to_begin(state, "only recon teams may try (C14)", *unknown)

    def _check_different(self, state: Battle, kind: TeamKind) -> None:
        """A kind stands for a fresh team. There is seldom a second aircraft, so that is always asked."""
        same = [
            attempt.team.name
            for attempt in state.tries.values()
            if attempt.team.kind == kind and (attempt.marker == self.marker or kind == "aircraft")
        ]
        if same and not self.different:
            what = "to spot" if kind == "aircraft" else f"marker {self.marker}"
            raise Question(
                f"{listed(same[-5:])} already tried {what} this turn, and each has one try (C10). "
                "Is this a different team?",
                Offer("different", "Yes, a different team", self.but(different=True), tone="go"),
            )

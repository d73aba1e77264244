"""What attacking teams do besides spotting: /bombard (C16) and /force team (C11, C13)."""

from typing import Literal

from bot.cordon.rules import ATTACKER, DEFENDER
from bot.cordon.state import Attempt, Battle, MarkerNumber, Team
from bot.cordon.teams import TeamName, kind_label, kind_named, named_team, remember
from bot.cordon.turns import InTurn, fight_for
from bot.core.events import GameEvent
from bot.core.names import key
from bot.core.offers import Offer, Question
from bot.core.play import Play
from bot.core.refusals import Illegal, Malformed
from bot.core.text import code

Ammo = Literal["smoke", "explosive"]
Action = Literal["shoots", "assaults", "stormtroops", "re-rolls"]

_FORBIDDEN = {"shoots": "shoot", "assaults": "assault", "stormtroops": "make a Stormtrooper move"}


class Bombarded(GameEvent, tag="cordon.bombarded"):
    marker: int
    name: str | None  # None while it is hidden
    ammo: Ammo
    closes_movement: bool

    def apply(self, state: Battle) -> None:
        state.shooting = True


class TeamActed(GameEvent, tag="cordon.team_acted"):
    team: Team
    action: Action
    marker: int | None
    closes_movement: bool

    def apply(self, state: Battle) -> None:
        state.shooting |= self.closes_movement
        remember(state, self.team)


class Bombard(InTurn, tag="cordon.bombard"):
    marker: MarkerNumber
    ammo: Ammo

    def decide(self, play: Play[Battle]) -> None:
        state = play.state
        fight_for(play, ATTACKER)
        marker = state.standing(self.marker)
        if state.phase == DEFENDER:
            raise Illegal("It is the defender's turn. Bombard in your own.")
        if self.ammo != "smoke" and not marker.shown:
            raise Question(
                f"Marker {self.marker} has not been spotted, so only smoke may be fired at it (C16).",
                Offer("smoke", "Fire smoke", self.but(ammo="smoke")),
            )
        self.ask_to_begin(state, "nobody fires before turn 1")
        self.begin_if_agreed(play)
        name = marker.shown.name if marker.shown else None
        play.record(
            Bombarded(marker=self.marker, name=name, ammo=self.ammo, closes_movement=not state.shooting)
        )


class TeamAct(InTurn, tag="cordon.team_act"):
    team: TeamName
    action: Action
    marker: MarkerNumber | None = None
    new: bool = False
    different: bool = False

    def decide(self, play: Play[Battle]) -> None:
        state = play.state
        fight_for(play, ATTACKER)
        team = self._team(state)
        self._check_target(state)
        self.ask_to_begin(state, "teams only move and spot")
        self.begin_if_agreed(play)
        closes = state.phase == ATTACKER and self.action != "re-rolls" and not state.shooting
        play.record(TeamActed(team=team, action=self.action, marker=self.marker, closes_movement=closes))

    def _team(self, state: Battle) -> Team:
        kind = kind_named(self.team)
        if kind is None:
            team = named_team(state, self.team, self.but, new=self.new)
            self._check_able(state, team)
            if (attempt := state.tries.get(key(team.name))) and (cost := self._cost(state, attempt)):
                raise Illegal(f"{cost} Choose another team.")
            return team
        team = Team(name=kind_label(kind), kind=kind)
        self._check_able(state, team)
        costs = [self._cost(state, attempt) for attempt in state.tries.values() if attempt.team.kind == kind]
        if costs and all(costs) and not self.different:
            raise Question(
                f"{costs[-1]} Is this a different team?",
                Offer("different", "Yes, a different team", self.but(different=True)),
            )
        return team

    def _cost(self, state: Battle, attempt: Attempt) -> str | None:
        """Return why a team that has tried may not do this. The reconnaissance round is free (C14)."""
        name = attempt.team.name
        if state.phase == "recon":
            return None
        if self.action == "re-rolls":
            return f"{name} tried to spot, so it has no Motivation re-roll until its next turn (C11)."
        if state.phase == DEFENDER:
            return None
        if attempt.team.kind != "aircraft":
            return f"{name} tried to spot this turn, so it may not {_FORBIDDEN[self.action]} (C11)."
        if not attempt.found:
            return f"{name} failed to spot marker {attempt.marker}, so it may not attack this turn (C13)."
        if not state.markers[attempt.marker].on_table or self.marker not in (None, attempt.marker):
            return f"{name} may attack only a platoon that it spotted at marker {attempt.marker} (C13)."
        return None

    def _check_able(self, state: Battle, team: Team) -> None:
        if self.action == "re-rolls":
            if team.kind not in (None, "company-command"):
                raise Illegal(f"{team.name} has no Motivation re-roll: only a company command team does.")
        elif team.kind == "aircraft" and self.action != "shoots":
            raise Illegal(f"An aircraft cannot {_FORBIDDEN[self.action]}. Its attack is recorded as shoots.")
        elif state.phase == DEFENDER and (self.action != "shoots" or team.kind == "aircraft"):
            raise Illegal("It is the defender's turn, so only defensive fire or a re-roll can be recorded.")

    def _check_target(self, state: Battle) -> None:
        if self.marker is None:
            return
        if self.action not in ("shoots", "assaults"):
            raise Malformed(f"{code('marker')} goes only with a shot or an assault. Leave it out.")
        if not state.standing(self.marker).shown:
            raise Illegal(
                f"Marker {self.marker} is still hidden, so it cannot be attacked. /spot it first (C16)."
            )

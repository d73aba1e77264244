"""/game: what can be asked of any game."""

from typing import Literal

import discord
from discord import app_commands

from bot.core.ending import End, Forget
from bot.core.reminders import Remind
from bot.core.seats import Join, Kick, Leave
from bot.core.undo import Undo
from cogs.kit.cog import DeskGroup
from cogs.kit.desk import Desk
from cogs.kit.inputs import from_options
from cogs.shared.choosing import GAME, candidates, complete_game, fitting, run_shared, submit
from cogs.shared.history import Export, Log, Luck
from cogs.shared.status import Status

ABANDONED = "For a server manager: do it without the players' consent. Any sheet stays sealed"


@app_commands.guild_only()
class GameCommands(DeskGroup, name="game", description="Status, seats, mistakes and proof, for either game"):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)

        async def games(interaction: discord.Interaction, _: str) -> list[app_commands.Choice[str]]:
            return await complete_game(desk, interaction)

        for command in self.walk_app_commands():
            if isinstance(command, app_commands.Command):
                command.autocomplete("game")(games)
        sides = [app_commands.Choice(name=s, value=s) for front in desk.fronts.values() for s in front.sides]
        for command in (self.join, self.leave):
            app_commands.choices(side=sides)(command)

    @app_commands.command(description="Where the game stands, and the buttons for what comes next")
    @app_commands.describe(game=GAME)
    async def status(self, interaction: discord.Interaction, game: str | None = None) -> None:
        await run_shared(self.desk, interaction, Status, game)

    @app_commands.command(description="Everything that has happened, step by step")
    @app_commands.describe(game=GAME)
    async def log(self, interaction: discord.Interaction, game: str | None = None) -> None:
        await run_shared(self.desk, interaction, Log, game)

    @app_commands.command(description="Get a file that proves the dice and markers, and a readable log")
    @app_commands.describe(game=GAME)
    async def export(self, interaction: discord.Interaction, game: str | None = None) -> None:
        await run_shared(self.desk, interaction, Export, game)

    @app_commands.command(description="Each side's dice beside what chance predicts")
    @app_commands.describe(game=GAME)
    async def luck(self, interaction: discord.Interaction, game: str | None = None) -> None:
        await run_shared(self.desk, interaction, Luck, game)

    @app_commands.command(description="Take a seat. A side that has players is asked first")
    @app_commands.describe(side="The side to play", game=GAME)
    async def join(
        self, interaction: discord.Interaction, side: str | None = None, game: str | None = None
    ) -> None:
        await run_shared(self.desk, interaction, Join, game or self._kind_of(side), side=side)

    @app_commands.command(description="Give up your seat")
    @app_commands.describe(side="Only this side, if you play both", game=GAME)
    async def leave(
        self, interaction: discord.Interaction, side: str | None = None, game: str | None = None
    ) -> None:
        await run_shared(self.desk, interaction, Leave, game or self._kind_of(side), side=side)

    def _kind_of(self, side: str | None) -> str | None:
        return next((kind for kind, front in self.desk.fronts.items() if side in front.sides), None)

    @app_commands.command(description="For a server manager: take away a player's seat")
    @app_commands.describe(player="Who loses their seat", game=GAME)
    async def kick(
        self, interaction: discord.Interaction, player: discord.User, game: str | None = None
    ) -> None:
        await run_shared(self.desk, interaction, Kick, game, player=player)

    @app_commands.command(description="Nudge whichever side keeps the game waiting, up to three times")
    @app_commands.describe(
        hours="How long to wait before each nudge (24 if left out). 0 turns them off", game=GAME
    )
    async def remind(
        self, interaction: discord.Interaction, hours: float | None = None, game: str | None = None
    ) -> None:
        await run_shared(self.desk, interaction, Remind, game, hours=hours)

    @app_commands.command(description="Take back your side's last step. After a die or an answer, by consent")
    @app_commands.describe(game=GAME)
    async def undo(self, interaction: discord.Interaction, game: str | None = None) -> None:
        await run_shared(self.desk, interaction, Undo, game)

    @app_commands.command(description="Fix a mistaken fact and work the same dice again, by consent")
    @app_commands.rename(range_="range")
    @app_commands.describe(
        zone="Naval: the zone whose latest roll is wrong",
        my_convoys="Naval: your true convoy points",
        enemy_convoys="Naval: the enemy's true convoy points",
        my_facedown="Naval: your units that were face down in section 0",
        enemy_facedown="Naval: the enemy's units that were face down in section 0",
        box="Naval: your true sections, like 4, 3+cv7, 1+nav",
        enemy_box="Naval: the enemy's true sections",
        weather="Naval: the true weather",
        flip="Naval: how many units you really flipped",
        marker="Cordon: the marker whose latest try, concealment or position is wrong",
        range_='Cordon: the true range, like 18, 18" or 45cm',
        concealed="Cordon: whether the marker is really concealed",
        skill="Cordon: the spotter's true skill: conscript, trained, veteran, or 2+ to 5+",
        recon="Cordon: whether the spotter really is a recon team",
        position="Cordon: the marker's true position, like 20,54",
        game=GAME,
    )
    async def correct(
        self,
        interaction: discord.Interaction,
        zone: str | None = None,
        my_convoys: int | None = None,
        enemy_convoys: int | None = None,
        my_facedown: int | None = None,
        enemy_facedown: int | None = None,
        box: str | None = None,
        enemy_box: str | None = None,
        weather: Literal["fine", "rain", "storm", "snow", "blizzard"] | None = None,
        flip: int | None = None,
        marker: int | None = None,
        range_: str | None = None,
        concealed: bool | None = None,
        skill: str | None = None,
        recon: bool | None = None,
        position: str | None = None,
        game: str | None = None,
    ) -> None:
        desk = self.desk
        async with desk.serving(interaction) as reply:
            values = await from_options(
                {name: value for name, value in interaction.namespace if name != "game"}
            )
            games = fitting(desk, await candidates(desk, reply, game, ended=False), values)
            await submit(desk, reply, games, lambda kind: desk.fronts[kind].correction.parse(values))

    @app_commands.command(description="Stop the game here, by consent")
    @app_commands.describe(abandoned=ABANDONED, game=GAME)
    async def end(
        self, interaction: discord.Interaction, abandoned: bool = False, game: str | None = None
    ) -> None:
        await run_shared(self.desk, interaction, End, game, abandoned=abandoned)

    @app_commands.command(description="Erase the game and its log for good, by consent")
    @app_commands.describe(abandoned=ABANDONED, game=GAME)
    async def forget(
        self, interaction: discord.Interaction, abandoned: bool = False, game: str | None = None
    ) -> None:
        await run_shared(self.desk, interaction, Forget, game, abandoned=abandoned)

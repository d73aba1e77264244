"""The host's command line. Each command imports what it needs when it runs, so that `--help` is quick."""

from typing import Annotated

import typer

from bot import __version__
from bot.cli.demo.command import demo
from bot.cli.host import GET_A_TOKEN, MISCONFIGURED, fail, plain_failures, read_settings
from bot.cli.sheet import sheet
from bot.cli.upkeep import backup, doctor, restore
from bot.cli.verify import verify

# A traceback's locals could hold a sheet or the token.
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(demo)
app.command()(sheet)
app.command()(doctor)
app.command()(backup)
app.command()(restore)
app.command()(verify)


@app.callback(invoke_without_command=True)
def picket(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Picket, a Discord umpire for wargames. With no command, it runs the bot."""
    if version:
        typer.echo(f"picket {__version__}")
        raise typer.Exit
    if context.invoked_subcommand:
        return
    settings = read_settings()
    if not settings.discord_token:
        demo = "To see Picket play with no token, run `picket demo`."
        fail(f"Picket needs a Discord bot token. {GET_A_TOKEN}\n{demo}", MISCONFIGURED)

    from bot.cli.serve import serve

    with plain_failures():
        serve(settings, settings.discord_token.get_secret_value())


def main() -> None:
    app(prog_name="picket")

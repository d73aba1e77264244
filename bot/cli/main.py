"""The host's command line. Each command imports what it needs when it runs, so that `--help` is quick."""

import typer

from bot.cli.sheet import sheet

# A traceback's locals could hold a sheet or the token.
app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(sheet)


def main() -> None:
    app(prog_name="picket")

"""The `starwatch` command: parse, call, print."""

import io
import sys

import typer

from bot.cli import alerts, browse, collect, files, operate
from bot.cli.frame import note
from bot.errors import StarwatchError


def build() -> typer.Typer:
    app = typer.Typer(
        help="Scores open-source AI repos on momentum and durability, in Discord and here.",
        add_completion=False,
        no_args_is_help=True,
        # Typer's own tracebacks can show local variables, and so tokens.
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for group in (operate, collect, browse, alerts, files):
        app.add_typer(group.commands)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # A console that cannot show ★ must not end the command.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    try:
        build()(prog_name="starwatch")
    except StarwatchError as error:
        note(str(error))
        sys.exit(error.exit_code)

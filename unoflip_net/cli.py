"""The `unoflip` command. It only finds the module that is asked for, so that start-up is quick."""

import io
import os
import sys
from importlib import import_module

import click

from unoflip_net.errors import UnoflipError
from unoflip_net.storage.textfiles import redirect

HOME_SCREEN = "unoflip_client.commands.player:home"
COMMANDS = {
    "host": "unoflip_client.commands.player:host",
    "join": "unoflip_client.commands.player:join",
    "solo": "unoflip_client.commands.player:solo",
    "learn": "unoflip_client.commands.learn:learn",
    "list": "unoflip_client.commands.nearby:list_games",
    "serve": "unoflip_host.commands.serve:serve",
    "tournament": "unoflip_host.commands.tournament:tournament",
    "desk": "unoflip_client.commands.desk:desk",
    "admin": "unoflip_host.commands.admin:admin",
    "season": "unoflip_host.commands.season:season",
    "arena": "unoflip_net.commands.arena:arena",
    "replay": "unoflip_client.commands.replay:replay",
    "history": "unoflip_client.commands.history:history",
    "rules": "unoflip_net.commands.rules:rules",
    "doctor": "unoflip_client.commands.doctor:doctor",
    "gateway": "unoflip_client.commands.gateway:gateway",
}


def _load(target: str) -> click.Command:
    module, _, name = target.partition(":")
    command: click.Command = getattr(import_module(module), name)
    return command


class _LazyGroup(click.Group):
    """A group of commands that imports each one only when it is asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            from difflib import get_close_matches

            (nearest,) = get_close_matches(cmd_name, COMMANDS.keys() - {"gateway"}, n=1, cutoff=0)
            raise click.UsageError(f"No such command {cmd_name!r}: did you mean {nearest}?", ctx)
        return _load(COMMANDS[cmd_name])


@click.group(cls=_LazyGroup)
@click.version_option(package_name="unoflip-net")
def _commands() -> None:
    """UNO Flip for a room full of laptops.

    With no command, opens the home screen, which takes --name, --bind, --plain and --ascii.
    """


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a name must not crash a narrow encoding
    sys.exit(run(sys.argv[1:]))


def _opens_home_screen(args: list[str]) -> bool:
    """Whether a command line is empty, or begins with one of the home screen's flags."""
    if not args:
        return True
    return args[0].startswith("-") and args[0] not in ("-h", "--help", "--version")


def run(args: list[str]) -> int:
    """Run a command line, and return its exit code. An expected failure is printed as one line."""
    if args[:1] == ["help"]:
        args = [*args[1:], "--help"]
    command = _load(HOME_SCREEN) if _opens_home_screen(args) else _commands
    try:
        code = command.main(
            args, "unoflip", standalone_mode=False, help_option_names=["-h", "--help"]
        )
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message(), err=True)
        return 2
    except click.UsageError as error:
        path = error.ctx.command_path if error.ctx else "unoflip"
        on_one_line = " ".join(error.format_message().split())
        click.echo(f"{on_one_line} (See {path} --help.)", err=True)
        return 2
    except (UnoflipError, click.ClickException) as error:
        click.echo(str(error), err=True)
        return 1
    except click.Abort:
        return 1
    except BrokenPipeError:
        # Python would complain again when it flushes at exit.
        redirect(sys.stdout, os.devnull)
        return 1
    return code if isinstance(code, int) else 0

"""`unoflip desk`: a running tournament on one screen, for its organiser."""

from functools import partial

import click

from unoflip_client.commands.player import has_terminal, own_profile
from unoflip_net.errors import UnoflipError
from unoflip_net.loops import run_loop
from unoflip_net.storage import paths


@click.command()
@click.option("--game", help="The tournament's id or title, if there are several.")
@click.option("--ascii", is_flag=True, help="Draw with plain characters only.")
def desk(game: str | None, ascii: bool) -> int:
    """Run a tournament from one screen, on the machine that hosts it."""
    from unoflip_client.connection.desk_line import DeskLine, find_tournament
    from unoflip_client.screens.pages.desk.page import run_desk
    from unoflip_client.screens.terminal.process import NoScreen, run_in_terminal

    no_screen = UnoflipError(
        "The desk needs a full screen. `unoflip admin` does the same in lines."
    )
    if not has_terminal():
        raise no_screen
    line = DeskLine(paths.home() / "games", run_loop(find_tournament(game)))
    try:
        return run_in_terminal(own_profile(ascii=ascii).settings, partial(run_desk, line))
    except NoScreen:
        raise no_screen from None

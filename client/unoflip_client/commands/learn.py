"""`unoflip learn`: the guided round."""

from contextlib import suppress

import click

from unoflip_client.commands.player import has_terminal, own_profile, playing_flags
from unoflip_client.model.plan import Applicant


@click.command()
@playing_flags
def learn(name: str | None, plain: bool, ascii: bool) -> int:
    """Learn the game in a guided round of about three minutes."""
    profile = own_profile(plain=plain, ascii=ascii)
    applicant = Applicant(name or profile.settings.name)
    if has_terminal() and not profile.settings.plain:
        from unoflip_client.screens.app import run_lesson
        from unoflip_client.screens.terminal.process import NoScreen

        with suppress(NoScreen):
            return run_lesson(applicant, profile)
    from unoflip_client.plain.app import run_plain_lesson

    return run_plain_lesson(applicant, profile)

"""`unoflip rules`: the rules in force."""

import json
import shutil
import textwrap

import click
from msgspec import structs

from unoflip_net.commands.flags import rule_flags
from unoflip_net.engine.rules import Rules
from unoflip_net.rulebook import explain_rules

WIDEST = 100


@click.command()
@rule_flags(use_saved=True)
@click.option("--json", "as_json", is_flag=True, help="Print the options as JSON, for scripts.")
def rules(rules: Rules, as_json: bool) -> None:
    """Explain the game, with the rules that these flags give."""
    if as_json:
        click.echo(json.dumps(structs.asdict(rules)))
        return
    width = min(shutil.get_terminal_size().columns - 1, WIDEST)
    wrapper = textwrap.TextWrapper(max(width, 20), initial_indent="  ", subsequent_indent="    ")
    sections = [
        "\n".join([click.style(heading, bold=True), *map(wrapper.fill, paragraphs)])
        for heading, paragraphs in explain_rules(rules)
    ]
    click.echo("\n\n".join(sections))

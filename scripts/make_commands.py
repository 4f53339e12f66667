"""Write docs/reference/commands.md from the program: python -m scripts.make_commands

The page is built from the commands' own attributes. Click's help formatter is not used, because
its text depends on the width of the terminal and on click's version.
"""

import inspect
import re
from collections.abc import Iterator
from importlib import import_module
from pathlib import Path

import click

from unoflip_net import cli

PAGE = Path(__file__).parent.parent / "docs" / "reference" / "commands.md"
INTRODUCTION = """\
<!-- scripts/make_commands.py writes this page. Change the help text in the source, and run it. -->

# Commands and flags

This page lists every command and flag, in the words of the program's own help. A flag is an option
that you type after the command, as in `unoflip host --bots 2`. Every command also takes `-h` or
`--help`, and `unoflip --version` prints the version.

A command exits with 0 when it succeeds, with 1 when it fails, and with 2 when it was used wrongly.

Other pages say more about the flags for [hosting](hosting.md#flags),
[tournaments](tournaments.md#flags), [the rules](rules.md#choosing-the-rules) and
[the arena](../bots/arena.md), and about [what `--json` prints](formats.md).
"""

NamedCommand = tuple[str, click.Command]


def load(target: str) -> click.Command:
    module, _, name = target.partition(":")
    return getattr(import_module(module), name)


def with_subcommands(name: str, command: click.Command) -> Iterator[NamedCommand]:
    """The command and all the commands below it, without the hidden ones."""
    if command.hidden:
        return
    yield name, command
    if isinstance(command, click.Group):
        for word, subcommand in sorted(command.commands.items()):
            yield from with_subcommands(f"{name} {word}", subcommand)


def all_commands() -> Iterator[NamedCommand]:
    yield "unoflip", load(cli.HOME_SCREEN)
    for word, target in cli.COMMANDS.items():
        yield from with_subcommands(f"unoflip {word}", load(target))


def paragraphs_of(help_text: str | None) -> list[str]:
    """A help text as Markdown: each paragraph is one line, and each flag in it is set as code."""
    paragraphs = []
    for paragraph in inspect.cleandoc(help_text or "").split("\n\n"):
        line = " ".join(paragraph.replace("\b", "").split())
        line = re.sub(r"\[default: (.*?)\]", r"The default is \1.", line)
        if line:
            paragraphs.append(re.sub(r"(?<![\w`])--[a-z][a-z-]*", r"`\g<0>`", line))
    return paragraphs


def placeholder_of(parameter: click.Parameter) -> str:
    """The word that stands for the parameter's value."""
    if parameter.metavar:
        return parameter.metavar
    if isinstance(parameter.type, click.Choice):
        return "|".join(parameter.type.choices)
    if isinstance(parameter, click.Argument):
        return str(parameter.name).upper()
    if isinstance(parameter.type, click.types.IntParamType):
        return "N"
    return parameter.type.name.upper()


def argument_usage(argument: click.Argument) -> str:
    word = placeholder_of(argument)
    if argument.metavar:
        return word
    if not argument.required:
        word = f"[{word}]"
    if argument.nargs != 1:
        word += "..."
    return word


def flags_of(command: click.Command) -> list[click.Option]:
    options = [parameter for parameter in command.params if isinstance(parameter, click.Option)]
    return [option for option in options if not option.hidden]


def usage_of(name: str, command: click.Command) -> str:
    words = [name]
    if flags_of(command):
        words.append("[FLAGS]")
    for parameter in command.params:
        if isinstance(parameter, click.Argument):
            words.append(argument_usage(parameter))
    if isinstance(command, click.Group):
        words.append("COMMAND")
    return " ".join(words)


def spelling_of(flag: click.Option) -> str:
    names = [*flag.opts, *flag.secondary_opts]
    if flag.is_flag:
        return ", ".join(f"`{name}`" for name in names)
    return ", ".join(f"`{name} {placeholder_of(flag)}`" for name in names)


def shows_default(flag: click.Option, command: click.Command) -> bool:
    """Whether the help gives the flag's default. Any other default may depend on the machine."""
    if flag.is_flag or not isinstance(flag.default, str | int | float):
        return False
    if flag.show_default is None:
        return bool(command.context_settings.get("show_default"))
    return bool(flag.show_default)


def meaning_of(flag: click.Option, command: click.Command) -> str:
    sentences = paragraphs_of(flag.help)
    if isinstance(flag.type, click.IntRange) and flag.type.min is not None:
        if flag.type.max is None:
            sentences.append(f"The number is at least {flag.type.min}.")
        else:
            sentences.append(f"The number is from {flag.type.min} to {flag.type.max}.")
    if shows_default(flag, command):
        sentences.append(f"The default is {flag.default}.")
    if flag.envvar:
        sentences.append(f"It is also read from the environment variable `{flag.envvar}`.")
    return " ".join(sentences)


def table(headings: list[str], rows: list[list[str]]) -> str:
    lines = []
    for cells in (headings, ["---"] * len(headings), *rows):
        escaped = [cell.replace("|", r"\|") for cell in cells]
        lines.append(f"| {' | '.join(escaped)} |")
    return "\n".join(lines)


def contents(commands: list[NamedCommand]) -> str:
    rows = []
    for name, command in commands:
        link = f"[`{name}`](#{name.replace(' ', '-')})"
        rows.append([link, " ".join(paragraphs_of(command.help)[:1])])
    return table(["command", "what it does"], rows)


def section(name: str, command: click.Command) -> str:
    is_subcommand = len(name.split()) > 2
    heading = f"### {name}" if is_subcommand else f"## {name}"
    blocks = [heading, f"```\n{usage_of(name, command)}\n```", *paragraphs_of(command.help)]
    rows = [[spelling_of(flag), meaning_of(flag, command)] for flag in flags_of(command)]
    if rows:
        blocks.append(table(["flag", "meaning"], rows))
    return "\n\n".join(blocks)


def page_text() -> str:
    commands = list(all_commands())
    sections = [section(name, command) for name, command in commands]
    return "\n\n".join([INTRODUCTION.rstrip(), contents(commands), *sections]) + "\n"


if __name__ == "__main__":
    PAGE.write_text(page_text(), encoding="utf-8", newline="\n")

"""Check the ranges of the dependencies: python -m scripts.check_dependencies [wheels] [floors]

`wheels` checks that installing the game needs no compiler on any desktop platform. `floors` plays
games with the lowest version of each dependency that pyproject.toml allows. Both need uv, which the
`lint` extra has.
"""

import os
import subprocess
import sys
import tempfile
import tomllib
from pathlib import Path

import click

ROOT = Path(__file__).parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
OLDEST_PYTHON = PROJECT["requires-python"].removeprefix(">=")
NEWEST_PYTHON = "3.15"

# Each platform's name, and what uv calls it.
PLATFORMS = {
    "Windows on Intel": "x86_64-pc-windows-msvc",
    "Windows on ARM": "aarch64-pc-windows-msvc",
    "macOS on Intel": "x86_64-apple-darwin",
    "macOS on ARM": "aarch64-apple-darwin",
    "Linux on Intel": "x86_64-manylinux_2_28",
    "Linux on ARM": "aarch64-manylinux_2_28",
}
# The packages that lack a wheel, and build without a compiler. The installing guide names them.
BUILT_FROM_SOURCE = {"macOS on Intel": {"zeroconf"}}

# Between them, these use every dependency.
FLOOR_TESTS = [
    "tests/client/connection/test_session.py"
    "::test_games_are_found_by_title_and_leave_the_list_when_they_die",
    "tests/client/gateway/test_page_limits.py",
    "tests/client/screens/pages/test_invitation.py",
    "tests/client/screens/terminal/test_internals.py",
    "tests/client/test_terminal_input.py",
    "tests/end_to_end/test_ssh.py::test_a_guest_finishes_a_round_beside_an_installed_client",
    "tests/game/config",
    "tests/game/storage",
    "tests/host/rooms/tournament/test_pairing.py",
    "tests/host/runtime/test_wakefulness.py",
    "tests/host/test_season.py",
    "tests/protocol/test_framing.py",
    "tests/sim/test_environment.py",
]


def uv(*arguments: str | Path, stdin: str = "") -> str:
    """Run uv, and return what it prints. Raises ClickException if it fails."""
    command = [sys.executable, "-m", "uv", "--quiet", "--no-python-downloads", *arguments]
    result = subprocess.run(command, input=stdin, cwd=ROOT, capture_output=True, encoding="utf-8")
    if result.returncode != 0:
        raise click.ClickException(result.stderr.strip())
    return result.stdout


def resolve(*arguments: str, stdin: str = "") -> list[str]:
    """The versions that uv would install, each as `name==version`."""
    options = ("--python", sys.executable, "--no-header", "--no-annotate")
    return uv("pip", "compile", *options, *arguments, stdin=stdin).split()


def check_wheels() -> None:
    """Check that each version which an installer would choose has a wheel.

    The versions are chosen first and checked afterwards. Asked for wheels from the start, uv would
    go back to an older release that has one, which a player's installer doesn't do.
    """
    for platform, triple in PLATFORMS.items():
        excused = BUILT_FROM_SOURCE.get(platform, set())
        for python in (OLDEST_PYTHON, NEWEST_PYTHON):
            click.echo(f"Looking for wheels for {platform}, with Python {python}.")
            target = ("--python-platform", triple, "--python-version", python)
            chosen = resolve("pyproject.toml", *target)
            needed = [pin for pin in chosen if pin.partition("==")[0] not in excused]
            resolve("-", *target, "--no-deps", "--only-binary", ":all:", stdin="\n".join(needed))
    click.echo("No wheel is missing.")


def check_floors() -> None:
    """Run some tests on the lowest versions of the game's dependencies, with current test tools.

    On a Python newer than the oldest, these are the lowest versions that have a wheel for it.
    """
    rule = ("--resolution", "lowest-direct", "--only-binary", ":all:")
    lowest = resolve("pyproject.toml", "--extra", "rl", *rule)
    click.echo(f"Testing with these versions: {', '.join(lowest)}.")
    with tempfile.TemporaryDirectory() as folder:
        uv("venv", "--python", sys.executable, folder)
        install = ("pip", "install", "--python", folder, "--editable", ".[test]")
        uv(*install, "--constraints", "-", stdin="\n".join(lowest))
        python = Path(folder, "Scripts" if os.name == "nt" else "bin", "python")
        tests = subprocess.run([python, "-m", "pytest", "-q", *FLOOR_TESTS], cwd=ROOT)
    if tests.returncode != 0:
        raise click.ClickException("The tests fail with the lowest versions: raise a floor.")


CHECKS = {"wheels": check_wheels, "floors": check_floors}


@click.command(help=__doc__)
@click.argument("names", nargs=-1, type=click.Choice(list(CHECKS)))
def main(names: tuple[str, ...]) -> None:
    for name in names or CHECKS:
        CHECKS[name]()


if __name__ == "__main__":
    main()

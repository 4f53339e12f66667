"""Finding the bots in a folder that a class handed in."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from unoflip_net.errors import UnoflipError
from unoflip_net.text import clean

LITTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini"}
ARCHIVES = {".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz", ".7z", ".rar"}
OTHER_CODE = {".c", ".cpp", ".cs", ".exe", ".go", ".jar", ".java", ".js", ".rb", ".rs", ".ts"}


class Submission(NamedTuple):
    name: str
    path: Path
    problem: str | None = None  # why it holds no bot to try


def submissions_in(folder: Path) -> Iterator[Submission | Path]:
    """A folder's submissions, sorted by name. A bare path is a file that doesn't look like one."""
    try:
        entries = _listing(folder)
    except OSError as error:
        raise UnoflipError(f"Can't read {clean(str(folder))}: {error.strerror}.") from None
    for path in entries:
        if os.path.isdir(path):  # noqa: PTH112  # Path.is_dir can raise
            yield _in_subfolder(path)
        elif _is_python(path):
            yield Submission(path.stem, path)
        elif problem := _advice_for(path):
            yield Submission(path.name, path, problem)
        else:
            yield path


def _in_subfolder(folder: Path) -> Submission:
    try:
        entries = _listing(folder)
    except OSError as error:
        return Submission(folder.name, folder, f"The folder can't be read: {error.strerror}.")
    files = list(filter(_is_python, entries))
    bots = [path for path in files if path.name.lower() == "bot.py"] or files
    if len(bots) == 1:
        return Submission(folder.name, bots[0])
    if bots:
        problem = f"The folder has {len(bots)} Python files: call the right one, alone, bot.py."
    else:
        tips = [tip for tip in map(_advice_for, entries) if tip]
        advice = tips[0] if tips else "Put a bot.py directly in it."
        problem = f"The folder has no Python file. {advice}"
    return Submission(folder.name, folder, problem)


def _listing(folder: Path) -> list[Path]:
    """A folder's entries without hidden files and litter, in the same order on every system."""
    names = sorted(path.name for path in folder.iterdir())
    return [folder / name for name in names if name[0] != "." and name.lower() not in LITTER]


def _is_python(path: Path) -> bool:
    return path.suffix.lower() == ".py"


def _advice_for(path: Path) -> str | None:
    """What to do with a file that seems meant as a bot, or None if it doesn't seem so."""
    name = clean(path.name)
    suffix = path.suffix.lower()
    if suffix in ARCHIVES:
        return f"Unpack {name}."
    if suffix == ".ipynb":
        return f"Export {name} as a .py file."
    if suffix in OTHER_CODE:
        return f'To enter {name}, name it as "exec:COMMAND".'
    if ".py" in name.lower():
        return f"Save {name} as plain text, with a name that ends in .py."
    return None

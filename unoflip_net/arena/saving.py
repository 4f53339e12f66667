"""The records and logs that a contest leaves in folders."""

import re
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from unoflip_net.arena.contest import Contest
from unoflip_net.arena.report import inert_lines
from unoflip_net.arena.results import DealResult, RoundResult, Trial
from unoflip_net.errors import UnoflipError
from unoflip_net.records import write_record
from unoflip_net.storage.textfiles import make_folder
from unoflip_net.text import MAX_NAME, counted

MAX_LOG_BYTES = 4 * 1024 * 1024
LOG_IS_FULL = b"\nThe log is full, and ends here.\n"
RECORD_NAME = r"(match-\d+-)?round-\d+\.json"
LOG_NAME = r"\d+-.*\.log"


class Saver:
    def __init__(self, contest: Contest, records: Path | None, logs: Path | None) -> None:
        """Raises UnoflipError unless the folders can be written without replacing anything."""
        self._names = [entrant.name for entrant in contest.entrants]
        self._digits = len(str(contest.games))
        self._records = _prepared(records, RECORD_NAME) if records else None
        self._logs = _prepared(logs, LOG_NAME) if logs else None
        self._recorded = 0
        self._logged: Counter[int] = Counter()  # bytes, by entrant

    def add_trial(self, trial: Trial) -> None:
        """Log a failed start. A bot that did start will print the same again in its first round."""
        if trial.failure:
            self._log(trial.entrant, "start-up", trial.printed, [trial.failure])

    def add(self, deal: DealResult) -> None:
        for result in deal.rounds:
            self._add_round(result)
        if deal.incident:
            self._add_round(deal.incident.round)

    def summary(self) -> Iterable[str]:
        if self._records:
            yield f"Saved {counted(self._recorded, 'record', commas=True)} in {self._records}."
        if self._logs:
            yield f"Saved {counted(len(self._logged), 'log')} in {self._logs}."

    def _add_round(self, result: RoundResult) -> None:
        stem = result.id.stem(self._digits)
        if self._records and result.record:
            write_record(self._records / f"{stem}.json", result.record)
            self._recorded += 1
        for entrant, printed in result.printed.items():
            reasons = result.faults.get(entrant, {}).items()
            faults = [
                f"{counted(count, 'fault', commas=True)}: {reason}" for reason, count in reasons
            ]
            self._log(entrant, stem, printed, faults)

    def _log(self, entrant: int, when: str, printed: str, faults: list[str]) -> None:
        bytes_left = MAX_LOG_BYTES - len(LOG_IS_FULL) - self._logged[entrant]
        if not self._logs or bytes_left < 0:
            return
        lines = [f"{when} | {line}\n" for line in inert_lines(printed)]
        lines += (f"{when} ! {fault}\n" for fault in faults)
        data = "".join(lines).encode()
        if len(data) > bytes_left:
            whole_characters = data[:bytes_left].decode(errors="ignore")
            data = whole_characters.encode() + LOG_IS_FULL
        path = self._logs / self._log_name(entrant)
        try:
            with path.open("ab") as log:
                self._logged[entrant] += log.write(data)
        except OSError as error:
            raise UnoflipError(f"Can't write {path}: {error.strerror}.") from None

    def _log_name(self, entrant: int) -> str:
        """A name such as "03-ann.log".

        The number keeps equal names apart, and avoids the names that Windows reserves, such as NUL.
        """
        name = re.sub(r"[^\w-]+", "_", self._names[entrant])[-MAX_NAME:]
        digits = len(str(len(self._names)))
        return f"{entrant + 1:0{digits}}-{name}.log"


def _prepared(folder: Path, our_names: str) -> Path:
    """Make the folder, and check that it is writable and has no name that matches `our_names`."""
    make_folder(folder)
    try:
        tempfile.TemporaryFile(dir=folder).close()
        names = [path.name for path in folder.iterdir()]
    except OSError as error:
        raise UnoflipError(f"Can't write in {folder} ({error.strerror}): name another.") from None
    if taken := [name for name in names if re.fullmatch(our_names, name, re.IGNORECASE)]:
        raise UnoflipError(
            f"{folder} holds files of an earlier run, such as {min(taken)!r}: "
            "move them, or name another folder."
        )
    return folder.absolute()  # a bot that is being debugged may change the working folder

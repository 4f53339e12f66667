"""Tells keys from prose, which is typed or pasted where no line of text is open.

Characters that follow each other closely are prose once one of them is no key, or comes straight
after one that can't be undone. So that step waits a moment, and is then not taken.
"""

from collections.abc import Callable
from typing import Protocol

from unoflip_client.model.clock import Clock, Timer
from unoflip_client.screens.toolkit.keyboard import Stroke
from unoflip_client.screens.toolkit.page import Key, Page

HOLD_SECONDS = 0.25  # for the second letter of a word
PAUSE_SECONDS = 0.6  # a longer one between two characters ends the typing


class Pages(Protocol):
    clock: Clock
    pages: list[Page]

    def notify(self, sentence: str) -> None: ...
    def later(self, delay: float, callback: Callable[[], object]) -> Timer: ...


class ProseGuard:
    def __init__(self, shell: Pages) -> None:
        self._shell = shell
        self._typed = ""
        self._typed_at = 0.0
        self._last = ""  # what the latest key meant
        self._depth = 0  # of the pages before the first character
        self._stray = ""  # the latest character that was no key
        self._muted = self._in_doubt = False
        self._held: list[Callable[[], object]] = []
        self._timer: Timer | None = None

    def commit(self, step: Callable[[], object]) -> None:
        """For what can't be undone. It waits if its key may be the start of a word."""
        if self._in_doubt:
            self._held.append(step)
        else:
            step()

    def release(self) -> None:
        """Whatever was typed was meant as keys."""
        held = self._held
        self._forget()
        for step in held:
            step()

    def press(self, stroke: Stroke, key: Key | None, *, text_follows: bool) -> None:
        """`key` is the stroke's binding, and `text_follows` says that more came in its read."""
        now = self._shell.clock.time()
        if (gap := now - self._typed_at) > PAUSE_SECONDS:
            self.release()
        meaning = key.names if key else stroke.name
        self._typed_at, repeated, self._last = now, meaning == self._last, meaning
        ends_words = stroke.name in ("enter", "tab") and (self._stray or self._muted)
        if not (stroke.text or text_follows or ends_words):
            self.release()
            if key:
                key.press()
            return
        if not self._typed:
            self._depth = len(self._shell.pages)
        self._typed += stroke.text or " "
        if repeated and stroke.name != "paste" and (self._held or self._stray):
            return
        if self._muted or self._is_prose(stroke, key, gap, repeated=repeated):
            self._divert()
        elif key:
            self._try(key)
        else:
            self._note_stray(stroke.text)

    def _is_prose(self, stroke: Stroke, key: Key | None, gap: float, *, repeated: bool) -> bool:
        if stroke.name == "paste":
            return True
        if len(self._typed) == 1 or repeated:
            return False
        if key is None:
            return True
        if self._stray:  # unless the player has just switched the layout
            return self._stray.isascii() or not stroke.text.isalnum()
        return (key.alone and gap < HOLD_SECONDS) or (bool(self._held) and not key.quick)

    def _try(self, key: Key) -> None:
        self._stray, self._in_doubt = "", True
        try:
            key.press()
        finally:
            self._in_doubt = False
        if self._timer:
            self._timer.cancel()
        self._timer = self._shell.later(HOLD_SECONDS, self.release) if self._held else None

    def _note_stray(self, text: str) -> None:
        self._stray = text
        if text.isalpha() and not text.isascii():
            self._shell.notify(f"{text} is no key here: switch your keyboard to a Latin layout.")

    def _divert(self) -> None:
        """Close what its first letters opened, and give it to a line of text if there is one."""
        typed, pages = self._typed, self._shell.pages
        self._forget()
        del pages[max(self._depth, 1) :]
        if not pages[-1].take_prose(typed):
            self._muted = True
            self._shell.notify("That looked like typing, so it did nothing.")

    def _forget(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._typed = self._stray = ""
        self._held, self._timer, self._muted = [], None, False

"""Tells keys from prose, which is typed or pasted while no line of text is open.

Somebody who types "draw please" without opening the chat must not draw a card. So a step that can't
be undone waits a moment, and is dropped if the characters after it look like a word.
"""

from collections.abc import Callable
from typing import Protocol

from unoflip_client.model.clock import Clock, Timer
from unoflip_client.screens.toolkit.keys import Key, Stroke
from unoflip_client.screens.toolkit.page import Page

HOLD_SECONDS = 0.25  # for the second letter of a word
PAUSE_SECONDS = 0.6  # a longer one between two characters ends the typing
BURST_SECONDS = 0.05  # strokes that follow each other this quickly were sent together


class Pages(Protocol):
    """What the guard needs of the shell."""

    clock: Clock
    pages: list[Page]

    def notify(self, sentence: str) -> None: ...
    def later(self, delay: float, callback: Callable[[], object]) -> Timer: ...


class ProseGuard:
    def __init__(self, shell: Pages) -> None:
        self._shell = shell
        self._typed = ""  # the characters since the last pause
        self._typed_at = 0.0
        self._last_meaning = ""  # of the latest stroke, to notice a key that repeats
        self._pages_before: list[Page] = []  # the pages that were open before the first of them
        self._stray = ""  # the latest character that was no key
        self._is_ignoring = False  # no field could take this prose, so its rest is dropped
        self._is_trying_key = False  # the key being handled may turn out to begin a word
        self._paste_goes_on = False  # every stroke since a field took prose came in one burst
        self._held: list[Callable[[], object]] = []  # the steps that wait for the next character
        self._timer: Timer | None = None

    def commit(self, step: Callable[[], object]) -> None:
        """Take a step that can't be undone, or hold it if its key may be the start of a word."""
        if self._is_trying_key:
            self._held.append(step)
        else:
            step()

    def release(self) -> None:
        """Take the steps that are held, since whatever was typed was meant as keys."""
        held = self._held
        self._forget()
        for step in held:
            step()

    def press(self, stroke: Stroke, key: Key | None) -> None:
        """Handle a stroke, whose binding is `key`."""
        now = self._shell.clock.time()
        gap = now - self._typed_at
        self._typed_at = now
        if gap > BURST_SECONDS:
            self._paste_goes_on = False
        is_break = stroke.name in ("enter", "tab")
        field = self._shell.pages[-1].field()
        if field and (stroke.text or (is_break and self._paste_goes_on)):
            field.type(stroke.text or " ")
            return
        if gap > PAUSE_SECONDS:
            self.release()
        meaning = key.names if key else stroke.name
        repeated = meaning == self._last_meaning
        self._last_meaning = meaning
        follows_at_once = bool(self._held) and gap <= BURST_SECONDS
        ends_words = is_break and (self._stray or self._is_ignoring or follows_at_once)
        if not (stroke.text or ends_words):
            self.release()
            if key:
                key.press()
            return
        if not self._typed:
            self._pages_before = list(self._shell.pages)
        self._typed += stroke.text or " "
        if repeated and stroke.name != "paste" and (self._held or self._stray):
            return
        if self._is_ignoring or self._is_prose(stroke, key, gap, repeated=repeated):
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
        if self._stray:  # a word, unless the player has just switched from another alphabet
            return self._stray.isascii() or not stroke.text.isalnum()
        if key.alone and gap < HOLD_SECONDS:
            return True
        return bool(self._held) and not key.quick

    def _try(self, key: Key) -> None:
        """Press a key, and hold back any step of it that can't be undone."""
        self._stray = ""
        self._is_trying_key = True
        try:
            key.press()
        finally:
            self._is_trying_key = False
        if self._timer:
            self._timer.cancel()
        self._timer = self._shell.later(HOLD_SECONDS, self.release) if self._held else None

    def _note_stray(self, text: str) -> None:
        self._stray = text
        if text.isalpha() and not text.isascii():
            self._shell.notify(f"{text} is no key here: switch your keyboard to a Latin layout.")

    def _divert(self) -> None:
        """Treat what was typed as prose.

        Any dialog that its first letters opened is closed, and the text goes to the page's field.
        """
        typed, pages = self._typed, self._shell.pages
        self._forget()
        pages[1:] = [page for page in pages[1:] if page in self._pages_before]
        if pages[-1].take_prose(typed):
            self._paste_goes_on = True
        else:
            self._is_ignoring = True
            self._shell.notify("That looked like typing, so it did nothing.")

    def _forget(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._typed = self._stray = ""
        self._held = []
        self._timer = None
        self._is_ignoring = False

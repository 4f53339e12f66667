"""A line of text that is being typed."""

from dataclasses import replace

from prompt_toolkit.buffer import Buffer

from unoflip_client.screens.toolkit.canvas import Canvas, columns
from unoflip_client.screens.toolkit.keys import Key
from unoflip_net.text import MODIFIERS


class Field:
    def __init__(self, longest: int, text: str = "", *, keeps_case: bool = False) -> None:
        self.keeps_case = keeps_case  # a phone's keyboard must not begin it with a capital
        self.longest = longest
        self._buffer = Buffer()
        self.type(text)

    @property
    def text(self) -> str:
        return self._buffer.text

    @property
    def full(self) -> bool:
        return len(self.text) >= self.longest

    def type(self, text: str) -> None:
        """Insert as much of the text as fits, with a space for each line break or tab."""
        typed = ""
        for char in text:
            if char.isspace():
                typed += " "
            elif char.isprintable() or char in MODIFIERS:
                typed += char
        space = self.longest - len(self.text)
        self._buffer.insert_text(typed[:space], fire_event=False)

    def clear(self) -> None:
        self._buffer.reset()

    def keys(self) -> list[Key]:
        buffer = self._buffer
        to_word_start = -(buffer.document.find_start_of_previous_word(WORD=True) or 0)
        to_word_end = buffer.document.find_next_word_ending(True, WORD=True) or 0
        keys = [
            Key("backspace", "", buffer.delete_before_cursor),
            Key("delete", "", buffer.delete),
            Key("left", "", buffer.cursor_left),
            Key("right", "", buffer.cursor_right),
            Key("home c-a", "", lambda: buffer.cursor_left(len(self.text))),
            Key("end c-e", "", lambda: buffer.cursor_right(len(self.text))),
            Key("alt-b alt-left c-left", "", lambda: buffer.cursor_left(to_word_start)),
            Key("alt-f alt-right c-right", "", lambda: buffer.cursor_right(to_word_end)),
            Key("c-w alt-backspace", "", lambda: buffer.delete_before_cursor(to_word_start)),
            Key("alt-d alt-delete c-delete", "", lambda: buffer.delete(to_word_end)),
            Key("c-u", "", self.clear),
        ]
        return [replace(key, repeats=True) for key in keys]

    def draw(self, canvas: Canvas) -> None:
        cursor = columns(self.text[: self._buffer.cursor_position])
        scrolled = max(cursor - canvas.width + 1, 0)
        canvas.put(-scrolled, 0, self.text)
        canvas.frame.cursor = canvas.x + cursor - scrolled, canvas.y

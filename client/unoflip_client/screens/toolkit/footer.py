"""The footer: the keys that apply now, as buttons. Those that don't fit are behind "more"."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from unoflip_client.screens.toolkit.canvas import Canvas, Frame, columns
from unoflip_client.screens.toolkit.keys import Key

GAP = 2  # columns between two keys


def footer_rows(frame: Frame) -> int:
    return 2 if frame.is_narrow else 1


def labelled(bindings: list[Key]) -> list[Key]:
    """The bindings that have a label, each without the keys that an earlier binding has taken."""
    taken: set[str] = set()
    shown = []
    for key in bindings:
        names = [name for name in key.names.split() if name not in taken]
        if key.label and names:
            shown.append(replace(key, names=" ".join(names)))
        taken.update(names)
    return shown


def more_key(show_more: Callable[[], object]) -> Key:
    return Key(".", "more", show_more)


def draw_footer(bar: Canvas, bindings: list[Key], show_more: Callable[[], object]) -> list[Key]:
    """Draw as many keys as fit, and return those that were left out."""
    keys = labelled(bindings)
    arrangements = _arrangements(keys, more_key(show_more), is_narrow=bar.frame.is_narrow)
    for shown, gap in arrangements:
        rows = _in_rows(shown, bar.width, gap)
        if len(rows) <= bar.height:
            break
    for y, row in enumerate(rows):
        spare = bar.width - sum(_width(key) + gap for key in row) + gap
        x = 1 if spare > 0 else 0
        for key in row:
            _draw_key(bar.area(x, y, _width(key), 1), key)
            x += _width(key) + gap
    return [key for key in keys if key not in shown]


def _arrangements(
    keys: list[Key], more: Key, *, is_narrow: bool
) -> Iterator[tuple[list[Key], int]]:
    """Ever fewer keys, each time with the gap between them. Only an extra goes before the gap."""
    kept, shown = list(keys), keys
    yield shown, GAP
    for key in _least_needed_first(keys, is_narrow=is_narrow):
        if not (key.extra or is_narrow):
            yield shown, 1
        kept.remove(key)
        shown = [*kept, more]
        yield shown, GAP


def _least_needed_first(keys: list[Key], *, is_narrow: bool) -> list[Key]:
    """The order in which keys make room. In a narrow window, the extras lead to what is hidden."""
    from_the_end = [key for key in reversed(keys) if not (key.urgent or key.kept)]
    if is_narrow:
        return from_the_end
    return sorted(from_the_end, key=lambda key: not key.extra)


def _in_rows(keys: list[Key], width: int, gap: int) -> list[list[Key]]:
    rows: list[list[Key]] = [[]]
    used = 0
    for key in keys:
        if used and used + _width(key) > width:
            rows.append([])
            used = 0
        rows[-1].append(key)
        used += _width(key) + gap
    return rows


def _draw_key(button: Canvas, key: Key) -> None:
    theme = button.theme
    if key.urgent:
        button = button.area(0, 0, button.width, 1, theme.alert)
    button.spans(0, 0, [(key.cap, "" if key.urgent else theme.key), (f" {key.label}", "")])
    button.on_click(key.names, key.press)
    if key.other_way:
        button.area(0, 0, 1, 1).on_click((key.names, "back"), key.other_way)


def _width(key: Key) -> int:
    return columns(f"{key.cap} {key.label}")

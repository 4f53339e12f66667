"""The keys and the hint for somebody who looks on at a table."""

from unoflip_client.model.room import readiness
from unoflip_client.screens.pages.game import GameContext
from unoflip_client.screens.toolkit.canvas import Canvas, first_fitting
from unoflip_client.screens.toolkit.keys import Key
from unoflip_protocol.messages.requests import Watch


def watcher_keys(game: GameContext, ready: str = "enter r") -> list[Key]:
    if game.table.view.seat is not None:
        return []
    if game.room.kind == "tournament":
        return [Key("escape backspace", "standings", game.asks(Watch(None)))]
    return game.ready_key("deal me in", "only watch", ready)


def watcher_hints(game: GameContext) -> list[str]:
    """The hint, and then a shorter one for a narrow window."""
    if readiness.awaits_next_match(game.situation):
        return [
            "This match is in pairs. You play from the next one.",
            "You play from the next match.",
        ]
    if readiness.occasion(game.situation) != "seat":
        return ["You are watching."]
    if readiness.is_ready(game.situation):
        return ["You will be dealt in at the next round.", "You play from the next round."]
    return game.shell.keys_or_touch(
        [
            "The match has begun. Press Enter to be dealt in at the next round.",
            "Press Enter to play the next round.",
        ],
        [
            "The match has begun. Tap Deal me in to play the next round.",
            "Tap Deal me in to play the next round.",
        ],
    )


def watcher_hint(game: GameContext, canvas: Canvas) -> str:
    return first_fitting(watcher_hints(game), canvas.width - 2)

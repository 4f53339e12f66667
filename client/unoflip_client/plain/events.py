"""A table's events in lines. A draw that fails, with the pass that must follow, takes only one."""

from msgspec.structs import replace

from unoflip_client.model.play.moves import forced_action
from unoflip_client.model.play.narration import faces_text, narrate
from unoflip_net.engine.actions import PASS
from unoflip_net.engine.cards import Face
from unoflip_net.engine.events import Drew, Passed, Received
from unoflip_protocol.messages.updates import TableUpdate


def failed_draw(update: TableUpdate) -> list[Face]:
    """The cards that the player has drawn in this update, if they can now only pass."""
    view = update.view
    if view.phase != "drawn" or forced_action(view) != PASS or update.stood_in:
        return []
    if not any(isinstance(event, Drew) and event.cause == "turn" for event in update.events):
        return []  # these are cards for something else, such as being caught
    return [face for event in update.events if isinstance(event, Received) for face in event.faces]


class EventTeller:
    def __init__(self) -> None:
        self._has_told_pass = False  # the player's next pass, which has yet to be made

    def lines(self, update: TableUpdate) -> list[str]:
        """A line for each of an update's events that has not been told yet."""
        view, events = update.view, update.events
        if faces := failed_draw(update):
            self._has_told_pass = True
            others = tuple(event for event in events if not isinstance(event, Drew))
            line = f"You drew {faces_text(faces)}, which you can't play, so you pass."
            return [*map(str, narrate(replace(update, events=others))), line]
        if self._has_told_pass and view.seat is not None:
            events = tuple(event for event in events if event != Passed(view.seat))
            self._has_told_pass = view.my_turn and view.phase == "drawn"
        return [str(sentence) for sentence in narrate(replace(update, events=events))]

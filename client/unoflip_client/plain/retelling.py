"""A recorded round, told in lines."""

from collections.abc import Iterator

from unoflip_client.model.play.narration import faces_text, narrate, prompt_text
from unoflip_client.plain import describe
from unoflip_net.engine.cards import sorted_faces
from unoflip_net.engine.events import Dealt, Flipped, Swapped, visible_to
from unoflip_net.records import Record, play_back
from unoflip_net.text import in_sentence
from unoflip_protocol.updates import Player, TableUpdate


def retell(record: Record, seat: int | None) -> Iterator[str]:
    """The round as a seat saw it, or with None, with all hands open."""
    players = [Player(place, name, 0, "here") for place, name in enumerate(record.players)]
    for game, events in play_back(record):
        told = [event for event in events if not isinstance(event, Dealt)]  # it has no number here
        seen = tuple(told) if seat is None else visible_to(told, seat)
        update = TableUpdate(0, 1, 0, "playing", players, game.view(seat), seen)
        if not game.history:
            yield from describe.differences_lines(game.state.rules)
            yield f"{in_sentence(record.players[record.dealer])} deals."
        yield from narrate(update)
        if not game.over and any(isinstance(e, Dealt | Flipped | Swapped) for e in events):
            for place, name in enumerate(map(in_sentence, record.players)):
                if seat in (None, place):
                    yield f"  {name} holds {faces_text(sorted_faces(game.state.faces(place)))}."
    if game.over:
        yield from describe.held_lines(update)
    else:
        yield f"The record stops here. {prompt_text(update)}"

"""One round between bots."""

from collections.abc import Sequence

from unoflip_net.bots.base import Bot, observes
from unoflip_net.engine.events import Event, visible_to
from unoflip_net.engine.round import Round

# Bots that always draw would pass the same cards round for ever.
MAX_ACTIONS = 5_000


def play_round(game: Round, bots: Sequence[Bot]) -> int:
    """Play until somebody wins or the actions run out. Returns how often a bot was asked."""
    state, jump_in = game.state, game.state.rules.jump_in
    observers = [(seat, bot) for seat, bot in enumerate(bots) if observes(bot)]
    events: list[Event] = game.opening_events
    decisions = 0
    for _ in range(MAX_ACTIONS):
        for seat, bot in observers:
            bot.observe(game.view(seat), visible_to(events, seat))
        if state.phase == "over":
            return decisions
        for seat in _asking_order(game) if jump_in or state.exposed is not None else (state.turn,):
            decisions += 1
            if action := bots[seat].choose(game.view(seat)):
                events = game.apply(seat, action)
                break
    return decisions


def _asking_order(game: Round) -> list[int]:
    """Whoever can act out of turn, in the order of play, and then the seat on turn."""
    state, seats = game.state, len(game.state.hands)
    order = [(state.turn + state.step * place) % seats for place in range(1, seats + 1)]
    return [seat for seat in order if game.legal_actions(seat)]

"""One round between bots."""

from collections.abc import Collection, Sequence

from unoflip_net.bots.base import Bot, observes
from unoflip_net.engine.events import Event, visible_to
from unoflip_net.engine.round import MAX_ACTIONS, Round
from unoflip_net.engine.rules import Team
from unoflip_net.engine.view import default_action


def play_round(game_round: Round, bots: Sequence[Bot], forfeited: Collection[int] = ()) -> int:
    """Play until somebody wins or the actions run out. Returns how often a bot was asked.

    Seats may join `forfeited` meanwhile. They make only default moves, and the others play on.
    """
    state = game_round.state
    jump_in = state.rules.jump_in
    observers = [(seat, bot) for seat, bot in enumerate(bots) if observes(bot)]
    events: list[Event] = game_round.opening_events
    decisions = 0
    for _ in range(MAX_ACTIONS):
        for seat, bot in observers:
            if seat not in forfeited:
                bot.observe(game_round.view(seat), visible_to(events, seat))
        if state.phase == "over" or (forfeited and len(forfeited) == len(bots)):
            return decisions
        others_may_act = jump_in or state.exposed is not None
        seats_to_ask = _asking_order(game_round) if others_may_act else (state.turn,)
        for seat in seats_to_ask:
            if seat in forfeited:
                action = default_action(game_round.view(seat)) if seat == state.turn else None
            else:
                decisions += 1
                action = bots[seat].choose(game_round.view(seat))
            if action:
                events = game_round.apply(seat, action)
                break
    return decisions


def verdict(game_round: Round, forfeited: Collection[int]) -> tuple[Team, list[int]]:
    """The seats that win, if any, and the points that count as left in each hand.

    A forfeited seat can still be forced to go out, or can stall the round by hoarding the deck.
    Then the lowest hand of the others wins. A pair forfeits together.
    """
    state = game_round.state
    held = state.held_points()
    if not forfeited:
        return state.winners, held
    out = {each for seat in forfeited for each in state.rules.team_of(seat, len(held))}
    counted = [max(held) if seat in out else points for seat, points in enumerate(held)]
    others = [seat for seat in range(len(held)) if seat not in out]
    if not others:
        return (), counted
    winner = min(others, key=lambda seat: held[seat])
    counted[winner] = 0
    return state.rules.team_of(winner, len(held)), counted


def _asking_order(game_round: Round) -> list[int]:
    """Whoever can act out of turn, in the order of play, and then the seat on turn."""
    state = game_round.state
    seats = len(state.hands)
    order = [(state.turn + state.step * place) % seats for place in range(1, seats + 1)]
    return [seat for seat in order if game_round.legal_actions(seat)]

"""What a host would tell a seat about a round."""

from unoflip_net.engine.events import visible_to
from unoflip_protocol.messages.updates import Player, TableUpdate

NAMES = ("Ann", "Bo", "Cy Young", "Di")


def told(game, seat, events=(), **fields):
    players = [Player(i, NAMES[i], 0, "here") for i in range(len(game.state.hands))]
    state = "round_over" if game.over else "playing"
    prompt = sum(action.do not in ("uno", "catch") for _, action, _ in game.history)
    usual = {"table": 1, "round": 1, "prompt": prompt, "state": state, "players": players}
    return TableUpdate(**usual | fields, view=game.view(seat), events=visible_to(events, seat))

"""Finished rounds to replay."""

from functools import cache
from random import Random

from tests.support.random_play import random_choice
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import make_rules
from unoflip_net.records import record_of


@cache
def played_badly(seed=1, players=("Ann", "Bo", "Cy")):
    rng = Random(seed)
    game = Round.deal(make_rules({"hand_size": 4}), len(players), 0, rng)
    while not game.over:
        game.apply(game.turn, random_choice(game.legal_actions(game.turn), rng))
    return record_of(game, players)

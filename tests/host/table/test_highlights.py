"""The score sheet and the highlights, against the match's records."""

from collections import Counter
from itertools import pairwise

import pytest
from msgspec.structs import astuple

from unoflip_net.engine.events import Challenged, Flipped
from unoflip_net.records import play_back, unpack


@pytest.mark.parametrize("preset", ["standard", "party"])
def test_they_are_true_and_outlast_a_restart(new_world, preset):
    world = new_world(bots=3, start_at=3, matches=1, rules={"preset": preset, "rounds": 4})
    world.play_until(lambda: world.room.saved.rounds_scored == 2)
    world.restart()
    board = world.join("Board", watch=True)
    world.play_until(lambda: world.room.farewell)
    facts, bluffs, totals = set(), Counter(), [0, 0, 0]
    for kept, line in zip(world.store.load().rounds, board.table.sheet, strict=True):
        sizes, flips = [], 0
        for game, events in play_back(unpack(kept.record)):
            sizes.append([len(hand) for hand in game.state.hands])
            flips += sum(isinstance(event, Flipped) for event in events)
            bluffs.update(
                kept.seats[e.seat] for e in events if isinstance(e, Challenged) and e.bluff
            )
        winner = game.state.winner
        facts |= {("flips", None, flips, kept.round)}
        facts |= {("recovered", kept.seats[winner], size[winner], kept.round) for size in sizes}
        facts |= {
            ("drew", member, after[seat] - before[seat], kept.round)
            for before, after in pairwise(sizes)
            for seat, member in enumerate(kept.seats)
        }
        totals = [sum(pair) for pair in zip(totals, game.state.held_points(), strict=True)]
        assert (line.gains, line.totals) == (game.state.held_points(), totals)
    facts |= {("bluffs", member, count, 0) for member, count in bluffs.items()}
    told = {
        astuple(highlight) for highlight in board.table.highlights if highlight.kind != "catches"
    }
    assert len(told) > 1 and told <= facts

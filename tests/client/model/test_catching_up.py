"""From a real room's updates to the sentences of a player who comes back."""

from contextlib import closing

import pytest
from msgspec.structs import replace

from tests.support.rooms.world import World
from unoflip_client.model.play.catching_up import catch_up
from unoflip_client.model.play.narration import narrate
from unoflip_protocol.limits import MAX_MISSED
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import Said, TableUpdate


@pytest.fixture
def table(tmp_path):
    with closing(World(tmp_path, start_at=2, pace=1, rules={"hand_size": 10})) as world:
        yield world, world.join("Ann"), world.join("Bo")


def come_back(player, *, restarted=False):
    before = None if restarted else player.table
    player.inbox.clear()
    player.hello(seen=before and rq.Seen(before.table, before.prompt, before.moves))
    first, *later = player.heard(TableUpdate)
    assert not any(update.missed for update in later)
    return [str(line) for line in catch_up(before, first, new_host=False)]


@pytest.mark.parametrize("restarted", [False, True])
def test_each_missed_move_is_told_once_and_the_stand_ins_as_its_own(table, restarted):
    world, ann, bo = table
    bo.drop()
    ann.inbox.clear()
    ann.ask(rq.Chat("Where is Bo?"))
    world.play_until(lambda: ann.table.moves >= 8, [ann])
    lines = come_back(bo, restarted=restarted)
    assert len(lines) == len([update for update in ann.heard(TableUpdate) if narrate(update)])
    assert any(line.startswith("Your stand-in ") for line in lines)
    assert not any(line.startswith("Ann draw") and ":" in line.split(".")[0] for line in lines)
    assert Said("Ann", "Where is Bo?") in bo.inbox
    bo.drop()
    assert come_back(bo) == []


def test_after_a_long_absence_the_scores_and_the_latest_moves_are_told(table):
    world, ann, bo = table
    bo.drop()
    world.play_until(lambda: ann.table.round > 1 and ann.table.moves > MAX_MISSED, [ann])
    scores, skipped, *moves = come_back(bo)
    assert f"Scores: Ann {ann.table.players[0].score}, Bo" in scores
    assert "earlier moves" in skipped and len(moves) == MAX_MISSED


def test_a_new_host_with_other_scores_is_pointed_out(table):
    _, ann, _ = table
    ahead = replace(ann.table, players=[replace(player, score=9) for player in ann.table.players])
    assert "The new scores are: " in str(catch_up(ahead, ann.table, new_host=True)[0])
    assert catch_up(ahead, ahead, new_host=True) == []

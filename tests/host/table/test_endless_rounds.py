from unoflip_host.model import contradictions
from unoflip_host.table import table
from unoflip_net.records import replay
from unoflip_protocol.messages.requests import Ready
from unoflip_protocol.messages.updates import RoundRecord, Said

LIMIT = 40  # in place of 5,000


def test_a_round_of_hoarders_is_scored_as_it_stands_and_outlasts_a_restart(new_world, monkeypatch):
    monkeypatch.setattr(table, "MAX_ACTIONS", LIMIT)
    monkeypatch.setattr(contradictions, "MAX_ACTIONS", LIMIT)
    world = new_world(rules={"rounds": 2}, start_at=2, pace=1)
    people = ann, bo = world.join("Ann"), world.join("Bo")
    while ann.table.state == "playing":
        next(person for person in people if person.table.view.my_turn).move()
    scores = [player.score for player in ann.table.players]
    assert (ann.table.moves, ann.table.state, ann.table.view.winner) == (LIMIT, "round_over", None)
    assert all(scores) and "scored as it stands" in bo.heard(Said)[-1].text

    contradictions.check_game(world.store.load())
    world.restart()
    ann.inbox.clear()
    ann.hello(), bo.hello()
    assert ann.table.state == "round_over"
    assert replay(ann.heard(RoundRecord)[0].record).state.held_points() == scores
    ann.ask(Ready()), bo.ask(Ready())
    world.wait(1)
    assert ann.table.round == 2 and [player.score for player in ann.table.players] == scores

"""The players set the pace: the bots' speed, the wait between rounds, and pauses."""

import pytest

from unoflip_protocol.features import BOT
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import Said

SHORT = {"hand_size": 2, "rounds": 3}


def hosted(new_world, *others, **options):
    world = new_world(**{"rules": SHORT, "bots": 1, "pace": 1} | options)
    people = [world.found("Ann"), *map(world.join, others)]
    people[0].ask(rq.Start())
    return world, *people


def test_the_next_round_waits_for_one_person_until_somebody_else_does(new_world):
    world, ann = hosted(new_world)
    world.play_until(lambda: ann.table.state == "round_over", [ann])
    world.wait(3600)
    assert (ann.table.round, ann.table.seconds_left) == (1, None)
    ann.ask(rq.Ready())
    world.play_until(lambda: (ann.table.round, ann.table.state) == (2, "round_over"), [ann])
    world.join("Bo").ask(rq.Ready())
    assert ann.table.seconds_left == 30
    world.wait(31)
    assert (ann.table.round, len(ann.table.players)) == (3, 3)


@pytest.mark.parametrize(("features", "seconds"), [((), 600), ((BOT,), 30)])
def test_a_headless_table_doesnt_wait_for_ever(new_world, features, seconds):
    world = new_world(rules=SHORT, bots=1, start_at=2, pace=1)
    ann = world.join("Ann", features=features)
    world.play_until(lambda: ann.table.state == "round_over", [ann])
    world.wait(seconds - 2)
    assert ann.table.round == 1
    world.wait(4)
    assert ann.table.round == 2


def test_a_tournament_waits_for_nobody(event):
    world = event(bots=1, start_at=2, pace=1)
    ann = world.join("Ann")
    world.play_until(lambda: ann.table.state == "round_over", [ann])
    assert ann.table.seconds_left == 30 and ann.ask(rq.AskToPause()).error


def test_the_owner_changes_the_bots_speed_and_allows_hints(new_world):
    world, ann, bo = hosted(new_world, "Bo", pace=10, rules={})
    world.play_until(lambda: ann.table.players[ann.table.view.turn].presence == "bot", [ann, bo])
    assert bo.ask(rq.Adjust(hints=True)).error == "not_owner"
    moves = ann.table.moves
    ann.ask(rq.Adjust(pace=0.4)), ann.ask(rq.Adjust(hints=True))
    world.wait(0.5)
    assert ann.table.moves > moves and "Hints are on" in bo.heard(Said)[-1].text
    world.restart(owned=True)
    assert (bo.hello().room.pace, bo.room.hints) == (0.4, True)


def test_a_player_asks_the_owner_for_a_pause(new_world):
    _, ann, bo = hosted(new_world, "Bo")
    for yes, paused in ((False, None), (True, "owner")):
        assert not bo.ask(rq.AskToPause()).error and bo.table.paused is None
        (asked,) = ann.room.proposals
        assert bo.ask(rq.Answer(asked.id, True)).error == "stale"
        ann.ask(rq.Answer(asked.id, yes))
        assert (bo.table.paused, ann.room.proposals) == (paused, [])


def test_where_nobody_runs_the_table_each_player_has_one_pause_a_round(new_world):
    world = new_world(start_at=2, turn_time=30)
    ann, bo = world.join("Ann"), world.join("Bo")
    ann.ask(rq.AskToPause())
    assert (bo.table.paused, bo.room.paused_for) == ("owner", ann.id)
    assert bo.ask(rq.Pause(False)).error and not ann.ask(rq.Pause(False)).error
    assert "had your pause" in ann.ask(rq.AskToPause()).message
    bo.ask(rq.AskToPause())
    world.wait(61)
    assert not ann.ask(rq.Pause(False)).error and ann.table.paused is None


@pytest.mark.parametrize(("then", "seconds"), [("stays", 300), ("drops", 11), ("leaves", 2)])
def test_a_players_pause_ends_by_itself(new_world, then, seconds):
    world = new_world(start_at=2, turn_time=30)
    ann, bo = world.join("Ann"), world.join("Bo")
    ann.ask(rq.AskToPause())
    {"stays": lambda: None, "drops": ann.drop, "leaves": lambda: ann.ask(rq.Leave())}[then]()
    world.wait(seconds)
    assert bo.table.paused is None


def test_a_match_that_is_ended_early_counts_for_its_leader(new_world):
    world, ann = hosted(new_world)
    world.play_until(lambda: ann.table.state == "round_over", [ann])
    ann.ask(rq.EndMatch())
    assert [p.member for p in ann.table.players if p.wins] == [ann.table.standings[0].member]


def test_rematches_keep_a_tally_until_another_party_plays(new_world):
    world = new_world(rules={"hand_size": 1, "scoring": "single"})
    ann, bo = people = [world.join("Ann"), world.join("Bo")]

    def play(players):
        for player in players:
            player.ask(rq.Ready())
        world.play_until(lambda: players[0].table.state == "match_over", players)
        return {player.name: player.wins for player in players[0].table.players}

    tallies = [play(people) for _ in range(3)]
    assert [sum(tally.values()) for tally in tallies] == [1, 2, 3]
    ann.drop(), bo.drop()
    world.wait(120)
    assert {m.name: m.wins for m in (ann.hello(), bo.hello())[1].room.members} == tallies[-1]
    ann.ask(rq.Leave()), bo.ask(rq.Leave())
    assert sum(play([world.join("Cy"), world.join("Di")]).values()) == 1


def test_a_player_may_pause_again_in_the_next_round(new_world):
    world = new_world(rules=SHORT, start_at=2, turn_time=30)
    ann, bo = world.join("Ann"), world.join("Bo")
    assert not ann.ask(rq.AskToPause()).error and not ann.ask(rq.Pause(False)).error
    world.play_until(lambda: ann.table.round == 2, [ann, bo])
    assert not ann.ask(rq.AskToPause()).error
    assert bo.room.paused_for == ann.id


def test_a_newcomer_doesnt_wipe_the_tally_of_those_who_stay(new_world):
    world = new_world(rules={"hand_size": 1, "scoring": "single"})
    ann, bo = world.join("Ann"), world.join("Bo")

    def play(*people):
        for person in people:
            person.ask(rq.Ready())
        world.play_until(lambda: ann.table.state == "match_over", people)

    play(ann, bo)
    play(ann, bo, world.join("Cy"))
    assert len(ann.table.players) == 3
    assert sum(player.wins for player in ann.table.players) == 2

import pytest

from tests.support.rooms.world import Visitor
from unoflip_host.rooms.membership import LOBBY_SECONDS
from unoflip_host.table.table import SCORES_SECONDS
from unoflip_net.engine.rules import PRESETS
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import RoundRecord, Said, TableUpdate, Welcome

SHORT = {"hand_size": 2, "scoring": "single"}


def names(visitor):
    return [member.name for member in visitor.room.members]


def test_the_owner_arranges_the_table_and_starts(new_world):
    world = new_world()
    ann = world.found("Ann")
    assert ann.ask(rq.Start()).error == "too_few"
    bo = world.join("Bo")
    bo.ask(rq.Ready())
    assert ann.ask(rq.AddBot("genius")).error == "bad_level"
    assert not ann.ask(rq.AddBot("hard")).error
    assert not ann.ask(rq.SetRules(PRESETS["party"])).error
    assert bo.room.rules.stacking
    assert [(m.name, m.ready, m.bot) for m in bo.room.members] == [
        ("Ann", False, None),
        ("Bo", False, None),
        ("Ada Bot", True, "hard"),
    ]
    assert not ann.ask(rq.Start()).error
    assert len(bo.table.view.hand) >= 7
    assert ann.ask(rq.SetRules(PRESETS["mattel"])).error == "not_now"


@pytest.mark.parametrize(
    "request_", [rq.Start(), rq.AddBot(), rq.Kick(1), rq.Pause(), rq.EndMatch(), rq.Close()]
)
@pytest.mark.parametrize("hosted", [True, False])
def test_nobody_else_runs_the_table(new_world, request_, hosted):
    world = new_world()
    world.found("Ann") if hosted else world.join("Ann")
    assert world.join("Bo").ask(request_).error == "not_owner"


def test_a_headless_table_starts_when_all_are_ready(new_world):
    world = new_world()
    ann, bo = world.join("Ann"), world.join("Bo")
    ann.ask(rq.Ready())
    assert ann.room.phase == "lobby"
    bo.ask(rq.Ready())
    assert ann.room.phase == "playing"


def test_names_are_cleaned_numbered_or_refused(new_world):
    world = new_world()
    world.join("Ann")
    assert names(world.join(" aNN\x1b\u202e\n")) == ["Ann", "aNN 2"]
    assert world.join("\u200b").bye.reason == "name"
    assert world.join("x" * 25).bye.reason == "name"


def test_a_full_table_still_takes_spectators(new_world):
    world = new_world(bots=10)
    assert "full" in world.join("Ann").bye.message
    eye = world.join("Eye", watch=True)
    assert eye.ask(rq.Ready()).error == "no_seat"


def test_a_lost_player_keeps_their_place_in_the_lobby_for_a_while(new_world):
    world = new_world()
    ann, bo = world.join("Ann"), world.join("Bo")
    bo.drop()
    world.wait(LOBBY_SECONDS - 2)
    assert names(ann) == ["Ann", "Bo"]
    world.wait(3)
    assert names(ann) == ["Ann"]
    assert names(bo.hello()) == ["Ann", "Bo"]


def test_a_rematch_needs_no_new_connection(new_world):
    world = new_world(rules=SHORT, pace=1)
    players = [world.found("Ann"), world.join("Bo")]
    for match in (1, 2):
        for player in players:
            player.ask(rq.Ready())
        assert players[0].table.table == match
        world.play_until(lambda: players[0].room.phase == "lobby", players)
        assert [row.place for row in players[1].table.standings] == [1, 2]
    assert len(world.reported("match_over")) == 2


def test_the_scores_stay_until_everybody_is_ready_or_the_time_is_up(new_world):
    world = new_world(rules={"hand_size": 1, "rounds": 9}, pace=1, start_at=2)
    ann, bo = players = [world.join("Ann"), world.join("Bo")]
    dealer = ann.table.view.dealer
    world.play_until(lambda: ann.table.state == "round_over", players)
    ann.ask(rq.Ready())
    world.wait(SCORES_SECONDS - 1)
    assert ann.table.state == "round_over"
    bo.ask(rq.Ready())
    world.wait(0)
    assert (ann.table.round, ann.table.view.dealer) == (2, 1 - dealer)
    world.play_until(lambda: ann.table.state == "round_over", players)
    world.wait(SCORES_SECONDS + 0.1)
    assert ann.table.round == 3


def test_no_record_leaves_before_its_round_is_over(new_world):
    world = new_world(rules=SHORT, start_at=2, matches=1)
    eye, ann, bo = world.join("Eye", watch=True), world.join("Ann"), world.join("Bo")
    world.play_until(lambda: ann.bye, [ann, bo])
    (record,) = ann.heard(RoundRecord)
    before = ann.inbox[ann.inbox.index(record) - 1]
    assert isinstance(before, TableUpdate) and before.view.winner is not None
    assert not eye.heard(RoundRecord)
    assert ann.bye.reason == "finished"


def test_a_latecomer_watches_and_is_dealt_in_with_the_last_score(new_world):
    world = new_world(rules={"hand_size": 2, "rounds": 9}, start_at=2)
    players = [world.join("Ann"), world.join("Bo")]
    cy, di = world.join("Cy"), world.join("Di")
    assert cy.table.view.seat is None
    cy.ask(rq.Ready())
    world.play_until(lambda: cy.table.round == 2, players)
    *others, own = [player.score for player in cy.table.players]
    assert (cy.table.view.seat, own) == (2, max(others))
    assert own > 0 and di.table.view.seat is None


def test_a_latecomers_wish_to_be_dealt_in_outlasts_a_restart(new_world):
    world = new_world(rules={"hand_size": 2, "rounds": 9}, start_at=2)
    *players, cy = everybody = [world.join(name) for name in ("Ann", "Bo", "Cy")]
    cy.ask(rq.Ready())
    world.restart()
    for visitor in everybody:
        visitor.hello()
    world.play_until(lambda: cy.table.round == 2, players)
    assert cy.table.view.seat == 2


def test_a_kicked_players_stand_in_finishes_the_round_and_they_rank_last(new_world):
    world = new_world(rules={"hand_size": 2, "rounds": 2}, bots=1)
    ann, bo = world.found("Ann"), world.join("Bo")
    ann.ask(rq.Start())
    ann.ask(rq.Kick(bo.id))
    assert bo.bye.reason == bo.hello().bye.reason == "kicked"
    world.play_until(lambda: ann.table.round == 2, [ann])
    assert [player.name for player in ann.table.players] == ["Ada Bot", "Ann"]
    world.play_until(lambda: ann.table.standings, [ann])
    assert world.reported("match_over")[0]["standings"][-1]["name"] == "Bo"


def test_chat_is_cleaned_and_limited(new_world):
    world = new_world()
    ann, bo = world.join("Ann"), world.join("Bo")
    ann.ask(rq.Chat("hi\x1b[2J\nthere"))
    assert bo.heard(Said)[-1] == Said("Ann", "hi[2J there")
    assert ann.ask(rq.Chat("x" * 301)).error == "bad_text"
    assert [ann.ask(rq.Chat("spam")).error for _ in range(10)][-2:] == [None, "too_fast"]


@pytest.mark.parametrize(("version", "who"), [(0, "you must"), (2, "the host must")])
def test_a_version_mismatch_says_who_has_to_upgrade(new_world, version, who):
    assert who in Visitor(new_world(), "Ann").hello(version=version).bye.message


def test_each_end_learns_the_others_features(new_world):
    world = new_world()
    ann, bo = (
        world.join("Ann", features=("unknown_values", "telepathy")),
        world.join("Bo", features=()),
    )
    assert "unknown_values" in ann.peer.features and not bo.peer.features
    assert "named_options" in bo.heard(Welcome)[0].features

"""In a single round nobody scores, so no text for people shows scores. The JSON keeps them."""

import json
import logging
import re
from contextlib import closing

import msgspec
import pytest

from tests.support.rooms.laptops import apart
from tests.support.rooms.world import World
from unoflip_host.commands.status import status_lines, status_of
from unoflip_host.model.schema import Schedule
from unoflip_host.rooms.moving.rivalry import ASK_SECONDS
from unoflip_host.storage.export import results_of, write_export
from unoflip_net.engine.scoring import scoring_of
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import RoomUpdate

SINGLE = {"hand_size": 2, "scoring": "single"}
POINTS = {"hand_size": 2, "rounds": 1}
both_scorings = pytest.mark.parametrize(("rules", "has_scores"), [(SINGLE, False), (POINTS, True)])


def status(world):
    """The facts of `admin status`, and its lines."""
    room = msgspec.convert(world.admin("status").data, RoomUpdate)
    facts = status_of("game", room)
    return facts, status_lines(facts, scoring_of(room.rules))


def exported(world, folder):
    """The JSON export, and the results page."""
    game = world.store.load()
    _, _, whole, page, *_ = write_export(folder, game, results_of(game))
    return json.loads(whole.read_text(encoding="utf-8")), page.read_text(encoding="utf-8")


def after_a_match(new_world, rules):
    world = new_world(rules=rules, bots=1)
    ann = world.found("Ann")
    ann.ask(rq.Start())
    world.play_until(lambda: ann.table.state == "match_over", [ann])
    return world


@both_scorings
def test_a_tables_status_log_and_page(new_world, tmp_path, caplog, rules, has_scores):
    caplog.set_level(logging.INFO, "unoflip_host")
    world = after_a_match(new_world, rules)
    facts, lines = status(world)
    first, second = facts["standings"]
    _, page = exported(world, tmp_path)
    assert (">Score<" in page) == has_scores
    if has_scores:
        assert lines[-2].split()[:2] == ["1.", str(first["score"])]
    else:
        assert first["score"] == second["score"] == 0
        assert lines[-2:] == [f"   1. {first['name']}", f"   2. {second['name']}"]
        result = f"Match over: 1. {first['name']}, 2. {second['name']} (points left in hand: "
        assert any(message.startswith(result) for message in caplog.messages)


def test_a_match_keeps_its_scores_when_the_next_is_to_be_a_single_round(new_world, tmp_path):
    world = after_a_match(new_world, POINTS)
    world.room.config.rules = msgspec.structs.replace(world.room.config.rules, scoring="single")
    world.room.context.save()
    facts, lines = status(world)
    assert lines[-2].split()[:2] == ["1.", str(facts["standings"][0]["score"])]
    assert ">Score<" in exported(world, tmp_path)[1]


@both_scorings
def test_a_tournaments_status_and_page(event, tmp_path, rules, has_scores):
    world = event(bots=4, start_at=4, pace=1, rules=rules, table_size=2)
    world.play_until(lambda: world.room.saved.phase == "break")
    _, lines = status(world)
    tables = [line.partition("done: ")[2] for line in lines if "done: " in line]
    assert [bool(re.search(r"\d", players)) for players in tables] == [has_scores] * 2
    assert lines[lines.index("Standings") + 1].split()[:2] == ["1.", "120"]
    results, page = exported(world, tmp_path)
    for words in (">Score<", "Total score", "mean match score"):
        assert (words in page) == has_scores
    assert ">Points<" in page and "card_score" in results["standings"][0]


def test_a_mean_score_of_nothing_is_no_tie_break_for_people(event, tmp_path):
    """The two losers are level, but for one of them having been absent."""
    world = event(bots=4, start_at=4, pace=1, rules=SINGLE, table_size=2)
    world.play_until(lambda: world.room.saved.phase == "break")
    result = world.room.results[0]
    assert world.admin("correct", 1, result.number, f"{result.placings[1].name}=absent").ok
    results, page = exported(world, tmp_path)
    assert results["standings"][2]["tie_break"] == "mean score 0"
    assert "mean score" not in page and "no table played" in page
    by_score = [each for each in world.room.progress().tie_breaks if each.by == "score"]
    assert [each.value for each in by_score] == [None]


@both_scorings
def test_two_hosts_are_compared(new_laptops, caplog, rules, has_scores):
    lan = new_laptops("Ann", "Bo", rules=rules, pace=1)
    ann, bo = lan.players
    ann.ask(rq.Start())
    lan.wait(1)
    apart(lan, bo)
    lan.split()
    lan.wait(ASK_SECONDS + 2)
    (told, *_) = [line for line in caplog.messages if "This table, on" in line]
    assert ("Scores:" in told) == has_scores


def test_the_log_has_the_hands_that_decided_a_single_round(tmp_path, caplog):
    caplog.set_level("INFO")
    rules = {"scoring": "single", "hand_size": 1}
    with closing(World(tmp_path, rules=rules, bots=2, schedule=Schedule())) as world:
        world.admin("start")
        world.play_until(lambda: world.room.results)
    winner, loser = (placing.name for placing in world.room.results[0].placings)
    line = next(line for line in caplog.messages if line.startswith("Stage 1, table 1"))
    result, _, hands = line.partition(" (points left in hand: ")
    assert result.endswith(f"1. {winner}, 2. {loser}")
    assert f"{winner} 0" in hands and re.search(f"{loser} [1-9]", hands)

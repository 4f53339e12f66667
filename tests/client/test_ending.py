"""The end of a match and the pace of the table, in both front ends."""

import re
from contextlib import closing
from random import Random
from statistics import median

import pytest
from msgspec.structs import replace

from tests.support.clients.front_ends import Plain
from tests.support.clients.staged import NAMES, StagedSession, staged
from tests.support.positions import position
from tests.support.rooms.world import World
from unoflip_client.model.learning.replay import Replay
from unoflip_client.model.lobby.match_length import likely_rounds
from unoflip_client.model.news import LaterCopy
from unoflip_client.model.room.offers import later_copy_offer
from unoflip_net.bots import built_in
from unoflip_net.engine.match import Match
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import make_rules
from unoflip_net.records import record_of
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.outlines import Outline
from unoflip_protocol.messages.updates import Highlight, Proposal, RoundRecord, SheetLine, Standing

HANDS = ["red 5, blue 1", "green 2", "yellow 9, wild"]


def end_match(host, gains, wins=(), **changes):
    """`gains` are by round and seat."""
    seats, totals, sheet = list(range(len(host.names))), [0] * len(host.names), []
    for number, row in enumerate(gains, 1):
        totals = [sum(pair) for pair in zip(totals, row, strict=True)]
        sheet.append(SheetLine(number, seats, list(row), totals))
    order = sorted(seats, key=lambda seat: -totals[seat])
    standings = [Standing(s, host.names[s], totals[s], place) for place, s in enumerate(order, 1)]
    players = [
        replace(p, wins=won) for p, won in zip(host.players(), [*wins, *[0] * 10], strict=False)
    ]
    host.game.stop()
    host.show_table(
        state="match_over", standings=standings, sheet=sheet, players=players, **changes
    )


async def test_a_match_ends_on_its_sheet_highlights_and_tally(front_end):
    async with front_end(host := StagedSession(position("red 3", HANDS))) as player:
        highlights = [Highlight("drew", 2, 9, 2), Highlight("bluffs", 0, 2), Highlight("new", 1, 5)]
        end_match(host, [(0, 310, 0), (120, 0, 0), (400, 0, 0)], (1, 2), highlights=highlights)
        await player.wait(1)
        await player.do("ask for the sheet")
        for told in (
            "You came back from 310 points behind after round 1.",
            "Cy drew 9 cards",
            "You exposed 2 bluffs.",
        ):
            assert told in player.text
        words = " ".join(player.text.split())
        shown = (
            "Leader Bo Bo Ann Round 1 2 3 Total Wins 1 Ann · +120 +400 520 1 2 Bo +310 · · 310 2"
        )
        said = "Round 2: Ann 120. Bo leads by 190 points."
        expected = [said, "won so far: Bo 2 and Ann 1."] if isinstance(player, Plain) else [shown]
        assert all(text in words for text in expected)


async def test_another_players_wish_for_a_rematch_is_told(front_end):
    async with front_end(host := StagedSession(position("red 3", HANDS))) as player:
        ann, bo, cy = host.room.members
        host.show_room(members=[ann, replace(bo, ready=True), cy])  # as the match began
        end_match(host, [(0, 510, 0)])
        await player.wait(1)
        assert "wants" not in player.text
        host.show_room(phase="lobby", members=[ann, bo, cy])
        host.show_room(members=[replace(ann, ready=True), bo, replace(cy, ready=True)])
        await player.wait(1)
        assert "Cy wants a rematch." in player.text and "Ann wants" not in player.text


@pytest.mark.parametrize(
    ("room", "is_shown"), [({"owner": 0}, True), ({"founder": 0}, True), ({}, False)]
)
async def test_only_a_lobby_that_others_look_to_shows_the_ways_in(front_end, room, is_shown):
    async with front_end(StagedSession(None), **room) as player:
        await player.wait(1)
        assert ("unoflip join" in player.text) is is_shown
        assert ("invite" in player.text) is not is_shown


def end_single_round(host, wins):
    """Bo's hand is worth the least, then Ann's, then Cy's."""
    host.game.stop()
    standings = [Standing(1, "Bo", 0, 1), Standing(0, "Ann", 0, 2), Standing(2, "Cy", 0, 3)]
    players = [replace(p, wins=won) for p, won in zip(host.players(), wins, strict=True)]
    host.show_table(state="match_over", standings=standings, players=players)


async def test_a_single_round_is_ranked_by_hands_with_the_wins_apart(front_end):
    host = StagedSession(position("red 3", HANDS, scoring="single"))
    async with front_end(host) as player:
        host.show_table(players=host.players(Cy={"wins": 2}))
        await player.wait(1), await player.do("look")
        assert "2 wins" in player.text
        end_single_round(host, wins=(0, 1, 2))
        await player.wait(1)
        words = " ".join(player.text.split())
        if isinstance(player, Plain):
            assert (
                "1. Bo: 2 points left in hand 2. Ann (you): 6 points left in hand"
                " 3. Cy: 49 points left in hand Matches won so far: Cy 2 and Bo 1."
            ) in words
        else:
            assert "Hand Wins 1 Bo 2 1 2 Ann 6 0 3 Cy 49 2" in words


async def test_a_single_round_that_is_called_off_shows_no_hands_beside_its_tie(front_end):
    host = StagedSession(position("red 3", HANDS, scoring="single"))
    async with front_end(host) as player:
        host.game.stop()
        standings = [Standing(seat, name, 0, 1) for seat, name in enumerate(host.names)]
        host.show_table(state="match_over", standings=standings)
        await player.wait(1)
        result = player.text.rpartition("First place")[2]
        assert "Cy" in result and "49" not in result


async def test_a_single_round_shows_no_zeros_where_wins_are_not_counted(front_end):
    host = StagedSession(position("red 3", HANDS, scoring="single"))
    async with front_end(host) as player:
        await player.do("look", "ask for the sheet")
        during_play = player.text
        end_single_round(host, wins=(0, 0, 0))
        await player.wait(1), await player.do("see the last hands")
        assert "49" in player.text
        assert not re.search(r"\b0 (wins|points|pts)|Wins", during_play + player.text)


@pytest.mark.parametrize(("scoring", "has_scores"), [("points", True), ("single", False)])
def test_a_later_copy_shows_scores_only_if_the_rules_keep_any(scoring, has_scores):
    outline = Outline(match=2, round=1, scores=[("Ann", 0), ("Bo", 0)], own_rounds=1)
    later = LaterCopy(outline, outline, can_take_over=True, replaces_host=False)
    details = later_copy_offer(later, make_rules({"scoring": scoring})).details
    assert ["Scores:" in line for line in details[:2]] == [has_scores, has_scores]


async def test_ten_players_and_many_rounds_fit_the_smallest_window():
    async with staged(Round.deal(make_rules({}), 10, 9, Random(0))) as screen:
        gains = [[0] * 10 for _ in range(20)]
        for number, row in enumerate(gains):
            row[number % 10] = number + 7  # each seat wins in turn
        end_match(screen.host, gains)
        await screen.wait(1)
        assert all(name in screen.text for name in NAMES) and "▄" in screen.text
        assert "+26" in screen.text and "+7 " not in screen.text
        await screen.press(*["left"] * 12)
        assert "+7 " in screen.text
        await screen.press("s")
        assert "Cards left" in screen.text


async def test_a_match_that_many_have_left_still_draws():
    async with staged(position("red 3", HANDS)) as screen:
        screen.host.game.stop()
        standings = [Standing(n, f"P{n}", 0, n + 1) for n in range(30)]
        screen.host.show_table(state="match_over", standings=standings)
        await screen.shows("You win the match!")


def test_a_replay_doesnt_hold_the_stand_ins_moves_against_the_player(tmp_path):
    with closing(World(tmp_path, bots=1, start_at=2, turn_time=5)) as world:
        ann = world.join("Ann")
        world.play_until(lambda: ann.heard(RoundRecord))
    kept = ann.heard(RoundRecord)[0]
    assert not Replay({1: kept.record}, 1, kept.seat).differences()
    for action in kept.record.actions:
        action.covered = False
    assert Replay({1: kept.record}, 1, kept.seat).differences()


async def test_the_scores_open_the_last_round():
    async with staged(Round.deal(make_rules({}), 3, 2, Random(0))) as screen:
        host = screen.host
        host.game.stop(), host.show_table()
        host.hear(RoundRecord(1, 1, 0, record_of(host.game, host.names)))
        await screen.wait(1), await screen.press("v")
        await screen.wait(1)
        assert "REPLAY" in screen.text.upper() and "Cards left" not in screen.text
        host.game = position("red 3", HANDS, turn=1)
        host.show_table(round=2)
        await screen.shows("A round is in play. Press Esc")


async def test_the_owner_sets_the_speed_and_is_asked_for_a_pause(front_end):
    async with front_end(host := StagedSession(position("red 3", HANDS)), owner=0) as player:
        for deed in ("make the bots fast", "allow hints"):
            await player.do(deed), await player.wait(1)
        host.show_room(proposals=[Proposal(4, "pause", 0, 1)])
        await player.wait(1)
        assert "Bo asks for a pause." in player.text
        await player.do("say yes"), await player.wait(1)
        assert host.requests == [rq.Adjust(0.4), rq.Adjust(hints=True), rq.Answer(4, True)]


async def test_a_pause_names_who_can_end_it(front_end):
    async with front_end(host := StagedSession(position("red 3", HANDS))) as player:
        host.show_room(paused="owner"), host.show_table(paused="owner")
        await player.wait(1)
        assert "The game is paused until Bo goes on." in player.text


async def test_a_guest_asks_for_a_pause_and_ends_their_own(front_end):
    async with front_end(host := StagedSession(position("red 3", HANDS))) as player:
        await player.do("pause"), await player.wait(1)
        host.show_room(paused="owner", paused_for=0), host.show_table(paused="owner")
        await player.wait(1)
        assert "paused for you" in player.text
        await player.do("go on"), await player.wait(1)
        assert host.requests == [rq.AskToPause(), rq.Pause(False)]


async def test_the_lobby_says_how_long_the_match_will_be(front_end):
    async with front_end(StagedSession(None, names=NAMES)) as player:
        await player.wait(1)
        assert "With 10 players, the match takes" in player.text


@pytest.mark.parametrize(
    ("players", "options"),
    [(2, {"target": 200}), (10, {}), (4, {"scoring": "lowest", "target": 150, "hand_size": 3})],
)
def test_the_likely_length_is_near_that_of_real_matches(players, options):
    rules, rng, lengths = make_rules(options), Random(0), []
    bot = built_in("normal", rng)
    for _ in range(15):
        match = Match(rules, [0] * players, 0)
        while not match.over:
            game = Round.deal(rules, players, rng.randrange(players), rng)
            while not game.over:
                game.apply(game.turn, bot.choose(game.view(game.turn)))
            match.score_round(game.state.held_points())
        lengths.append(match.rounds_played)
    assert likely_rounds(rules, players) == pytest.approx(median(lengths), rel=0.3, abs=1)

"""Pairs, seats, the length of a match and one player's hints, in both front ends."""

import re
from random import Random

import pytest

from tests.support.clients.front_ends import Plain
from tests.support.clients.staged import NAMES, StagedSession, staged
from tests.support.positions import play, position
from unoflip_client.history.database import open_history
from unoflip_client.history.reading import read_overview
from unoflip_client.history.wording import result_text, statistics_lines
from unoflip_client.model.play.ending import tally
from unoflip_net.arena.referee import play_round
from unoflip_net.bots import built_in
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import Rules
from unoflip_net.records import record_of
from unoflip_net.storage import paths
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import MemberView, Player, RoundRecord, SheetLine, Standing

PARTNERS = Rules(partners=True)
HANDS = ["red 5", "blue 1, blue skip", "wild, green 9", "yellow 7"]
STANDINGS = [
    Standing(0, "Ann", 528, 1, partner=2),
    Standing(2, "Cy", 528, 1, partner=0),
    Standing(1, "Bo", 60, 2, partner=3),
    Standing(3, "Dee", 60, 2, absent=True, partner=1),
]


def words(text):
    return " ".join(re.sub("[│║]", " ", text).split())


def lobby_of(players):
    return StagedSession(None, names=NAMES[:players])


def members(players, **changes):
    return [
        MemberView(n, name, "player", True, False, **changes.get(name, {}))
        for n, name in enumerate(NAMES[:players])
    ]


async def test_everybody_sees_the_pairs_in_the_lobby(front_end):
    async with front_end(lobby_of(4), rules=PARTNERS, seats=[0, 2, 1, 3]) as player:
        assert "The pairs: Ann & Bo, Cy & Dee." in words(player.text)


async def test_an_odd_lobby_offers_its_owner_a_bot(front_end):
    async with front_end(lobby_of(3), rules=PARTNERS, owner=0) as player:
        assert re.search(r"4, 6, 8 or 10 players. (Press b|Type bot) to add a bot", player.text)
        assert "Bo has no partner yet." in player.text


@pytest.mark.parametrize(
    ("deed", "rules", "request_"),
    [
        ("pair Ann with Bo", PARTNERS, rq.Arrange((0, 2, 1, 3))),
        ("swap Ann and Bo", Rules(), rq.Arrange((1, 0, 2, 3))),
        ("shuffle", Rules(), rq.Arrange(shuffle=True)),
        ("give Bo hints", Rules(), rq.AllowHints(1)),
    ],
)
async def test_the_owner_fits_the_table_to_the_room(front_end, deed, rules, request_):
    async with front_end(host := lobby_of(4), rules=rules, owner=0) as player:
        await player.do(deed)
        assert host.requests == [request_]


async def test_names_with_spaces_can_be_paired():
    host = StagedSession(None, names=["Ann Lee", "Ann Ray", "Ada Bot", "Di"])
    async with Plain.open(host, rules=PARTNERS, owner=0) as player:
        assert "names of two players" in await player.type("pair Ann Di")
        await player.type("pair ann lee ann ray")
        assert host.requests == [rq.Arrange((0, 2, 1, 3))]


@pytest.mark.parametrize(
    ("players", "owner", "is_offered"), [(10, 0, True), (10, 1, False), (6, 0, False)]
)
async def test_a_short_match_is_made_longer_with_one_key(front_end, players, owner, is_offered):
    async with front_end(host := lobby_of(players), owner=owner) as player:
        assert ("One round may end it" in player.text) == is_offered
        await player.do("take the rounds")
        longer = rq.SetRules(Rules(rounds=3, scoring="lowest"), ("scoring", "rounds"))
        assert host.requests == ([longer] if is_offered else [])


async def test_a_released_host_is_not_asked_for_a_rule_that_it_would_drop(front_end):
    host = lobby_of(4)
    host.features = ()
    async with front_end(host, owner=0) as player:
        await player.do("turn partners on")
        assert not host.requests and "too old for that rule" in player.text


@pytest.mark.parametrize(("learner", "gets_one"), [("Ann", True), ("Bo", False)])
async def test_only_the_allowed_player_gets_a_hint_and_everybody_sees_who(
    front_end, learner, gets_one
):
    host = StagedSession(position("red 3", ["red 5, blue 1, blue 2", "green 2"]))
    async with front_end(host, members=members(2, **{learner: {"hints": True}})) as player:
        host.show_table(players=host.players(**{learner: {"hints": True}}))
        await player.do("look", "ask for a hint")
        assert ("Hint: play red 5" in player.text) == gets_one
        assert gets_one or re.search("Bo.*hints", player.text)


async def test_the_table_and_the_scores_show_the_pairs(front_end):
    async with front_end(host := StagedSession(position("red 3", HANDS, partners=True))) as player:
        assert "partner" in player.text and re.search("Bo: pair B|B·Bo", player.text)
        scored = {name: {"score": 28, "gain": 28} for name in ("Ann", "Cy")}
        host.apply(0, play(host.game, "red 5"), players=host.players(**scored))
        await player.wait(0)
        if isinstance(player, Plain):
            assert "You go out, and win the round with Cy, for 28 points." in player.text
            assert "Scores: Ann & Cy 28 (+28), Bo & Dee 0." in player.text
        else:
            assert "You and Cy win round 1!" in player.text and "21 + 7 = 28" in player.text
            assert re.search(r"1 Ann .* \+28 +28 *\n +& Cy .* 49 *\n +2 Bo", player.text)


@pytest.mark.parametrize(("seat", "winners"), [(2, "You and Ann"), (1, "Ann and Cy")])
async def test_a_pairs_win_is_no_tie(front_end, seat, winners):
    host = StagedSession(position("red 3", HANDS, partners=True), seat)
    sheet = [
        SheetLine(1, [0, 1, 2, 3], [0, 60] * 2, [0, 60] * 2),
        SheetLine(2, [0, 1, 2, 3], [528, 0] * 2, [528, 60] * 2),
    ]
    async with front_end(host) as player:
        host.apply(
            0, play(host.game, "red 5"), state="match_over", standings=STANDINGS, sheet=sheet
        )
        await player.wait(0)
        assert f"{winners} win the match!" in player.text
        assert f"{winners} came back from 60 points behind" in player.text
        assert not re.search(r"\btie\b|so last", player.text)


def test_the_evenings_tally_counts_a_pairs_win_once():
    def pairs(*wins):
        people = [Player(n, NAMES[n], 0, "here", wins=won) for n, won in enumerate(wins)]
        return [people[0::2], people[1::2]]

    assert tally(pairs(1, 0, 1, 0)) == ""
    assert tally(pairs(1, 2, 1, 2)) == "Matches won so far: Bo & Dee 2 and Ann & Cy 1."
    assert tally(pairs(2, 1, 0, 1)) == "Matches won so far: Ann 2 and Bo & Dee 1."


async def test_nobody_is_told_to_catch_their_partner(front_end):
    game = position("red 3", ["red 1", "blue 1", "red 5, red 2", "blue 2"], turn=2, partners=True)
    async with front_end(host := StagedSession(game)) as player:
        host.apply(2, play(game, "red 5"))
        await player.wait(2)
        assert "catch" not in player.text


async def test_a_latecomer_is_promised_the_next_match_and_no_round():
    everybody = [*members(4), MemberView(4, "Eli", "waiting", True, False)]
    host = StagedSession(position("red 3", HANDS, partners=True), seat=None)
    async with staged(host=host, room={"members": everybody}) as screen:
        screen.shell.pages[0]._game.situation.member = 4
        host.show_table()
        await screen.drawn()
        assert "You play from the next one." in screen.text and "deal me in" not in screen.footer


async def test_history_credits_both_partners_and_counts_neither_as_an_opponent():
    rng = Random(1)
    game = Round.deal(PARTNERS, 4, 0, rng)
    play_round(game, [built_in("normal", rng) for _ in range(4)])
    _, seat = game.state.winners
    names = [NAMES[(each - seat) % 4] for each in range(4)]  # so that Cy is the one who went out
    host = StagedSession(game, seat)
    updates = []
    host.hear = updates.append
    host.show_table(state="match_over", standings=STANDINGS)
    with open_history(paths.home()) as history:
        history.add_round("game", "Kitchen", 0, RoundRecord(1, 1, seat, record_of(game, names)))
        history.note_scores("game", updates[0])
    overview = read_overview(paths.home(), print)
    assert (
        result_text(overview.match_at(0)) == "1 round, won by Ann & Cy: Ann & Cy 528, Bo & Dee 60."
    )
    lines = statistics_lines(overview.players[0])
    assert lines[0] == "Won 1 of 1 finished matches, and 1 of 1 round."
    assert "With Cy: won 1 of 1 round." in lines and "Against Cy" not in " ".join(lines)
    assert "Against Bo: 1 to 0 in 1 round, and 1 to 0 in matches." in lines

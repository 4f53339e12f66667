"""The lobby, the scores, the owner's controls, onlookers and tournaments."""

import asyncio
import re

import pytest
from msgspec import structs

from tests.support.clients.staged import StagedSession, crowded, staged
from tests.support.positions import position
from unoflip_client.history import keeper
from unoflip_net.config.rule_files import usual_rules
from unoflip_net.config.settings import load_settings
from unoflip_net.engine.rules import PRESETS, Rules, differences
from unoflip_net.option_words import OTHER_OPTIONS, POPULAR_OPTIONS
from unoflip_net.storage import paths
from unoflip_protocol.limits import MAX_CHAT
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import MemberView, Progress, Said, Standing, TableSummary

HANDS = ["red 5", "green 2, wild", "yellow skip"]
OWNER = {"owner": 0}
STANDINGS = [Standing(0, "Ann", 562, 1), Standing(2, "Cy", 30, 2), Standing(1, "Bo", 0, 3)]


async def test_a_guest_sees_the_lobby_and_gets_ready():
    async with staged(room={"rules": Rules(stacking=True), "turn_time": 30}) as screen:
        for text in ("Bo host", "v invite", "Stacking: answer", "30 seconds"):
            assert text in screen.text
        await screen.press("b", "o", "enter")
        assert screen.host.requests == [rq.Ready(True)]


async def test_many_differences_are_listed_briefly():
    async with staged(room=OWNER | {"rules": PRESETS["party"]}) as screen:
        assert "• A 7 swaps hands " in screen.text and "• Jump in with an" in screen.text


async def test_where_even_a_list_is_too_long_the_set_of_rules_is_named():
    rules = structs.replace(PRESETS["party"], target=150)
    async with staged(room=OWNER | {"rules": rules, "ssh_port": 47122}) as screen:
        assert "• Set of rules: party" in screen.text
        assert "• Points that end the match: 150" in screen.text


@pytest.mark.parametrize(
    ("keys", "request_"),
    [
        (["enter"], rq.Start()),
        (["b", "h"], rq.AddBot("hard")),
        (["k", "2", "y"], rq.Kick(2)),
        (["o", "left"], rq.SetRules(PRESETS["party"], tuple(differences(PRESETS["party"])))),
        (
            ["o", "m", "down", "enter", "0", "enter", "ctrl-u", "3", "enter"],
            rq.SetRules(Rules(hand_size=3), ("hand_size",)),
        ),
    ],
)
async def test_the_owner_runs_the_lobby(keys, request_):
    async with staged(room=OWNER) as screen:
        assert "q quit" in screen.footer
        await screen.press(*keys)
        assert screen.host.requests == [request_]


async def test_every_option_can_be_changed_and_the_rules_saved():
    async with staged(room=OWNER | {"rules": PRESETS["mattel"]}) as screen:
        await screen.press("o", *["down", "right"] * len(POPULAR_OPTIONS), "m")
        await screen.press(*["right", "down"] * len(OTHER_OPTIONS), "escape", "s")
        for option, request in zip(
            POPULAR_OPTIONS + OTHER_OPTIONS, screen.host.requests, strict=True
        ):
            assert getattr(request.rules, option) != getattr(PRESETS["mattel"], option)
        assert usual_rules(paths.home()) == PRESETS["mattel"]


async def test_a_lobby_that_nobody_has_reached_mentions_the_firewall():
    host = StagedSession(None, names=["Ann"], started_host=True)
    async with staged(host=host, room=OWNER) as screen:
        assert "allow it" in screen.text


async def test_the_end_of_a_round_shows_every_hand_and_the_sum():
    async with staged(position("red 3", HANDS)) as screen:
        await screen.press("enter")
        screen.host.show_table(players=screen.host.players(Ann={"score": 162, "gain": 62}))
        await screen.send("\r")
        assert "You win round 1!" in screen.text and "42 + 20 = 62" in screen.text
        assert re.search(r"1 Ann +went out +0 +\+62 +162", screen.text)
        assert re.search(r"Bo +♣ green 2 +wild \(40\) +42", screen.text)
        assert rq.Ready() not in screen.host.requests
        await screen.press("enter")
        assert screen.host.requests[-1] == rq.Ready()


async def test_scores_that_do_not_fit_scroll():
    game = crowded()
    game.stop()
    async with staged(game) as screen:
        assert "Jo" not in screen.text and "scroll" in screen.footer
        await screen.press(*["down"] * 12)
        assert "Jo" in screen.text


@pytest.mark.parametrize(("key", "sent"), [("r", [rq.Ready()]), ("enter", [])])
async def test_the_result_of_a_match_stays_until_it_is_dismissed(key, sent):
    game = position("red 3", HANDS)
    game.stop()
    async with staged(game) as screen:
        screen.host.show_table(state="match_over", standings=STANDINGS)
        screen.host.show_room(phase="lobby", standings=STANDINGS)
        await screen.wait(100)
        assert "You win the match!" in screen.text
        await screen.press(key)
        assert "was won by you." in screen.text and screen.host.requests == sent


async def test_absentees_are_marked_and_told_why_they_are_last():
    game = position("red 3", HANDS)
    game.stop()
    async with staged(game) as screen:
        standings = [structs.replace(row, place=3, absent=True) for row in STANDINGS]
        screen.host.show_table(state="match_over", standings=standings)
        await screen.drawn()
        for text in ("3 Ann (absent)", "so you rank last", "nobody wins"):
            assert text in screen.text
        await screen.press("s")
        assert "was not scored" in screen.text


@pytest.mark.parametrize(
    ("keys", "request_"),
    [
        ("mp", rq.Pause(True)),
        ("ms1", rq.StandIn(1)),
        ("mk2y", rq.Kick(2)),
        ("mey", rq.EndMatch()),
    ],
)
@pytest.mark.parametrize("owner", [0, 1])
async def test_only_the_owner_has_controls(keys, request_, owner):
    async with staged(position("red 3", HANDS), room={"owner": owner}) as screen:
        await screen.press(*keys)
        if owner == 0:  # the viewer
            assert screen.host.requests == [request_]
        else:
            assert screen.host.requests == ([rq.AskToPause()] if keys == "mp" else [])


async def test_a_paused_table_takes_no_move_and_its_owner_can_go_on():
    async with staged(position("red 3", HANDS), room=OWNER) as screen:
        screen.host.show_table(paused="waiting")
        await screen.shows("paused until everybody is back")
        await screen.press("5", "d", "enter")
        assert screen.host.requests == [rq.Pause(False)]


async def test_a_switch_in_the_menu_is_remembered():
    async with staged() as screen:
        await screen.press("m", "b")
        assert not load_settings(paths.home()).bell


@pytest.mark.parametrize(
    ("owner", "keys", "close", "sentence"),
    [
        (1, ["q", "y"], False, "take your seat back"),
        (0, ["ctrl-c", "ctrl-c"], False, "take your seat back"),
        (0, ["q", "c"], True, "on the hosting laptop with `unoflip host --resume 0123456789ab`"),
    ],
)
async def test_quitting_asks_first(owner, keys, close, sentence):
    async with staged(position("red 3", HANDS), room={"owner": owner}) as screen:
        await screen.press("q", "n")
        assert "Quit?" not in screen.text and screen.host.closed_host is None
        await screen.press(*keys)
        assert sentence in await screen.closed()
        assert screen.host.closed_host is close


@pytest.mark.parametrize(
    ("room", "sentence"),
    [
        ({"owner": None}, "You left the game."),
        ({"addresses": []}, "`unoflip solo --resume 0123456789ab`."),
    ],
)
async def test_the_last_person_is_promised_only_a_way_back_that_exists(room, sentence):
    members = [
        MemberView(0, "Ann", "player", True, False),
        MemberView(1, "Bo", "player", True, True, "hard"),
    ]
    async with staged(position("red 3", HANDS), room=room | {"members": members}) as screen:
        await screen.press("q", "y")
        assert (await screen.closed()).endswith(sentence)


@pytest.mark.parametrize(("role", "sent"), [("waiting", [rq.Ready()]), ("spectator", [])])
async def test_onlookers_see_no_hand_and_a_latecomer_can_be_dealt_in(role, sent):
    room = {"members": [MemberView(0, "Di", role, True, False)], "owner": None}
    async with staged(position("red 3", HANDS), seat=None, room=room) as screen:
        assert "backs" not in screen.text and "GREEN" not in screen.text
        await screen.press("d", "5", "u", "enter")
        assert screen.host.requests == sent


def tournament(entrants, phase="playing"):
    members = [MemberView(n, f"Entrant {n}", "player", True, False) for n in range(entrants)]
    tables = [
        TableSummary(n + 1, n + 1, 1, n == 0, list(range(4 * n, 4 * n + 4)), [0] * 4, [7] * 4)
        for n in range(entrants // 4)
    ]
    return {
        "kind": "tournament",
        "phase": phase,
        "owner": None,
        "members": members,
        "standings": [Standing(m.id, m.name, 9, entrants - m.id) for m in reversed(members)],
        "progress": Progress(int(phase != "lobby"), 4, "What comes next.", 600, tables),
    }


async def test_a_tournament_from_check_in_to_the_final_standings():
    async with staged(room=tournament(8, "lobby")) as screen:
        host = screen.host
        assert "Checked in: 8" in screen.text and "What comes next." in screen.text
        host.game = position("red 3", HANDS)
        host.show_room(**tournament(8))
        host.show_table(stage_left=90)
        await screen.shows("1:30 left")
        host.game.stop()
        host.show_table(state="match_over", standings=STANDINGS)
        await screen.shows("You win the match!")
        await screen.wait(9)
        assert "You are in place 8 of 8" in screen.text

        await screen.press("enter")
        host.game, host.seat = position("red 3", HANDS), None
        host.show_table(table=2)
        await screen.shows("You are watching.")
        await screen.press("escape")
        assert host.requests == [rq.Watch(2), rq.Watch(None)]

        await asyncio.wrap_future(keeper._writer.submit(int))  # the end waits for that match's save
        host.show_room(**tournament(8, "over"))
        host.ending.set_result("It is over.")
        await screen.wait(1000)
        assert "FINAL STANDINGS" in screen.text and not screen.task.done()
        await screen.press("q")
        assert await screen.closed() == "It is over."


async def test_help_gives_way_to_the_deal_and_never_hides_a_turn():
    async with staged(room=tournament(8, "lobby")) as screen:
        await screen.press("?")
        screen.host.game = position("red 3", HANDS, turn=1)
        screen.host.show_room(**tournament(8))
        screen.host.show_table()
        await screen.drawn()
        assert "How to play" not in screen.text
        await screen.press("?")
        assert "your turn." not in screen.lines[-2]
        screen.host.game.state.turn = 0
        screen.host.show_table(seconds_left=20)
        await screen.drawn()
        assert "How to play" in screen.text
        assert re.search("It is your turn.*0:20", screen.lines[-2])


async def test_an_announcement_stays_a_while_and_chat_cant_pass_for_one():
    async with staged(position("red 3", HANDS)) as screen:
        screen.host.hear(Said(None, "Organiser: Pizza!", announcement=True))
        for _ in range(3):
            screen.host.hear(Said("Organiser", "Go home"))
        await screen.wait(10)
        assert "Organiser: Pizza!" in screen.lines[0]
        assert '<"Organiser"> Go home' in screen.text and "Organiser: Go" not in screen.text
        await screen.wait(10)
        assert "Pizza" not in screen.lines[0]


async def test_a_long_announcement_hides_no_seat():
    async with staged(position("red 3", HANDS[:2])) as screen:
        screen.host.hear(Said(None, "Pizza! " * 40, announcement=True))
        await screen.drawn()
        assert "Pizza!" in screen.lines[0] and "Bo" in screen.lines[1]


async def test_chat_says_when_no_more_fits():
    async with staged() as screen:
        await screen.press("t", f"\x1b[200~{'x' * (MAX_CHAT + 1)}\x1b[201~")
        assert "no more fits" in screen.text
        await screen.press("backspace")
        assert "no more fits" not in screen.text


async def test_an_entrant_is_shown_their_own_page_of_the_standings():
    async with staged(room=tournament(256)) as screen:
        assert "256 Entrant 0" in screen.text
        await screen.press("down")
        assert "1 Entrant 255" in screen.text


@pytest.mark.parametrize(("entry_open", "verb"), [(True, "enter"), (False, "look on")])
async def test_the_projector_invites_entries_only_while_they_are_taken(entry_open, verb):
    room = tournament(8) | {"private": True}
    room["progress"].entry_open = entry_open
    async with staged(room=room, watch=True) as screen:
        assert f"To {verb} (with the PIN), run: unoflip join" in screen.text
        assert ("--watch" in screen.text) is not entry_open


async def test_the_projector_turns_its_own_pages():
    room = tournament(32)
    room["members"][0] = structs.replace(room["members"][0], role="out")
    async with staged(room=room, watch=True) as screen:
        seen = screen.text
        for _ in range(2):
            await screen.wait(8)
            seen += screen.text
        assert all(f"{32 - n} Entrant {n} " in seen for n in range(32))
        assert all(f"Table {n}" in seen for n in range(1, 9))
        assert "out   9" in seen and "9:52" in seen

"""Lines that ask and make no move, questions before an act, and saying each thing once."""

from contextlib import closing

import pytest
from msgspec.structs import replace

from tests.support.clients.front_ends import Plain
from tests.support.clients.staged import StagedSession
from tests.support.positions import position
from tests.support.rooms.world import World
from unoflip_client.model.play.moves import SHOW_SECONDS
from unoflip_host.model.schema import Schedule
from unoflip_net.engine.actions import DRAW, PASS
from unoflip_protocol.messages.requests import HandOver, Kick
from unoflip_protocol.messages.updates import RoomUpdate, TableUpdate

HAND = "red 7, red skip, blue 7, blue 3, green 1, wild"
ALL_THAT_FITS = "You can play: red 7, red skip, blue 3, wild."


def seated(**options):
    return StagedSession(position("red 3", [HAND, "green 2, green 4"], **options))


async def test_asking_lists_what_fits_and_makes_no_move():
    answers = {
        "what can I play": ALL_THAT_FITS,
        "Which cards can I play?": ALL_THAT_FITS,
        "what fits": ALL_THAT_FITS,
        "can I play anything": ALL_THAT_FITS,
        "what are my options?": ALL_THAT_FITS,
        "what do I do now": ALL_THAT_FITS,
        "fits": ALL_THAT_FITS,
        "red": "In red, you can play: red 7, red skip.",
        "play B": "In blue, you can play: blue 3.",
        "green": "None of your green cards fits.",
        "yellow": "You have no yellow cards.",
        "7": "with a 7, you can play: red 7.",
        "seven": "with a 7, you can play: red 7.",
        "skip": "with a skip, you can play: red skip.",
        "1": "None of your cards with a 1 fits.",
        "+1": "You have no card with a draw one.",
        "what's on top": "Top card: red 3.",
        "what cards do I have": "Your hand (6)",
        "whose turn is it?": "on turn",
        "what a game": "is no command",
    }
    async with Plain.open(host := seated()) as ann:
        for line, answer in answers.items():
            assert answer in await ann.type(line), line
        assert not host.requests


async def test_out_of_turn_the_cards_are_said_only_to_match():
    async with Plain.open(seated(turn=1)) as ann:
        assert (
            await ann.type("blue") == "In blue, these match the top card: blue 3.\nIt is Bo's turn."
        )


async def test_a_draw_that_fails_takes_one_line_and_a_chosen_pass_is_still_told():
    async with Plain.open(host := seated(draw="green 9, green 8, red 9")) as ann:
        before = len(ann.text)
        await ann.type("draw")
        await ann.wait(SHOW_SECONDS)
        assert host.moves == [DRAW, PASS]
        assert ann.text[before:].strip().splitlines() == [
            "You drew green 9, which you can't play, so you pass.",
            "It is Bo's turn.",
        ]
        host.apply(1, DRAW)
        host.apply(1, PASS)
        assert "You pass." in await ann.type("draw", "pass")


@pytest.mark.parametrize(("command", "asked"), [("kick", Kick(1)), ("handover", HandOver(1))])
async def test_a_person_is_asked_about_the_start_of_a_name_and_a_pipe_is_not(command, asked):
    host = StagedSession(None, names=["Ann", "Bob", "Bobby", "Cy"])
    async with Plain.open(host, owner=0, founder=0, successors=[1, 3]) as ann:
        assert "Cy" in await ann.type(f"{command} c", "no", f"{command} c", "who", "yes")
        assert not host.requests
        await ann.type(f"{command} bob")
        assert host.requests == [asked]
        await ann.type(f"{command} c", "yes")
        assert host.requests == [asked, replace(asked, member=3)]
        ann._console.interactive = False
        await ann.type(f"{command} c")
        assert host.requests[2:] == [replace(asked, member=3)]


async def test_help_keeps_the_moves_apart_from_running_the_table():
    async with Plain.open(seated(), owner=0) as ann:
        moves, _, rest = (await ann.type("help")).partition("Asking about the game:")
        assert "draw, pass" in moves and "kick" not in moves
        assert "kick" in rest.partition("Running the table:")[2]


async def test_a_pause_for_missing_players_says_how_to_go_on_once():
    async with Plain.open(host := seated(), owner=0, founder=0) as ann:
        host.show_table(paused="waiting")
        assert ann.text.endswith("until everybody is back. Type resume to go on without them.")


@pytest.fixture
def event(tmp_path):
    with closing(World(tmp_path, bots=3, pace=1, schedule=Schedule())) as world:
        yield world


def test_a_stages_headline_is_sent_before_its_deal(event):
    ann = event.join("Ann")
    ann.inbox.clear()
    event.admin("start")
    first, second, *_ = ann.heard(RoomUpdate | TableUpdate)
    assert "Now: stage 1" in first.progress.headline and isinstance(second, TableUpdate)


async def test_a_headline_neither_follows_a_prompt_nor_repeats_the_closing_sentence(event):
    progress = event.join("Ann").room.progress
    async with Plain.open(host := seated()) as ann:
        host.show_room(kind="tournament", progress=replace(progress, headline="Now: stage 2."))
        assert ann.text.endswith("Your turn: play a card or draw.")
        host.seat = 1
        host.show_table()
        host.show_room(phase="over", progress=replace(progress, headline="It is over."))
        assert "Final standings:" in ann.text and "It is over." not in ann.text

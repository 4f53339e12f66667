"""Typing never makes a move, and quick play still does."""

import pytest

from tests.support.clients.staged import staged
from tests.support.positions import play, position
from unoflip_client.screens.toolkit.guards.prose import HOLD_SECONDS
from unoflip_net.engine.actions import DRAW
from unoflip_protocol.messages.requests import Chat
from unoflip_protocol.messages.updates import Said

HAND = "red flip, red skip, red reverse, red 5, wild"
PROSE = ["funny", "query", "sorry", "done", "pass it", "5 more", "meeting", "hello", "wow", "mad"]
PROSE += ["up", "cup", "ok", "hi"]


def on_turn(hand=HAND):
    return staged(position("red 3", [hand, "green 2, green 3"]), room={"owner": 0})


def draft(screen):
    return screen.lines[-2].strip().removeprefix("Say:").strip()


async def settled(screen):
    await screen.wait(5)
    assert not screen.task.done()
    return screen.host.requests


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("\x1bf!", "good game!"),
        ("\x1bb!", "good !game"),
        ("\x1b[1;3D\x1b[1;5D\x1bf!", "good! game"),
        ("\x1b\x1b[D\x1bd", "good"),
        ("\x1b\x7f", "good"),
        ("\x1bq\x1b\r\x1b5", "good game"),
        ("\x1bOq\x1bOk\x1bOu\x1bOE", "good game1+5"),
        ("\x1b[200;17u\x1b[I\x1b[?1;2c", "good game"),
        ("\rfunny\r\rf", "good game funny  f"),
    ],
)
async def test_no_sequence_leaves_the_chat(keys, text):
    async with on_turn() as screen:
        await screen.press("t", "good game", keys)
        assert await settled(screen) == [] and draft(screen) == text


async def test_alt_keys_do_nothing_at_the_table_and_the_keypad_plays():
    async with on_turn() as screen:
        await screen.press("\x1bf", "\x1bd", "\x1b\r", "\x1b[1;3C", "\x1b[1;1", "5u")
        assert await settled(screen) == [] and "Menu" not in screen.text
        await screen.press("\x1bOu")
        assert screen.host.game.state.top == "red 5"


async def test_a_second_line_of_chat_is_chat_however_slowly_it_comes():
    async with on_turn() as screen:
        await screen.press("t", "hi", "enter", "enter", *"funny", "\x1bOM")
        assert await settled(screen) == [Chat("hi"), Chat("funny")]
        await screen.press("escape", "d")
        assert screen.host.moves == [DRAW]


@pytest.mark.parametrize("how", ["typed", "pasted", "bracketed"])
async def test_prose_at_the_table_goes_into_the_chat_unsent(how):
    async with on_turn() as screen:
        for text in PROSE:
            await screen.wait(1)
            if how == "typed":
                await screen.type(text, gap=0.2)
            else:
                await screen.send(text if how == "pasted" else f"\x1b[200~{text}\x1b[201~")
            assert await settled(screen) == [] and draft(screen) == text
            await screen.press("ctrl-u", "escape")
            if "Which colour?" in screen.text:
                await screen.press("escape")
        assert not screen.shell.settings.animations


@pytest.mark.parametrize("paste", ["\rfunny", "\r\rd\rd", "k\r", "\tf\rmore", "so\r\rf"])
async def test_pasted_lines_make_no_move(paste):
    async with on_turn() as screen:
        await screen.press(paste)
        await settled(screen)
        assert screen.host.moves == []


async def test_prose_in_a_dialog_does_nothing():
    async with on_turn() as screen:
        await screen.press("m")
        await screen.wait(1)
        await screen.type("oh yes pause\r", gap=0.3)
        assert "looked like typing" in screen.text
        assert await settled(screen) == [] and "Menu" in screen.text


async def test_a_word_whose_first_letter_leads_to_another_menu_leaves_none_open():
    async with on_turn() as screen:
        await screen.press("m", "see you")
        assert await settled(screen) == [] and draft(screen) == "see you"


@pytest.mark.parametrize("gap", [None, 0.05, 0.2])
@pytest.mark.parametrize(
    ("keys", "face", "color"),
    [("uf", "red flip", None), ("uuff", "red flip", None), ("uwg", "wild", "green")],
)
async def test_quick_play_works(keys, face, color, gap):
    async with on_turn("red flip, wild") as screen:
        wanted = play(screen.host.game, face, color, uno=True)
        await screen.wait(1)
        await (screen.type(keys, gap) if gap else screen.send(keys))
        await screen.wait(HOLD_SECONDS)
        assert screen.host.moves == [wanted]


async def test_a_call_straight_after_the_card_counts():
    async with on_turn("red 5, wild") as screen:
        await screen.press("5u")
        await screen.until(lambda: [move.do for move in screen.host.moves] == ["play", "uno"])


@pytest.mark.parametrize(("keys", "gap"), [("dp", 0.15), ("cd", 0.3)])
async def test_a_hasty_key_beside_it_doesnt_undo_a_draw(keys, gap):
    async with on_turn() as screen:
        await screen.wait(1)
        await screen.type(keys, gap)
        await screen.wait(HOLD_SECONDS)
        assert screen.host.moves == [DRAW] and "Say:" not in screen.text


async def test_a_word_in_the_lobby_changes_no_rule():
    async with staged(room={"owner": 0}) as screen:
        await screen.wait(1)
        await screen.type("ok", gap=0.15)
        await screen.press("enter")
        assert await settled(screen) == [Chat("ok")]


async def test_enter_never_waits():
    async with on_turn() as screen:
        await screen.wait(1)
        await screen.send("\r")
        assert len(screen.host.moves) == 1


async def test_a_key_works_straight_after_switching_the_layout():
    async with on_turn() as screen:
        await screen.wait(1)
        await screen.type("ввd", gap=0.1)
        await screen.wait(HOLD_SECONDS)
        assert screen.host.moves == [DRAW]


async def test_joined_text_is_typed_and_sent_whole_and_keeps_its_columns():
    family, persian = "👨\u200d👩\u200d👧", "علی\u200cرضا"
    async with on_turn() as screen:
        await screen.press("t", f"{family} {persian}", "enter")
        assert screen.host.requests == [Chat(f"{family} {persian}")]
        screen.host.hear(Said("Bo", f"{family}|"))
        await screen.drawn()
        assert f"\x1b7{family}\x1b8\x1b[6C" in screen.written
        assert screen.find("|")[0] == screen.find("<Bo>")[0] + len("<Bo> ") + 6


@pytest.mark.parametrize("key", ["\x1a", "\x0c"], ids=["ctrl-z", "ctrl-l"])
async def test_a_key_of_the_terminals_own_sends_the_held_move_first(key, monkeypatch):
    async with on_turn("blue 5, blue 1") as screen:
        monkeypatch.setattr(screen.app, "suspend_to_background", lambda: None)
        await screen.wait(1)
        await screen.send("d")
        assert screen.host.moves == []
        await screen.send(key)
        assert screen.host.moves == [DRAW]

"""What the table shows, in every kind of terminal."""

import re
from pathlib import Path

import pytest
from prompt_toolkit.output import ColorDepth

from tests.support.clients.staged import NAMES, crowded, staged
from tests.support.positions import play, position
from unoflip_client import screens
from unoflip_client.screens.drawing.cards import SHAPES
from unoflip_client.screens.toolkit.canvas import GLYPHS, Canvas, Frame, cell
from unoflip_client.screens.toolkit.theme import theme_for
from unoflip_net.config.settings import Settings
from unoflip_net.engine.actions import DRAW
from unoflip_net.engine.cards import COLORS
from unoflip_protocol.messages.updates import Said

HANDS = ["red 5, blue 1, green skip", "green 2/teal 4, green 3/pink 1", "yellow 9/purple 7"]


async def test_the_table_at_a_glance():
    game = position("wild", HANDS, draw="red 1/orange 6", color="blue", turn=1)
    game.state.called_uno.add(2)
    async with staged(game) as screen:
        players = screen.host.players(Bo={"score": 120}, Cy={"presence": "away"})
        screen.host.show_table(players=players, seconds_left=30)
        await screen.drawn()
        assert re.search(r"2 cards ►Bo .* 1 card  Cy +next", screen.text)
        assert re.search(r"backs +120 pts.*UNO! away", screen.text)
        assert re.search(r"♪..[│└]♠.*♦", screen.text)
        assert re.search(r"other side.*\n.*orange 6", screen.text)
        for text in ("WILD", "  ■ BLUE  ", "clockwise", "21 left", "0:30"):
            assert text in screen.text
        await screen.wait(10)
        assert "0:20" in screen.text


async def test_a_single_opponent_has_room_for_a_whole_deal_of_backs():
    other = ", ".join(
        ["green 2/purple draw_five"] * 2
        + ["green 3/purple flip"] * 2
        + ["red 3/pink flip"] * 2
        + ["red 4/pink reverse"]
    )
    async with staged(position("red 3", ["red 5", other])) as screen:
        assert (screen.text.count("♪"), screen.text.count("♦") - 1) == (3, 4)
        assert any("backs" in line for line in screen.lines[:-1])


async def test_the_direction_is_shown():
    game = position("red 3", ["red reverse, red 1, red 2", *HANDS[1:]])
    async with staged(game) as screen:
        assert "═ ► ═" in screen.text
        await screen.press("r")
        assert "═ ◄ ═" in screen.text and "counter-" in screen.text and "═ ► ═" not in screen.text


@pytest.mark.parametrize("size", [(80, 24), (97, 29), (124, 33), (200, 60)])
async def test_ten_players_and_sixty_cards_fit(size):
    async with staged(crowded(), size=size) as screen:
        assert all(name in screen.text for name in NAMES)
        hand = "\n".join(screen.lines[screen.find("Your turn")[1] + 1 : -2])
        assert len(re.findall("♥|●|♣|■|ANY", hand)) == 60


@pytest.mark.parametrize(("cards", "unused"), [(17, 0), (60, 0), (93, 0), (60, 1)])
async def test_every_card_can_be_reached(cards, unused):
    """Windows leaves a column of an 80-column window unused."""
    game = crowded(cards)
    async with staged(game, size=(80 - unused, 24), unused_columns=unused) as screen:
        assert all(name in screen.text for name in NAMES)
        await screen.press(*["up"] * 6)
        for card in game.view(0).hand:
            await screen.press("right")
            assert screen.lines[-2].strip().lower().startswith(card.face.replace("_", " "))
            assert re.search("►...◄|►...$|▲▲▲|▼▼▼", "\n".join(screen.lines[-8:-2]), re.MULTILINE)


async def test_resizing_keeps_the_question_and_a_small_window_says_so():
    async with staged(position("red 3", ["wild, red 1, red 2", *HANDS[1:]])) as screen:
        await screen.press("w")
        await screen.resize(60, 19)
        assert "too small: it is 60x19" in screen.text
        await screen.resize(1, 1)
        await screen.resize(150, 40)
        assert "Which colour?" in screen.text


async def test_a_small_window_takes_no_move_and_still_asks_before_quitting():
    async with staged(position("red 3", ["wild, red 1, red 2", *HANDS[1:]])) as screen:
        await screen.resize(70, 19)
        await screen.press("d")
        await screen.press("q")
        assert "Quit?" in screen.text and not screen.host.moves
        await screen.resize(1, 1)
        await screen.resize(130, 30)
        await screen.press("n")
        assert "b backs  l log" in screen.lines[-1]


@pytest.mark.parametrize("side", ["light", "dark"])
@pytest.mark.parametrize("depth", list(ColorDepth))
async def test_each_colour_has_its_own_name_and_shade(side, depth):
    colors = COLORS[side]
    game = position(f"{colors[0]} 3", [", ".join(f"{c} 3" for c in colors), f"{colors[0]} 1"])
    async with staged(game, depth=depth) as screen:
        shades = {screen.cell(color.upper()).bg for color in colors}
        assert len(shades) == (1 if depth is ColorDepth.DEPTH_1_BIT else 4)
        assert ("38;2;" in screen.written) == (depth is ColorDepth.DEPTH_24_BIT)
        assert ("38;5;" in screen.written) == (depth is ColorDepth.DEPTH_8_BIT)


def test_each_colour_has_its_own_shape_in_ascii_too():
    shapes = "".join(SHAPES.values())
    canvas = Canvas(Frame([[cell(" ")] * 8], 0, True, "utf-8"), theme_for("dark", None))
    canvas.put(0, 0, shapes)
    stand_ins = {each.char for each in canvas.frame.rows[0]}
    assert len(set(shapes)) == len(stand_ins) == 8 and "".join(stand_ins).isascii()


async def test_without_colour_playable_cards_still_stand_out():
    async with staged(position("red 3", HANDS), depth=ColorDepth.DEPTH_1_BIT) as screen:
        assert screen.cell("RED").reverse and not screen.cell("BLUE").reverse
        assert screen.find("RED")[1] < screen.find("BLUE")[1]


@pytest.mark.parametrize("options", [{"encoding": "cp1252"}, {"settings": Settings(ascii=True)}])
async def test_ascii_by_choice_or_by_encoding(options):
    async with staged(position("red 3", ["wild, red 1, red 2", *HANDS[1:]]), **options) as screen:
        await screen.press("w", "?", "end")
        assert screen.written.isascii()
        assert "Keys" in screen.text


def test_every_glyph_has_an_ascii_stand_in_and_is_in_the_usual_fonts():
    sources = Path(screens.__file__).parent.rglob("*.py")
    used = {c for path in sources for c in path.read_text(encoding="utf-8") if not c.isascii()}
    assert used == set(GLYPHS)
    # WGL4 holds code pages 437 and 1252, with the former's symbols, and the black circle.
    assert all(
        c.encode("cp437", "ignore") or c.encode("cp1252", "ignore")
        for c in used - set("►◄▲▼←→↑↓♥●♣♪♠☼♦")
    )


@pytest.mark.parametrize("encoding", ["utf-8", "ascii"])
async def test_wide_names_move_nothing(encoding):
    async def edges(names):
        """The felt's rim, and then the border of a dialog that cuts through the names."""
        async with staged(crowded(7), names=names, encoding=encoding) as screen:
            rows = [screen.screen.buffer[y] for y in range(4, 13)]
            rim = [(row[21].data, row[58].data) for row in rows]
            await screen.press("m")
            return rim, [(row[5].data, row[74].data) for row in rows[4:]]

    wide = ["山田太郎" * 6, "x" + "山田" * 11, "😀" * 20, "Zoe\u0308\u0331" * 5] * 3
    assert await edges(wide[:10]) == await edges(NAMES)


async def test_text_from_other_machines_stays_text():
    names = ["Ann", "<b>{x}[red]", "\x1b[2J\u202eCy"]
    async with staged(position("red 3", HANDS), names=names) as screen:
        screen.host.hear(Said("Bo", "\x1b]2;owned\x07<i>hi</i>\nthere"))
        await screen.shows("<Bo> ]2;owned<i>hi</i> there")
        assert "<b>{x}[red]" in screen.text and "[2JCy" in screen.text
        assert "owned" not in screen.screen.title


async def test_a_flip_wipes_to_the_dark_side_and_input_does_not_wait():
    game = position("red 3/teal 3", ["red flip, red 1/pink 2, red 2/teal 5", *HANDS[1:]])
    async with staged(game, settings=Settings()) as screen:
        light = screen.screen.buffer[2][0].bg
        await screen.press("f")
        await screen.wait(0.2)
        assert "FLIP! THE DARK SIDE" in screen.text
        assert screen.screen.buffer[2][0].bg == light != screen.screen.buffer[2][35].bg
        await screen.send("t")
        assert "Say:" in screen.text
        await screen.wait(2)
        assert screen.screen.buffer[2][0].bg != light and "FLIP! THE" not in screen.text
        assert not screen.clock.pending  # so an idle table is never redrawn


@pytest.mark.parametrize("animations", [True, False])
async def test_a_wild_draw_color_is_counted_out(animations):
    hands = ["wild_draw_color, pink 1, pink 2", "teal 1", "teal 2"]
    game = position("teal 3", hands, draw="teal 4, teal 5, pink 6", wild_draw_color="free")
    async with staged(game, settings=Settings(animations=animations)) as screen:
        await screen.press("w", "1")
        assert ("Bo +1…" in screen.text) == animations
        await screen.wait(0.6)
        assert ("Bo +3!" in screen.text) == animations
        assert "Bo draws 3 cards" in screen.text


async def test_an_animation_does_not_outlive_its_table():
    game = position("red 3", HANDS, turn=2)
    async with staged(game, settings=Settings()) as screen:
        screen.host.apply(2, DRAW)
        screen.host.game, screen.host.names = position("red 3", HANDS[:2]), NAMES[:2]
        screen.host.show_table(table=2)
        await screen.shows("Your turn")


@pytest.mark.parametrize("bell", [True, False])
async def test_the_bell_and_the_title_announce_a_turn(bell):
    game = position("yellow 3", [*HANDS[:2], "yellow 9, red 1, red 2"], turn=2)
    async with staged(game, settings=Settings(bell=bell)) as screen:
        assert screen.screen.title == "UNO Flip"
        screen.host.apply(2, play(game, "yellow 9"))
        screen.host.show_table()
        await screen.drawn()
        assert screen.screen.title.startswith("YOUR TURN")
        assert re.sub("\x1b]2;.*?\x07", "", screen.written).count("\x07") == bell


async def test_chat_stays_in_sight_for_a_while_when_the_log_is_short():
    async with staged(position("red 3", HANDS)) as screen:
        for said in (Said("Bo", "Good luck"), *[Said(None, "Other news.")] * 5):
            screen.host.hear(said)
        await screen.wait(5)
        assert "<Bo> Good luck" in screen.text
        await screen.wait(6)
        assert "Good luck" not in screen.text


async def test_the_log_the_backs_and_the_help_open():
    async with staged(position("red 3", HANDS, stacking=True)) as screen:
        for number in range(50):
            screen.host.hear(Said(None, f"Notice {number}."))
        await screen.press("\x1b[<64;40;10M")  # the wheel
        assert "Notice 49." in screen.text and "Notice 0." not in screen.text
        await screen.press("home")
        assert "Notice 0." in screen.text
        await screen.press("escape", "b")
        assert "backs, not in play" in screen.text
        await screen.press("escape", "?", " ", "down", "down", "down", "down")
        assert "Stacking: answer" in screen.text

"""The page in Chromium as a phone, at a real host with its real gateway."""

import asyncio
import io
import subprocess
from contextlib import asynccontextmanager

import pytest

from tests.support.clients.phone import Phone, require
from tests.support.hosts import joined, running_host, says, told, until
from tests.support.positions import counts, play, position
from unoflip_client.gateway.limits import MAX_CONNECTIONS_PER_ADDRESS
from unoflip_host.rooms.room import Room
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import RoomUpdate

PHONES = [(360, 640), (390, 664), (844, 340)]
MARKUP = ["<img src=x onerror=f()>", "</p><script>document.title='x'</script> &amp; <b>hi</b>"]
BOXES = "elements => elements.map(element => element.getBoundingClientRect().toJSON())"


@asynccontextmanager
async def anns_table(**config):
    async with (
        running_host(owned=True, web=True, web_port=0, **config) as host,
        joined(host.target(owner=True), "Ann") as ann,
    ):
        ann.port, ann.host = host.reports[0]["web_port"], host
        yield ann


@pytest.fixture
def deal(monkeypatch):
    """Makes a written position the first round of the next match."""

    def set_position(game):
        open_table = Room._open_table

        def open_at_position(room, saved, moves):
            table = open_table(room, saved, moves)
            table.move_log.round = game
            return table

        monkeypatch.setattr(Room, "_open_table", open_at_position)
        return game

    return set_position


async def play_card(phone, place=-1):
    """Play one of the cards that fit, by two taps."""
    await until(lambda: phone.is_my_turn and phone.bright_cards())
    card = phone.bright_cards()[place]
    await phone.tap_cell(*card)
    await until(lambda: "Play" in phone.buttons)
    await phone.look()
    await phone.tap_cell(*card)


async def test_a_whole_match_beside_an_installed_client_and_an_ssh_guest(
    new_phone, programs, ssh, deal
):
    hands = ["blue 1, blue 2, green 5", "wild_draw_two, red 4, red 8", "wild, blue 6, green 6"]
    deal(position("red 3", hands, turn=1, wild_draw_two="challenge", scoring="single"))
    routes = {"web": True, "web_port": 0, "ssh": True, "ssh_port": 0}
    async with running_host(start_at=3, rules={"scoring": "single"}, **routes) as host:
        address, ssh.port = f"127.0.0.1:{host.port}", host.reports[0]["ssh_port"]
        flags = ("--bind", "127.0.0.1", "--plain", "--name", "Cy")
        cy = programs.start("join", address, *flags, stdin=subprocess.PIPE)
        await says(cy, "You are at")
        bo = ssh.plain("Bo")
        bo.type("")
        await says(bo, "You are at")
        gran = await (await new_phone()).join(host.reports[0]["web_port"], "Gran")

        await says(bo, "Your turn")
        bo.type("wild draw two green")
        await gran.press("Challenge")
        await says(cy, "Gran challenges")
        await gran.press("Close")
        await until(lambda: "Close" not in gran.buttons)
        assert await gran.page.title() == "YOUR TURN - UNO Flip" and gran.bells == 1
        await play_card(gran, 0)  # the green 6
        await says(cy, "Gran plays green 6")

        await gran.press("Chat")
        await gran.type("Well played 👏 你好")
        await says(bo, "<Gran> Well played 👏 你好")
        await gran.press("Back")
        cy.type("green 5")
        await says(bo, "Cy plays green 5")
        bo.type("draw")

        await gran.shows("Cy plays green 5")
        await until(lambda: gran.is_my_turn)
        await gran.press("UNO")
        await play_card(gran)  # the wild
        await gran.press("■ BLUE")
        await says(cy, "Gran calls UNO")
        cy.type("uno\nblue 1")
        await says(bo, "Cy plays blue 1")
        bo.type("draw\npass")
        await gran.shows("Cy plays blue 1")
        await play_card(gran)
        over = await until(lambda: [each for each in host.reports if each["event"] == "match_over"])
        assert over[0]["standings"][0]["name"] == "Gran"
        await gran.shows("You win")


async def test_a_guest_wins_a_match_of_partners_with_several_cards(new_phone, deal):
    rules = {"partners": True, "same_number": True, "target": 10}
    hands = ["blue 1, blue 2", "green 9", "red 5, blue 5, green 5", "yellow 4, wild"]
    deal(position("red 3", hands, turn=2, **rules))
    async with anns_table(rules=rules) as ann:
        gran = await (await new_phone()).join(ann.port, "Gran")
        await gran.shows("Play in pairs")
        for _ in range(2):
            await ann.send(rq.AddBot())
        first, second, third, fourth = ann.situation.room.seats
        await ann.send(rq.Arrange((first, third, second, fourth)))
        await gran.shows("The pairs: Ann & Gran")
        await ann.send(rq.Start())
        await gran.press("Several")
        await gran.shows("Several cards")
        for left in (2, 1, 0):
            await play_card(gran, 0)
            await until(lambda left=left: ann.situation.table.view.seats[2].count == left)
            await until(lambda: "Play" not in gran.buttons)
        await gran.shows("You and Ann win the match!")


@pytest.mark.parametrize("size", [*PHONES, (768, 1024)])
async def test_the_page_fills_the_screen_with_buttons_for_fingers(new_phone, size):
    async with anns_table(bots=1) as ann:
        gran = await (await new_phone(size)).join(ann.port, "Gran")
        await gran.shows("Tap Ready")
        await ann.send(rq.Start())
        await until(lambda: "UNO" in gran.buttons)
        for width, height in (size, size[::-1]):
            await gran.page.set_viewport_size({"width": width, "height": height})
            await gran.page.wait_for_function(f"() => document.body.clientHeight == {height}")
            screen, *buttons = await gran.page.locator("canvas, #buttons button").evaluate_all(
                BOXES
            )
            for box in (screen, *buttons):
                assert (
                    box["x"] >= 0 <= box["y"] and box["right"] <= width and box["bottom"] <= height
                )
                assert min(box["width"], box["height"]) >= 44
            assert screen["width"] * screen["height"] > 0.75 * width * height
        await gran.finger("touchStart", (100, 150), (120, 170))
        for step in range(1, 8):
            await gran.finger(
                "touchMove", (100 - 10 * step, 150), (120 + 20 * step, 170 + 20 * step)
            )
        await gran.finger("touchEnd")
        assert await gran.page.evaluate("[visualViewport.scale, scrollX, scrollY]") == [1, 0, 0]


async def test_taps_while_frames_change_ten_times_a_second(new_phone, deal):
    game = deal(
        position(
            "red 3", ["red 4, red 5, red 6, red 8", "blue 1, blue 2, red 7"], "green 1", turn=1
        )
    )
    async with anns_table() as ann:
        gran = await (await new_phone()).join(ann.port, "Gran")
        await gran.shows("Tap Ready")
        await ann.send(rq.Start())
        await until(lambda: gran.is_my_turn)

        async def change_frames():
            for _ in range(1000):
                await ann.send(rq.Adjust(pace=0))
                await asyncio.sleep(0.1)

        async def hold(point, meanwhile=None):
            """Keep a finger down until five more frames have come."""
            await gran.look()
            await gran.finger("touchStart", point)
            if meanwhile:
                await meanwhile()
            frame = gran.screen["frame"]
            await until(lambda: gran.screen["frame"] >= frame + 5)
            await gran.finger("touchEnd")

        changing = asyncio.create_task(change_frames())
        card = await gran.point_at(*gran.bright_cards()[0])
        await hold(card)
        await hold(card)
        await until(lambda: game.state.top == "red 7")

        async def ann_plays(face):
            table = await until(lambda: ann.situation.is_my_turn and ann.situation.table)
            await ann.send(rq.Move(table.table, table.prompt, play(game, face)))
            await until(lambda: gran.is_my_turn)

        async def a_whole_turn_passes():
            await ann.send(rq.StandIn(ann.situation.room.members[1].id))
            await until(lambda: ann.situation.is_my_turn and "Draw" not in gran.buttons)
            assert await draw.inner_text() == "Draw"  # no button changes under a finger
            await gran.page.keyboard.press("x")  # which takes the seat back
            await until(lambda: ann.situation.table.players[1].presence == "here")
            await ann_plays("red 5")

        await ann_plays("red 4")
        draw = gran.button_at(gran.buttons.index("Draw"))
        box = await draw.bounding_box()
        await hold((box["x"] + 20, box["y"] + 20), a_whole_turn_passes)
        await gran.press("Chat")  # once this is answered, so is the tap before it
        await until(lambda: gran.has_field)
        assert counts(game) == [2, 3] and game.turn == 1
        changing.cancel()


async def test_one_thumb_calls_uno_while_the_other_plays_the_card(new_phone, deal):
    game = deal(position("red 3", ["red 1, red 2, red 4", "blue 1, red 7"], turn=1))
    async with anns_table() as ann:
        gran = await (await new_phone()).join(ann.port, "Gran")
        await gran.shows("Tap Ready")
        await ann.send(rq.Start())
        await until(lambda: gran.is_my_turn)
        card = await gran.point_at(*gran.bright_cards()[0])
        box = await gran.button_at(gran.buttons.index("UNO")).bounding_box()
        await gran.page.touchscreen.tap(*card)
        await gran.look()
        await gran.finger("touchStart", card)
        await gran.finger("touchStart", card, (box["x"] + 20, box["y"] + 20))
        await gran.finger("touchEnd")
        await until(lambda: game.state.top == "red 7" and 1 in game.state.called_uno)


@pytest.mark.parametrize("size", [(360, 640), (360, 300), (844, 340), (844, 120)])
async def test_the_field_is_in_view_and_covers_nothing_however_little_a_keyboard_leaves(
    new_phone, size
):
    async with anns_table() as ann:
        gran = await (await new_phone(size)).open(ann.port)
        await gran.page.locator("#field input").wait_for()
        visible = gran.page.locator("canvas, #field input, #buttons button:not(:empty)")
        screen, field, *buttons = await visible.evaluate_all(BOXES)
        assert (
            screen["bottom"] <= field["y"] and field["bottom"] <= size[1] and field["width"] > 150
        )
        assert all(box["x"] >= field["right"] or box["y"] >= field["bottom"] for box in buttons)


async def test_a_laptops_browser_plays_by_keys(new_phone, deal):
    game = deal(position("red 3", ["red 1, red 2", "blue 1, blue 2, red 7"], turn=1))
    async with anns_table() as ann:
        bo = await (await new_phone((1280, 720), touch=False)).open(ann.port)
        await bo.page.locator("#field input:focus").wait_for()
        await bo.page.keyboard.type("Bo\n")
        await bo.shows("Press Enter when you are ready")
        await ann.send(rq.Start())
        await until(lambda: bo.is_my_turn)
        await bo.look()
        await bo.page.keyboard.press("7")
        await until(lambda: game.state.top == "red 7")
        await bo.page.keyboard.press("t")
        await bo.page.locator("#field input:focus").wait_for()
        await bo.page.keyboard.type("draw\n")
        await until(lambda: "draw" in told(ann))
        await bo.page.keyboard.press("Escape")
        await until(lambda: not bo.has_field)


async def test_an_input_method_composes_undisturbed_while_frames_come(new_phone):
    async with anns_table() as ann:
        gran = await (await new_phone()).open(ann.port)
        await gran.page.locator("#field input:focus").wait_for()
        devtools = await gran.page.context.new_cdp_session(gran.page)
        for reading in ("l", "li", "li lei"):
            frame = gran.screen["frame"]
            place = {"selectionStart": len(reading), "selectionEnd": len(reading)}
            await devtools.send("Input.imeSetComposition", {"text": reading, **place})
            await until(lambda frame=frame: gran.screen["frame"] > frame)
        await devtools.send("Input.insertText", {"text": "李雷"})
        await gran.press("OK")
        await until(lambda: "李雷 joined." in told(ann))


async def test_a_lock_a_reload_and_a_second_tab_keep_the_seat_and_tell_nobody(new_phone):
    async with anns_table() as ann:
        gran = await (await new_phone()).join(ann.port, "Gran")
        await gran.shows("Gran you")
        await gran.lock()
        await until(lambda: ann.situation.room.locked_phones)
        await gran.unlock()
        await gran.shows("Gran you")
        gran.forget()
        await gran.page.reload()
        await gran.shows("Gran you")
        second = await (await Phone.new_tab(gran.page.context)).open(ann.port)
        await second.shows("Gran you")
        await gran.says("You are playing in another tab now.")
        await gran.page.get_by_role("button", name="Join again here").tap()
        await second.says("You are playing in another tab now.")
        await gran.press("Ready")
        await until(lambda: ann.situation.room.members[1].ready)
        assert told(ann)[-1] == "Gran joined." and len(ann.situation.room.members) == 2


async def test_markup_in_names_and_chat_stays_text_on_the_screen_and_in_plain_mode(new_phone):
    name, line = MARKUP
    async with anns_table() as ann:
        reader = await (await new_phone()).open(ann.port)
        await reader.page.keyboard.press("Tab")
        await reader.page.get_by_role("link", name="Plain mode").press("Enter")
        log = reader.page.get_by_role("log")
        await log.get_by_text("Type your name").wait_for()
        await reader.type("Max")
        await log.get_by_text("as Max").wait_for()
        gran = await (await new_phone((844, 340))).join(ann.port, name)
        await gran.shows("Tap Ready")
        assert "<img src=x" in gran.text  # the lobby has no room for the rest
        await log.get_by_text(name).wait_for()
        elements = await gran.page.locator("img, b, script").count()
        await gran.press("Chat")
        await gran.type(line)
        await log.get_by_text(line).wait_for()
        await gran.shows("<b>hi</b>")
        assert await log.locator(":not(p)").count() == 0
        assert await gran.page.locator("img, b, script").count() == elements
        await reader.lock()
        await reader.unlock()
        await reader.type("say back")
        await log.get_by_text("<Max> back").wait_for()
        assert await log.get_by_text(line).count() == 1  # so it is read out only once


# Each opens sockets from a second phone's page, and ends when the gateway has closed one.
PASS_A_LIMIT = """async limit => {
    const open = () => new Promise(resolve => {
        const socket = new WebSocket(`ws://${location.host}/socket`);
        socket.closed = new Promise(closed => socket.onclose = () => closed(resolve(null)));
        socket.onopen = () => resolve(socket);
    });
    const enter = (socket, n) => socket.send(JSON.stringify(
        {type: "enter", key: String(n).padStart(32, "0"), width: 390, height: 556}));
    if (limit == "connections") {
        for (let n = 1; n < 100; n++) {
            const socket = await open();
            if (!socket) return n;
            enter(socket, n);
        }
        return null;
    }
    const socket = await open();
    enter(socket, 1);
    if (limit == "size") socket.send(" ".repeat(9000) + '{"type": "ping"}');
    if (limit == "rate") for (let n = 0; n < 500; n++) socket.send('{"type": "ping"}');
    await socket.closed;
    return 1;
}"""


@pytest.mark.parametrize("limit", ["size", "rate", "connections"])
async def test_a_phone_that_passes_a_limit_costs_the_others_nothing(new_phone, limit):
    async with anns_table() as ann:
        gran = await (await new_phone()).join(ann.port, "Gran")
        await gran.shows("Gran you")
        other = await (await new_phone()).open(ann.port)
        assert 0 < await other.page.evaluate(PASS_A_LIMIT, limit) <= MAX_CONNECTIONS_PER_ADDRESS
        await gran.press("Ready")
        await until(lambda: ann.situation.room.members[1].ready)
        assert not any(news.locked_phones for news in ann.news if isinstance(news, RoomUpdate))


async def test_a_tournaments_check_in_beside_a_television(new_phone, programs, tmp_path):
    (tmp_path / "names.txt").write_text("Ann Lee\nMargaret Hill\n", encoding="utf-8")
    flags = ("--roster", tmp_path / "names.txt", "--web-port", 0, "--bots", 1)
    port = programs.host("tournament", *flags).event("listening")["web_port"]
    television = await (await new_phone((1920, 1080), touch=False)).open(port, "#watch")
    await television.shows("Not here yet: 2")
    scanner, pictures = require("zxingcpp"), require("PIL.Image")
    picture = pictures.open(io.BytesIO(await television.page.screenshot()))
    assert [code.text for code in scanner.read_barcodes(picture)] == [f"http://127.0.0.1:{port}"]
    gran = await (await new_phone()).join(port, "Gran")
    await gran.tap("Margaret Hill")
    await gran.shows("You are checked in")
    await television.shows("Not here yet: 1")
    await gran.lock()
    assert programs.run("admin", "start").code == 0
    await gran.unlock()
    await until(lambda: "UNO" in gran.buttons)
    await television.shows(f"http://127.0.0.1:{port}")
    programs.run("admin", "finish")
    await until(lambda: gran.end)
    assert "You finished in place" in gran.text and await gran.page.locator("#status").is_hidden()

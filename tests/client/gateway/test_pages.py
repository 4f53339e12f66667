"""A page's way into a real host's game, and back into it."""

import asyncio

from tests.support.hosts import told, until
from unoflip_client.gateway import limits
from unoflip_protocol.messages import requests as rq


def names(ann):
    return [member.name for member in ann.situation.room.members]


async def locks(ann, page):
    await page.close()
    await until(lambda: ann.situation.room.locked_phones)


async def test_the_pin_is_asked_for_and_then_the_name(web_table):
    async with web_table(pin="42") as ann:
        gran = await ann.new_page().open()
        for question, answer in (("table's PIN", "41"), ("was wrong", "42"), ("your name", "Gran")):
            await gran.shows(question)
            await gran.answer(answer)
        await gran.shows("Gran you")


async def test_an_unlocked_phone_has_its_screen_and_what_it_missed(web_table):
    async with web_table() as ann:
        gran = await ann.new_page().join("Gran")
        await ann.send(rq.Chat("before"))
        await gran.shows("before")
        await locks(ann, gran)
        await ann.send(rq.Chat("meanwhile"))
        await gran.open()
        await gran.shows("before <Ann> meanwhile")
        assert told(ann)[-3:] == ["Gran joined.", "before", "meanwhile"]


async def test_the_key_still_opens_the_seat_once_the_screens_are_let_go(web_table, monkeypatch):
    monkeypatch.setattr(limits, "KEPT_SECONDS", 0)
    async with web_table() as ann:
        gran = await ann.new_page().join("Gran")
        await ann.send(rq.Chat("before"))
        await gran.shows("before")
        await locks(ann, gran)
        await gran.open()
        await gran.shows("Gran you")
        assert "before" not in gran.text and names(ann) == ["Ann", "Gran"]


async def test_a_guest_who_was_kicked_while_locked_doesnt_come_back_unasked(web_table):
    async with web_table() as ann:
        gran = await ann.new_page().join("Gran")
        await locks(ann, gran)
        await ann.send(rq.Kick(ann.situation.room.members[1].id))
        await gran.open()
        await gran.shows("Your seat was given up")
        assert names(ann) == ["Ann"]


async def test_a_second_tab_takes_the_seat_in_either_mode(web_table):
    async with web_table() as ann:
        first = await ann.new_page().join("Gran")
        second = await ann.new_page(first.key).open()
        await second.shows("Gran you")
        third = await ann.new_page(first.key).open(plain=True)
        await third.shows("as Gran")
        await until(lambda: first.end and second.end)
        assert first.end == second.end and "another tab" in first.end["lines"][0]
        await third.send("command", text="say hello")
        await until(lambda: "hello" in told(ann))
        assert told(ann)[-2:] == ["Gran joined.", "hello"]


async def test_plain_mode_rings_for_a_turn_and_tells_a_page_what_it_missed(web_table):
    async with web_table(rules={"hand_size": 3}) as ann:
        gran = await ann.new_page().open(plain=True)
        await gran.shows("Type your name")
        await gran.send("command", text="Gran")
        await gran.shows("as Gran")
        await locks(ann, gran)
        await ann.send(rq.Chat("meanwhile"))
        await gran.open(plain=True)
        await gran.shows("<Ann> meanwhile")
        await ann.send(rq.Start())
        while not gran.bells:
            table = await until(lambda: ann.situation.table)
            if table.view.my_turn:
                await ann.send(rq.Move(table.table, table.prompt, table.view.actions[-1]))
            await asyncio.sleep(0.01)
        await gran.shows("Your hand")


async def test_a_spectator_is_asked_nothing_and_a_full_table_offers_to_look_on(web_table):
    async with web_table(bots=9) as ann:
        screen = await ann.new_page().open(watch=True)
        await screen.shows("1 spectator")
        late = await ann.new_page().open()
        await late.answer("Max")
        await late.tap("Look on")
        await screen.shows("2 spectators")


async def test_quitting_and_a_host_that_stops_each_have_their_last_words(web_table):
    async with web_table() as ann:
        gran, max_ = await ann.new_page().join("Gran"), await ann.new_page().join("Max")
        await gran.press("Menu")
        await gran.tap("Quit")
        await gran.tap("Yes, and leave")
        await until(lambda: gran.end)
        assert (gran.end["lines"], gran.end["then"]) == (["You left the game."], "ask")
        await ann.send(rq.Start())
        ann.host.stop.set()
        await until(lambda: max_.end)
        assert "saved to resume" in max_.end["lines"][0] and max_.end["then"] == "wait"

import re

import pytest

from tests.support.hosts import connected, ends, says, until
from unoflip_client.gateway.ssh.channel import GuestChannel
from unoflip_protocol.messages import requests as rq
from unoflip_protocol.messages.updates import Said


async def seated(ssh, user, answer="", **options):
    guest = ssh.plain(user, **options)
    guest.type(answer)
    await says(guest, "You are at")
    return guest


async def drop(ann, guest, name):
    guest.kill()
    await until(lambda: name not in connected(ann))


async def test_a_guest_changes_the_name_gives_the_pin_chats_clicks_and_resizes(table, ssh):
    async with table(pin="42") as ann:
        bo = ssh.screen("bo")
        for question, answer in (("play as bo", "Bø\r"), ("PIN", "42\r"), ("LOBBY", "t")):
            await until(lambda: question in bo.text)  # noqa: B023
            bo.press(answer)
        await until(lambda: "Say:" in bo.text)
        bo.press("hé")
        await until(lambda: "Say: hé" in bo.text)
        bo.press("\r")
        await until(lambda: "<Bø> hé" in bo.text)
        bo.press("\x1b")
        await until(lambda: "Enter ready" in bo.text)
        bo.resize(100, 30)
        await until(lambda: "m menu" in bo.text.splitlines()[29])
        bo.press(f"\x1a\x1b[<0;{bo.text.splitlines()[29].index('m menu') + 1};30M")
        await until(lambda: "Turn the bell off" in bo.text)
        bo.press("v")
        await until(lambda: f"ssh -p {ssh.port} NAME@127.0.0.1" in bo.text)
        assert connected(ann) == ["Ann", "Bø"]


@pytest.mark.parametrize(
    ("term", "sent", "has", "lacks"),
    [
        ("xterm-256color", "A=b", "╔|38;5;", "38;2;"),
        ("xterm", "COLORTERM=truecolor", "38;2;", "38;5;"),
        ("xterm", "NO_COLOR=1", "╔", "38;"),
        ("vte-256color", "A=b", "╔|38;5;", "38;2;"),
        ("vt220", "A=b", "#=", "38;"),
        ("xterm", "LANG=C", "#=", "╔"),
        ("dumb", "A=b", "Press Enter", "\x1b"),
    ],
)
async def test_colours_and_glyphs_are_the_guests_own(
    table, ssh, monkeypatch, term, sent, has, lacks
):
    monkeypatch.setenv("NO_COLOR", "1")
    async with table():
        bo = ssh.screen("Bo", flags=[f"-oSetEnv={sent}"], TERM=term)
        await until(lambda: "play as Bo" in bo.text)
        assert all(part.encode() in bo.written for part in has.split("|"))
        assert lacks.encode() not in bo.written


async def test_plain_mode_on_a_terminal_has_a_line_editor(table, ssh):
    async with table() as ann:
        bo = ssh.screen("Bo", "plain")
        await until(lambda: "play as Bo" in bo.text)
        bo.press("Cx\x7fy\x1b[A\r\n")
        await until(lambda: "as Cy." in bo.text)
        for keys, said in [
            ("say no\x15say yes", "yes"),
            ("say one too\x17two", "one two"),
            ("say ac\x1b[Db\x1b[F!", "abc!"),
            ("say \x1b]11;rgb:00/00/00\x07x\x1b[1;5Dz\x1b[127uy", "xy"),
            ("\x1b[200~say 👩\u200d🦰\x1b[201~", "👩\u200d🦰"),
        ]:
            bo.press(f"{keys}\r")
            await until(lambda: bo.text and f"<Cy> {said}\r\n".encode() in bo.written)  # noqa: B023
        bo.press("\x1b[99;5u")
        await until(lambda: "You left the game." in bo.text and connected(ann) == ["Ann"])


async def test_plain_mode_keeps_words_and_a_half_typed_line_whole(table, ssh):
    async with table() as ann:
        bo = ssh.screen("Bo", "plain")
        await until(lambda: "play as Bo" in bo.text)
        bo.resize(30, 24)
        bo.press("\r")
        await until(lambda: "You are at" in bo.text)
        bo.press("say hel")
        await until(lambda: "say hel" in bo.text)
        await ann.send(rq.Chat("extraordinarily uncomfortable chairs"))
        await until(lambda: "chairs" in bo.text and "say hel" in bo.text)
        rows = [row.rstrip() for row in bo.text.rstrip().splitlines()]
        assert rows[-3:] == ["<Ann> extraordinarily", "uncomfortable chairs", "say hel"]
        bo.press("lo there, this is longer than the window")
        await until(lambda: "window" in bo.text)
        await ann.send(rq.Chat("news"))
        await until(lambda: "news" in bo.text)
        bo.press("\x15say yes\r")
        await until(lambda: "<Bo> yes" in bo.text)
        assert "longer" not in bo.text


async def test_a_guest_with_a_tiny_window_goes_on_in_plain_mode_without_leaving(table, ssh):
    async with table() as ann:
        bo = ssh.screen("Bo")
        await until(lambda: "play as Bo" in bo.text)
        bo.press("\r")
        await until(lambda: "Bo" in connected(ann))
        await ann.send(rq.Start())
        await until(lambda: "DRAW" in bo.text)
        bo.press("\x1b[C")  # which puts away the banner on how to get out
        code = await until(lambda: re.search(r"back in: (\S{9})", bo.text))
        assert bo.text.count(code[1]) == 1
        heard = []
        ann.listeners.append(heard.append)
        bo.resize(38, 12)
        await until(lambda: "Press p for plain mode." in bo.text)
        bo.press("p")
        await until(lambda: bo.text and b"Your hand" in bo.written)
        bo.press("quick 1\r")
        await until(lambda: heard)
        assert heard == [Said("Bo", "Nice one!")]


async def test_watch_takes_no_seat(table, ssh):
    async with table(bots=1) as ann:
        await ann.send(rq.Start())
        await says(eye := ssh.plain("Eye", "watch"), "have no hand")
        assert "code" not in eye.out


@pytest.mark.parametrize(
    "way", ["key", "key and another name", "code", "asking", "name", "other key"]
)
async def test_ways_back_to_a_seat(table, ssh, way):
    async with table() as ann:
        first = await seated(ssh, "Bo", key="bo")
        await ann.send(rq.Start())
        await says(first, "Your hand")
        code, hand = re.search(r"name: (\S+)", first.out)[1], re.search("Your hand.*", first.out)[0]
        await drop(ann, first, "Bo")
        key = "other" if way == "other key" else None
        if way.startswith("key"):
            key = "bo"
        user = "Bob" if "another" in way else "Bo"
        again = await seated(ssh, user, code.lower() if way == "code" else "", key=key)
        if way == "asking":
            await says(again, "Is it yours?")
            again.type("yes")
            await until(lambda: ann.client.moving.offer)
            ann.answer(ann.client.moving.offer, yes=True)
        await says(again, "have no hand" if way in ("name", "other key") else hand)


async def give_seat(ann, guest, name):
    await says(guest, f"{name}'s seat is empty. Is it yours?")
    guest.type("yes")
    ann.answer(await until(lambda: ann.client.moving.offer), yes=True)
    await says(guest, "Your hand")


@pytest.mark.parametrize("bots", [0, 7])
@pytest.mark.parametrize(("user", "typed"), [("PC47-9MA6", ""), ("x", "PC47-9MA6\nPC47-9MA6\n")])
async def test_an_old_code_is_no_name_and_each_empty_seat_is_offered(table, ssh, bots, user, typed):
    async with table(bots=bots) as ann:
        guests = {name: await seated(ssh, name) for name in ("Bo", "Max")}
        await ann.send(rq.Start())
        for name, guest in guests.items():
            await drop(ann, guest, name)
        again = await seated(ssh, user, typed)
        await says(again, "Bo's seat is empty. Is it yours?")
        assert "PC47-9MA6" not in connected(ann)
        again.type("no")
        await give_seat(ann, again, "Max")


async def test_a_guest_who_is_back_before_the_old_link_is_gone_is_offered_the_seat(table, ssh):
    async with table() as ann:
        first = await seated(ssh, "Max")
        await ann.send(rq.Start())
        again = await seated(ssh, "Max")
        await drop(ann, first, "Max")
        await give_seat(ann, again, "Max")


async def test_a_guest_is_told_the_way_out_and_a_dead_link_leaves_few_modes_set(table, ssh):
    async with table():
        bo = ssh.screen("Bo")
        await until(lambda: "play as Bo" in bo.text)
        bo.press("\r")
        await until(
            lambda: "Enter, ~ and a full stop" in bo.text and bo.written.endswith(b"\x1b[?7h")
        )
        modes = dict(re.findall(rb"\x1b\[\?(\d+)([hl])", bo.written))
        is_set = {int(mode) for mode, last in modes.items() if last == b"h"}
        # Line wrapping, which is usual; clicks; the alternate screen; and marked pastes.
        assert is_set == {7, 1000, 1006, 1049, 2004}


async def test_a_guest_whom_the_gateway_brings_back_is_a_person_only_after_a_key(
    table, ssh, monkeypatch
):
    visits, new_visit = [], GuestChannel._new_visit
    monkeypatch.setattr(
        GuestChannel, "_new_visit", lambda self: visits.append(new_visit(self)) or visits[-1]
    )

    async def people():
        call = await ann.host.target().dial("127.0.0.1")
        call.link.abort()
        return len(call.info.contender.outline.people)

    async with table() as ann:
        bo = await seated(ssh, "Bo")
        assert await people() == 2
        visits[0]._session._link.abort()
        await says(bo, "Connected again.")
        assert await people() == 1
        bo.type("say here")
        await says(bo, "<Bo> here")
        assert await people() == 2


async def test_nothing_of_the_hosting_users_is_read_or_written(table, ssh, home):
    def files():
        return {
            p: p.read_bytes() for p in home.rglob("*") if p.is_file() and "games" not in p.parts
        }

    async with table() as ann:
        await until(lambda: ann.situation.room.founder and ann._session._seat.standby.game)
        (home / "settings.toml").write_text("broken", encoding="utf-8")
        bo = await seated(ssh, "Bo")
        await ann.leave(close_host=False)
        before = files()
        for line in (
            "save",
            "host",
            "join 127.0.0.1",
            "takeover",
            "handover Ann",
            "ssh off",
            "say done",
        ):
            bo.type(line)
        await says(bo, "<Bo> done")
        assert "Nothing is kept for a guest" in bo.out and bo.out.count("is no command") == 2
        assert files() == before and str(home) not in bo.out


async def test_the_host_stopping_sends_its_guests_off_with_their_code(table, ssh):
    async with table() as ann:
        bo = await seated(ssh, "Bo")
        await ann.send(rq.Start())
    assert await ends(bo) == 1
    assert "saved to resume" in bo.out and "as your name" in bo.out.splitlines()[-1]


async def test_at_a_full_table_a_guest_can_still_give_their_code(table, ssh):
    async with table(bots=8) as ann:
        first = await seated(ssh, "Bo")
        await ann.send(rq.Start())
        code = re.search(r"name: (\S+)", first.out)[1]
        await drop(ann, first, "Bo")
        again = await seated(ssh, "Cy", f"\nABCD-EFG\n{code}")
        assert all(text in again.out for text in ("no place", "code is wrong", "as Bo."))
        await says(ssh.plain(code), "as Bo.")

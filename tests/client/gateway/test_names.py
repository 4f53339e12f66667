"""What a guest gives as their name, which may be a name, a seat's code or the word NAME."""

import re

from tests.support.hosts import connected, says, until
from unoflip_protocol import limits
from unoflip_protocol.messages.guests import is_code, ssh_command

WRONG = "code is wrong or used"


async def seated(ssh, user, answer=""):
    guest = ssh.plain(user)
    guest.type(answer)
    await says(guest, "You are at")
    return guest


def test_names_with_a_hyphen_are_not_codes_and_mistyped_codes_are():
    names = ["Min-jun", "anna-lena", "ANNA-LENA", "Mary-Jane", "mary-jane", "jean-luc", "R2-D2"]
    assert not any(map(is_code, names))
    assert all(map(is_code, ["DBTX-TAS3", "dbtx tas3", "dbtx-ta3", "DBTX-TAO3", "DBTX-TAS"]))


def test_the_command_to_come_back_has_a_name_with_a_hyphen_but_never_a_code():
    assert ssh_command("10.0.0.1", 22, "Min-jun") == "ssh -p 22 Min-jun@10.0.0.1"
    for user in ("DBTX-TAS3", "dbtx-tas3", "-oProxyCommand", "O'Neil"):
        assert ssh_command("10.0.0.1", 22, user) == "ssh -p 22 NAME@10.0.0.1"


async def test_a_name_gets_in_with_no_word_of_codes(table, ssh):
    async with table() as ann:
        guests = [await seated(ssh, user) for user in ("Min-jun", "anna-lena", "matthew2")]
        guests.append(await seated(ssh, "x", "jean-luc"))
        await until(lambda: connected(ann)[1:] == ["Min-jun", "anna-lena", "matthew2", "jean-luc"])
        assert not any(WRONG in guest.out for guest in guests)


async def test_a_name_that_could_be_a_code_gets_in_once_it_has_opened_no_seat(table, ssh):
    async with table() as ann:
        guests = [
            await seated(ssh, "beth-ann2"),
            await seated(ssh, "x", "MARY-JANE\n"),
            await seated(ssh, "x", "stephen2\nstephen2"),
        ]
        await until(lambda: connected(ann)[1:] == ["beth-ann2", "MARY-JANE", "stephen2"])
        assert all("If you meant" in guest.out and WRONG in guest.out for guest in guests)


async def test_a_code_works_in_the_command_however_it_is_written(table, ssh):
    async with table():
        code = re.search(r"name: (\S+)", (await seated(ssh, "Bo")).out)[1]
        for user in (code.lower(), code.replace("-", "")):
            await says(ssh.plain(user), "as Bo.")


async def test_guessing_is_limited_even_for_the_right_code_but_a_name_still_gets_in(table, ssh):
    async with table() as ann:
        code = re.search(r"name: (\S+)", (await seated(ssh, "Bo")).out)[1]
        allowed, _ = limits.GUESS_RATE_PER_ADDRESS
        guesser = await seated(ssh, "x", "ABCD-2345\n" * allowed + f"{code}\nCy")
        assert guesser.out.count(WRONG) == allowed and "Too many wrong tries" in guesser.out
        await until(lambda: connected(ann) == ["Ann", "Bo", "Cy"])


async def test_the_lobbys_command_typed_as_it_stands_asks_for_a_name(table, ssh):
    async with table() as ann:
        bo = await seated(ssh, "NAME", "\nBo")
        assert bo.out.count("Type your name, or the code of your seat.") == 2
        eye = ssh.plain("name", "watch")
        eye.type("Eye")
        await says(eye, "Type your name.")
        await says(bo, "Eye is watching.")
        cy = ssh.screen("NAME")
        await until(lambda: "Type your name" in cy.text)
        cy.press("Cy\r")
        await until(lambda: "Cy" in connected(ann))


async def test_a_guest_changes_their_name_and_their_code_still_opens_the_seat(table, ssh):
    async with table():
        bo = await seated(ssh, "Bo")
        bo.type("name O'Neil")
        await says(bo, "You are now called O'Neil.")
        await says(ssh.plain(re.search(r"name: (\S+)", bo.out)[1]), "as O'Neil.")

"""Clients other than OpenSSH, which may try nothing but a password."""

import asyncio
import logging
from contextlib import closing

import paramiko
import pytest

from tests.support.hosts import LOOPBACK, PATIENCE, connected, says

SECRET = "hunter2-is-my-real-password"


def first_words(port, log_in, until_line_with, typed=""):
    """Log in with paramiko, type, and return what the game says up to a certain line."""
    with closing(paramiko.Transport((LOOPBACK, port))) as transport:
        transport.start_client(timeout=PATIENCE)
        log_in(transport)
        channel = transport.open_session()
        channel.settimeout(PATIENCE)
        channel.invoke_shell()
        channel.sendall(typed.encode())
        said = ""
        for line in channel.makefile():
            said += line
            if any(words in line for words in until_line_with):
                break
        return said


def joins(ssh, log_in):
    return asyncio.to_thread(first_words, ssh.port, log_in, ["You are at"], "\n")


async def test_any_password_gets_in_and_is_neither_logged_nor_saved(table, ssh, home, caplog):
    caplog.set_level(logging.DEBUG)
    async with table():
        for number, password in enumerate([SECRET, "", "🔑 שלום1\t"]):
            user = f"Bo{number}"
            said = await joins(ssh, lambda to: to.auth_password(user, password, fallback=False))  # noqa: B023
            assert f"as {user}." in said
    assert "Bo0 joined" in caplog.text and SECRET not in caplog.text
    files = [path for path in home.rglob("*") if path.is_file()]
    assert files and not any(SECRET.encode() in path.read_bytes() for path in files)


async def test_keyboard_interactive_asks_nothing(table, ssh):
    async with table():
        said = await joins(ssh, lambda to: to.auth_interactive("Bo", pytest.fail))
        assert "as Bo." in said


async def test_a_client_with_a_key_is_known_by_it(table, ssh):
    key = paramiko.ECDSAKey.generate()

    def log_in(transport):
        transport.auth_publickey("Bo", key)

    async with table():
        await joins(ssh, log_in)
        said = await asyncio.to_thread(first_words, ssh.port, log_in, ["You are at", "Press Enter"])
        assert "as Bo." in said and "Press Enter" not in said


async def test_a_key_that_was_only_offered_does_not_count_after_a_password(table, ssh):
    async with table() as ann:
        bo = ssh.plain("Bo", key="bo")
        bo.type("")
        await says(bo, "You are at")
        flags = ["-v", "-oPreferredAuthentications=publickey,password"]
        answers_with_anything = ["env", "SSH_ASKPASS=echo", "SSH_ASKPASS_REQUIRE=force"]
        mal = ssh.plain("Bo", key=ssh.public_half("bo"), flags=flags, prefix=answers_with_anything)
        await says(mal, "play as Bo")
        assert "Server accepts key" in mal.err and 'using "password"' in mal.err
        assert connected(ann) == ["Ann", "Bo"]

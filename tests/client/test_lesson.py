"""The lesson in both front ends, played by doing only what it says."""

import asyncio
import re
import subprocess
from contextlib import asynccontextmanager
from random import Random

import pytest

from tests.support.clients.terminal import KEYS, terminal
from tests.support.processes import UNOFLIP
from unoflip_client.commands.player import own_profile
from unoflip_client.model.learning.script import STEPS
from unoflip_client.model.plan import Applicant
from unoflip_client.plain import visiting as plain
from unoflip_client.plain.commands.dispatch import Commands
from unoflip_client.plain.console import Console
from unoflip_client.screens import visiting as screens
from unoflip_client.screens.drawing.cards import KINDS, color_label
from unoflip_net.engine.cards import KIND_OF, spoken

FINISHED = "That is the whole game."
LINES = "r7, g2, draw, wild green, green skip, reverse, flip, challenge, pink +5 uno, o8"
ANY_KEY = [*sorted(set(KEYS) - {"ctrl-c"}), *"12678srf+wgdpucjxahtbl?m 你"]


@asynccontextmanager
async def on_screen(name="Ann", auto_uno=False, size=(80, 24)):
    profile = own_profile()
    profile.settings.auto_uno = auto_uno
    async with terminal(
        lambda shell: screens.learn(shell, profile, Applicant(name), ""), size
    ) as screen:
        await screen.shows("Step 1 of")
        screen.lesson = screen.shell.pages[0]._game.client.lesson
        yield screen


async def obey(screen):
    """Press the key that the prompt names, and let the others play."""
    key = re.findall(r"(?:: press|then press|^ Press(?= Enter)) (Enter|.)", screen.text, re.M)[-1]
    await screen.press(key.lower())
    await screen.drawn()
    while screen.lesson.others_are_due:
        await screen.wait(screens.LESSON_PACE)


@pytest.mark.parametrize(("name", "auto_uno"), [("Ann", False), ("Bo", True)])
async def test_the_full_screen_to_its_end(home, name, auto_uno):
    async with on_screen(name, auto_uno) as screen:
        read, prompts = set(), ""
        while not screen.task.done():
            heading, text, _ = screen.lesson.coaching
            prompts += screen.text
            if heading in screen.text and text in " ".join(screen.text.replace("│", "").split()):
                read.add(heading)
            if screen.lesson.is_over:
                assert "next round" not in screen.text
                await screen.press("enter")
                assert FINISHED in await screen.closed()
            else:
                await obey(screen)
    assert len(read) == len(STEPS) + 1
    assert ("call UNO: press u" in prompts) != auto_uno
    assert not home.exists()


@pytest.mark.parametrize("size", [(40, 20), (40, 30), (60, 20), (80, 16), (80, 24), (120, 40)])
async def test_no_step_hides_its_evidence_and_enter_always_takes_its_move(size):
    async with on_screen(auto_uno=True, size=size) as screen:
        game = screen.shell.pages[0]._game
        while not screen.lesson.is_over:
            view, words = game.table.view, " ".join(screen.text.replace("│", "").split())
            if "Read the verdict" not in words:
                assert screen.lesson.coaching.text in words
            kind = KINDS[KIND_OF[view.top]]
            assert kind.short in words or spoken(view.top).upper() in words
            assert color_label(view.color) in words and "Bo" in words and "Cy" in words
            if "The backs" in words:
                assert re.search(r"♠7|│7 .*\n.*[│└]♠", screen.text)
            await screen.press("enter")
            assert "not in this lesson" not in screen.text
            while screen.lesson.others_are_due:
                await screen.wait(screens.LESSON_PACE)


async def test_nothing_vanishes_before_a_slow_reader_has_had_it():
    async with on_screen() as screen:
        for key, words in ("6", "it needs red or a 3"), ("d", "not in this lesson"):
            await screen.press(key)
            await screen.shows(words)
            await screen.wait(3600)
            assert words in screen.text and "Play red 7: press 7" in screen.text
        await screen.press("h")
        assert "Hint: play red 7." in screen.text
        while "A challenge" not in screen.text:
            await obey(screen)
        await screen.press("x")
        await screen.wait(3600)
        assert "It was a bluff." in screen.text
        await screen.press("enter", "+")
        await screen.shows("Call UNO first.")


async def mash(seed, keys_a_step):
    rng = Random(seed)
    async with on_screen() as screen:
        shell, game = screen.shell, screen.shell.pages[0]._game
        for _ in range(3 * len(STEPS)):
            for _ in range(keys_a_step):
                click = f"\x1b[<0;{rng.randint(1, 80)};{rng.randint(1, 23)}M"
                if not screen.lesson.is_over and game.menu._quit_menu not in shell.pages:
                    await screen.press(rng.choice([*rng.sample(ANY_KEY, 3), click]))
            while shell.pages[1:] or game.chatting:
                await screen.press("escape")
            while screen.lesson.others_are_due:
                await screen.wait(screens.LESSON_PACE)
            if screen.lesson.is_over:
                break
            await obey(screen)
        assert "Press Enter to finish" in screen.text


async def test_no_key_leads_to_a_dead_end():
    await mash(seed=1, keys_a_step=6)


async def in_lines(lines):
    """`lines` gives the next line, from all that has been said."""
    said, profile = [], own_profile()
    console = Console(said.append, interactive=True)
    lesson = asyncio.create_task(plain.learn(console, profile, Applicant("Ann"), ""))
    for _ in range(1000):
        for _ in range(20):  # nothing waits for real time, only for turns of the loop
            await asyncio.sleep(0)
        if lesson.done():
            return [*said, lesson.result()]
        console.feed(lines(said))
    raise AssertionError("\n".join(said))


def as_told(said):
    return re.fullmatch(r"Type (.*), and press Enter\.", said[-1])[1]


async def test_plain_mode_to_its_end(home):
    *said, closing = await in_lines(as_told)
    assert sum(line.startswith("Step ") for line in said) == len(STEPS) + 1
    assert "You call UNO!" in said and FINISHED in closing and not home.exists()


@pytest.mark.parametrize("seed", range(3))
async def test_no_line_leads_to_a_dead_end(monkeypatch, seed):
    rng, words = Random(seed), ["", "wild", "red", "yellow 6", "set party", "kick bo", "say hi"]
    create = Commands.__init__

    def note_commands(commands, *args):
        create(commands, *args)
        words.extend(sorted({*commands._bare, *commands._with_text} - {"leave"}))

    def lines(said):
        if said[-1].endswith("Type yes or no."):
            return "no"
        told = as_told(said)  # it is the last word, whatever was typed
        return told if rng.random() < 0.08 else rng.choice(words)

    monkeypatch.setattr(Commands, "__init__", note_commands)
    assert FINISHED in (await in_lines(lines))[-1]


def test_from_a_pipe(home):
    command = [*UNOFLIP, "learn", "--plain", "--name", "Zoe", "--ascii"]
    text = subprocess.check_output(
        command, input=f"draw, {LINES}".replace(", ", "\n"), encoding="utf-8"
    )
    assert "not in this lesson" in text and "Scores: Zoe 114" in text and FINISHED in text
    assert not home.exists()

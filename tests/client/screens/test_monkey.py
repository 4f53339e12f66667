"""Random keys, clicks and sizes, while the others play on, never crash the table."""

from random import Random

import pytest

from tests.support.clients.staged import staged
from tests.support.clients.terminal import KEYS
from unoflip_net.config.settings import Settings
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import PRESETS

ANY_KEY = [*(set(KEYS) - {"ctrl-c"}), *"123789srf+wducjxatbl?m. 你"]
STEPS = 120


async def mash(seed, steps):
    rng = Random(seed)
    game = Round.deal(PRESETS["party"], rng.randint(2, 10), 0, rng)
    async with staged(game, room={"owner": 0}, settings=Settings()) as screen:
        for _ in range(steps):
            if not game.over and game.turn != 0 and rng.random() < 0.7:
                screen.host.apply(game.turn, rng.choice(game.legal_actions(game.turn)))
            x, y = rng.randint(1, screen.screen.columns), rng.randint(1, screen.screen.lines - 1)
            click = f"\x1b[<0;{x};{y}M"
            await screen.press(rng.choice([rng.choice(sorted(ANY_KEY)), click, "enter", "escape"]))
            if rng.random() < 0.1:
                await screen.resize(rng.randint(36, 130), rng.randint(14, 40))
            if screen.host._status == "ended":  # it may have quit, but a crash is raised here
                assert "game" in await screen.closed()
                break
        return screen.host.moves


@pytest.mark.parametrize("seed", range(3))
async def test_mashing_the_keyboard(seed):
    assert await mash(seed, STEPS)

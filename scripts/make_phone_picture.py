"""Draw a phone beside the host's terminal: python -m scripts.make_phone_picture

The real page draws the phone, in Chromium, at a real host with a seeded deal. It needs the
`pictures` extra, Chromium, and DejaVu Sans Mono.
"""

import asyncio
import io
import os
import shutil
from random import Random
from tempfile import TemporaryDirectory
from unittest.mock import patch

from PIL import Image, ImageDraw
from playwright.async_api import async_playwright

from scripts.make_pictures import FOLDER, TABLE, USUAL_FONTS, Camera
from tests.support.clients.phone import CHROMIUM_FLAGS, Phone
from tests.support.clients.staged import staged
from tests.support.hosts import joined, running_host, until
from unoflip_protocol.messages.requests import Start

SEED = 2  # with which the guest has the first turn, and a colourful hand
WIDTH, HEIGHT = 390, 664
BEZEL = 14
GAP = 30


async def phone_picture() -> Image.Image:
    async with (
        running_host(owned=True, title=TABLE["title"], web=True, web_port=0) as host,
        joined(host.target(owner=True), "Ann") as ann,
        async_playwright() as playwright,
    ):
        program = shutil.which("chromium")
        browser = await playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
        context = await browser.new_context(
            viewport={"width": WIDTH, "height": HEIGHT}, is_mobile=True, has_touch=True
        )
        gran = await (await Phone.new_tab(context)).join(host.reports[0]["web_port"], "Gran")
        await gran.shows("Gran you")
        await ann.send(Start())
        await until(lambda: gran.is_my_turn and gran.bright_cards())
        await gran.tap_cell(*gran.bright_cards()[0])
        await gran.shows("Tap it again")
        return Image.open(io.BytesIO(await gran.page.screenshot()))


async def lobby_picture() -> Image.Image:
    room = TABLE | {"web_port": 47180}
    async with staged(names=["Ann", "Gran"], room=room, size=(80, 24)) as terminal:
        return Camera(USUAL_FONTS).picture_of(terminal)


async def main() -> None:
    with (
        TemporaryDirectory() as folder,
        patch("unoflip_host.runtime.hosting.SystemRandom", lambda: Random(SEED)),
    ):
        os.environ["UNOFLIP_HOME"] = folder  # the real data folder is left alone
        lobby, phone = await lobby_picture(), await phone_picture()
    left = lobby.width + GAP
    picture = Image.new("RGBA", (left + WIDTH + 2 * BEZEL, HEIGHT + 4 * BEZEL))
    picture.paste(lobby, (0, (picture.height - lobby.height) // 2))
    outline = (left, 0, picture.width - 1, picture.height - 1)
    ImageDraw.Draw(picture).rounded_rectangle(outline, 2 * BEZEL, "#33303b")
    picture.paste(phone, (left + BEZEL, 2 * BEZEL))
    picture.save(FOLDER / "browser.png", optimize=True)


if __name__ == "__main__":
    asyncio.run(main())

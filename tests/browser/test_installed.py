"""The page comes whole out of a built wheel, and a camera reads the terminal's code."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.clients.phone import require
from tests.support.clients.staged import staged
from tests.support.processes import Program

ROOT = Path(__file__).parents[2]


async def test_the_page_works_from_a_wheel(new_phone, tmp_path):
    require("hatchling")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "site")
    (tmp_path / "site/unoflip_client/gateway/web/page/icon.svg").write_text("wheel", "utf-8")
    command = [sys.executable, "-P", "-m", "unoflip_net", "serve", "--json", "--bind", "127.0.0.1"]
    environment = dict(os.environ, PYTHONPATH=str(tmp_path / "site"))
    host = Program([*command, "--port=0", "--web-port=0"], tmp_path / "host", environment)
    try:
        gran = await (await new_phone()).join(host.event("listening")["web_port"], "Gran")
        await gran.shows("Gran you")
        icon = await gran.page.request.get(f"{gran.page.url}icon.svg")
        assert await icon.text() == "wheel"  # so it is not the source that was served
    finally:
        host.kill()


@pytest.mark.parametrize("invite", [False, True], ids=["lobby", "Invite"])
async def test_the_address_is_read_back_from_a_picture_of_the_terminal(invite):
    scanner, pictures = require("zxingcpp"), require("scripts.make_pictures")
    room = {"owner": 0, "founder": 0, "addresses": ["192.168.100.200:47112"], "web_port": 47180}
    async with staged(room=room | {"private": True}, size=(80, 24)) as screen:
        if invite:
            await screen.press("v")
        picture = pictures.Camera(pictures.USUAL_FONTS).picture_of(screen)
    assert [code.text for code in scanner.read_barcodes(picture)] == [
        "http://192.168.100.200:47180"
    ]

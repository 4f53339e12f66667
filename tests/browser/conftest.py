"""These tests drive Chromium. Without it, or without the `browser` extra, they are skipped."""

import os
import shlex
import shutil
from contextlib import AsyncExitStack

import pytest

from tests.end_to_end.conftest import on  # noqa: F401
from tests.support.clients.phone import CHROMIUM_FLAGS, Phone, require


@pytest.fixture
async def new_phone(tmp_path):
    """Makes a phone. With a `prefix`, its browser runs on that laptop of a private network."""
    api = require("playwright.async_api")
    if not (chromium := shutil.which("chromium")):
        assert not os.environ.get("UNOFLIP_REQUIRE_BROWSER"), "there is no chromium"
        pytest.skip("it needs Chromium")
    browsers, phones = {}, []

    async def make(size=(390, 664), prefix=(), touch=True):
        if prefix not in browsers:
            program = tmp_path / f"chromium-{len(browsers)}"
            command = shlex.join([*prefix, chromium])
            program.write_text(f'#!/bin/sh\nexec {command} "$@"\n', encoding="utf-8")
            program.chmod(0o700)
            browser = await playwright.chromium.launch(executable_path=program, args=CHROMIUM_FLAGS)
            browsers[prefix] = await stack.enter_async_context(browser)
        context = await browsers[prefix].new_context(
            viewport=dict(zip(("width", "height"), size, strict=True)),
            device_scale_factor=2,
            is_mobile=touch,
            has_touch=touch,
        )
        phones.append(await Phone.new_tab(context))
        return phones[-1]

    async with AsyncExitStack() as stack:
        playwright = await stack.enter_async_context(api.async_playwright())
        yield make
    assert [fault for phone in phones for fault in phone.faults] == []

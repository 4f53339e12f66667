"""A phone on a private network, where the page is no secure context, and the host changes."""

import subprocess

from tests.support.hosts import says, until

QUICK = {"SILENCE_SECONDS": 4, "TAKEOVER_SECONDS": 4}
PORT = 47180


async def ann_bo_and_gran(on, new_phone):
    def person(laptop, name, *args):
        return on(laptop, *args, "--plain", "--name", name, stdin=subprocess.PIPE, limits=QUICK)

    ann = person(1, "Ann", "host")
    await says(ann, "You are at")
    bo = person(2, "Bo", "join", "10.77.0.1")
    await says(bo, "You are at")
    ann.type("web")
    await says(ann, "The page is not encrypted")
    await says(bo, f"On a phone, open http://10.77.0.1:{PORT}")
    gran = await new_phone(prefix=on.lan.prefix(3))
    await gran.join(PORT, "Gran", machine="10.77.0.1")
    await says(bo, "Gran joined.")
    assert not await gran.page.evaluate("isSecureContext")
    bo.wait_for(lambda: bo.type("who") or "you, can host" in bo.out)
    ann.type("start")
    await until(lambda: "UNO" in gran.buttons)
    return ann, bo, gran


async def test_after_a_handover_the_page_goes_to_the_new_host_by_itself(on, new_phone):
    ann, bo, gran = await ann_bo_and_gran(on, new_phone)
    ann.type("handover Bo")
    await says(bo, "Type yes to accept")
    bo.type("yes")
    await gran.page.wait_for_url(f"http://10.77.0.2:{PORT}/#")
    await gran.shows("laptop hosts the game now")
    gran.forget()
    await gran.page.reload()
    await until(lambda: "UNO" in gran.buttons)
    assert "dealt again" not in bo.out


async def test_after_a_takeover_the_guest_scans_again_and_picks_their_seat(on, new_phone):
    _, bo, gran = await ann_bo_and_gran(on, new_phone)
    on.lan.pull_plug(1)
    await gran.says("If another laptop has taken over, scan its code.")
    await says(bo, "Type takeover")
    bo.type("takeover")
    await says(bo, "Gran is missing. To come back, scan this host's code or open http://10.77.0.2")
    await gran.open(PORT, machine="10.77.0.2")
    await gran.shows("If you were playing, pick your seat.")
    await gran.tap("Gran")
    await says(bo, "empty seat. Type yes to agree")
    assert "The game goes on" not in bo.out and "Play goes on" not in bo.out
    bo.type("yes")
    await until(lambda: "UNO" in gran.buttons)

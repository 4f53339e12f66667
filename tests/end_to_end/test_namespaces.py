"""Laptops on a private network, with no address typed and no --bind."""

import json
import signal
from contextlib import ExitStack, closing

from tests.end_to_end.keystrokes import finish_match
from tests.support.clients.real_terminal import RealTerminal
from tests.support.processes import UNOFLIP, wait_until

ENDLESS = ("--pace", 0.02, "--rounds", 100_000, "--rule", "hand_size=2")
SEED = 5  # a short round


def seat_two(on):
    host = on(1, "serve", "--json", "--seats", 3, "--bots", 1, *ENDLESS)
    players = [on(n, "join", "--bot", "random", "--name", f"P{n}") for n in (2, 3)]
    host.event("round_over")
    return host, players


def plays_on(host):
    rounds = len(host.events("round_over"))
    host.wait_for(lambda: len(host.events("round_over")) > rounds)
    return sorted(row["name"] for row in host.events("round_over")[-1]["scores"])


def test_real_screens_find_the_host_and_finish_a_match_by_keystrokes(on, tmp_path):
    flags = ("--seats", 2, "--scoring", "single", "--rule", "hand_size=3", "--turn-time", 0)
    host = on(1, "serve", "--json", *flags, seed=SEED)

    with ExitStack() as stack:
        screens = []
        for n in (2, 3):
            command = [*on.lan.prefix(n), *UNOFLIP, "join", "--name", f"P{n}"]
            terminal = RealTerminal(command, UNOFLIP_HOME=str(tmp_path / f"laptop{n}"))
            screens.append(stack.enter_context(closing(terminal)))
        over = finish_match(host, screens)
    assert sorted(row["name"] for row in over["standings"]) == ["P2", "P3"]


def test_a_match_is_found_and_played_although_the_host_has_many_other_addresses(on):
    others = {f"br-{n}": f"10.{n}.0.1" for n in range(10)} | {"tailscale0": "10.20.0.1"}
    for adapter, address in (others | {"eth9": "10.21.0.1", "eth8": "169.254.0.1"}).items():
        on.lan.ip(1, "link", "add", adapter, "up", "type", "bridge")
        on.lan.ip(1, "addr", "add", f"{address}/16", "dev", adapter)
    on.lan.ip(1, "route", "add", "default", "dev", "wlan0")
    host = on(1, "serve", "--json", "--seats", 2, "--matches", 1, "--pace", 0)
    players = [on(n, "join", "--bot", "random", "--name", f"P{n}") for n in (2, 3)]
    assert [program.wait() for program in (host, *players)] == [0, 0, 0]
    assert host.event("match_over")["standings"][0]["score"] >= 500
    assert "unoflip join 10.77.0.1:47112" in host.err


def test_both_ends_notice_a_cut_link_and_the_seat_comes_back(on):
    host, (cut_off, other) = seat_two(on)
    on.lan.cut(2)
    host.wait_for(lambda: "P2 was dropped: it fell silent" in host.err and "lost" in cut_off.err)
    on.lan.mend(2)
    host.wait_for(lambda: "P2 is back" in host.err)
    assert plays_on(host) == ["Ada Bot", "P2", "P3"] and not other.err


def test_a_host_whose_address_changes_is_found_again(on):
    host, _ = seat_two(on)
    on.lan.move(1, 50)
    host.wait_for(lambda: "P2 is back" in host.err and "P3 is back" in host.err)
    assert plays_on(host) == ["Ada Bot", "P2", "P3"]
    assert "unoflip join 10.77.0.50:47112" in host.err


def test_a_host_is_listed_again_after_its_adapter_was_made_anew_while_it_slept(on):
    def is_listed():
        listing = on(2, "list", "--json")
        return listing.wait() == 0 and json.loads(listing.out)

    host = on(1, "serve", "--json")
    wait_until(is_listed)
    host.process.send_signal(signal.SIGSTOP)
    on.lan.ip(1, "link", "del", "wlan0")
    on.lan.plug_in(1)
    host.process.send_signal(signal.SIGCONT)
    assert any(is_listed() for _ in range(10))  # well before the advert's own renewal


def test_doctor_and_a_host_name_a_network_with_only_ipv6(on):
    on.lan.ip(1, "addr", "flush", "dev", "wlan0")
    on.lan.ip(1, "addr", "add", "192.0.0.2/29", "dev", "wlan0")
    doctor = on(1, "doctor")
    assert doctor.wait() == 1 and "problem  This network has only IPv6" in doctor.out
    assert "only IPv6" in on(1, "serve", "--json").event("listening")["warnings"][0]


def test_without_multicast_joining_by_address_works(on):
    on.lan.block_multicast(1), on.lan.block_multicast(2)
    host = on(1, "serve", "--json", "--bots", 1, "--matches", 1, "--pace", 0)
    host.event("listening")
    listing = on(2, "list", "--json")
    assert listing.wait() == 0 and json.loads(listing.out) == []
    assert on(2, "join", "10.77.0.1", "--bot", "random").wait() == host.wait() == 0


def test_with_no_network_a_host_says_so_and_still_plays(on):
    on.lan.ip(1, "link", "del", "wlan0")
    host = on(1, "serve", "--json", "--bots", 1, "--matches", 1, "--pace", 0)
    assert on(1, "join", "--bot", "random").wait() == host.wait() == 0
    assert "on no network" in host.err


def test_two_nearby_games_give_the_list(on, tmp_path):
    for laptop, title in ((1, "Kitchen"), (2, "Attic")):
        on(laptop, "serve", "--json", "--title", title).event("listening")
    wait_until(lambda: several_are_found(on))  # a host advertises a moment after it listens
    command = [*on.lan.prefix(4), *UNOFLIP, "join", "--name", "Ann"]
    with closing(RealTerminal(command, UNOFLIP_HOME=str(tmp_path / "laptop4"))) as screen:
        wait_until(lambda: "Kitchen" in screen.text and "Attic" in screen.text)
        wait_until(lambda: several_are_found(on))  # time enough for a wrong choice
        assert "Nearby games" in screen.text


def several_are_found(on):
    player = on(3, "join", "--bot", "random")
    player.wait_for(lambda: "Joined" in player.out or player.err)
    player.kill()
    return "Several games are nearby" in player.err

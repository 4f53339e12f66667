"""Real processes on a private network, whose host is lost, comes back or hands over."""

import json
import subprocess

QUICK = {"SILENCE_SECONDS": 4, "TAKEOVER_SECONDS": 4}


def person(on, laptop, name, *args):
    return on(laptop, *args, "--plain", "--name", name, stdin=subprocess.PIPE, limits=QUICK)


def three_and_a_bot(on):
    ann = person(on, 1, "Ann", "host", "--pin", "42")
    ann.says("You are at")
    join = ("join", "10.77.0.1", "--pin", "42")
    bo, cy = person(on, 2, "Bo", *join), person(on, 3, "Cy", *join)
    bot = on(4, *join, "--bot", "random", limits=QUICK)
    for name in ("Bo", "Cy", "random"):
        ann.says(f"{name} joined.")
    bo.wait_for(
        lambda: bo.type("who") or ("Bo (you, can host" in bo.out and "Cy (can host" in bo.out)
    )
    ann.type("start")
    return ann, bo, cy, bot


def last(player, start):
    return [line for line in player.out.splitlines() if line.startswith(start)][-1]


def test_a_takeover_without_multicast_and_the_old_hosts_return(on):
    for laptop in range(1, 5):
        on.lan.block_multicast(laptop)
    _, bo, cy, bot = three_and_a_bot(on)
    bo.says("Your hand")
    on.lan.pull_plug(1)
    bo.says("Type takeover")
    bo.kill()
    bo = person(on, 2, "Bo", "join", "10.77.0.1")
    bo.says("Type takeover")
    bo.type("takeover")
    cy.says("Bo's laptop hosts the game now. Round 1 was dealt again")
    bot.wait_for(lambda: "Connected again." in bot.err)
    on.lan.mend(1)
    ann = person(on, 1, "Ann", "host", "--resume")
    ann.says("The game goes on at Bo's laptop")
    cy.says("Ann is back.")
    assert "Ann 2" not in cy.out


def test_a_handover_keeps_every_hand(on):
    ann, bo, cy, bot = three_and_a_bot(on)
    ann.type("pause")
    cy.says("The game is paused until Ann goes on.")
    cy.type("hand\nsay before")
    cy.says("<Cy> before")
    hand = last(cy, "Your hand")
    ann.type("handover Bo")
    bo.says("Type yes to accept")
    bo.type("yes")
    cy.says("Bo's laptop hosts the game now.")
    ann.says("Bo's laptop hosts the game now.")
    cy.type("hand\nsay after")
    cy.says("<Cy> after")
    assert last(cy, "Your hand") == hand and "dealt again" not in cy.out
    saved = on(1, "serve", "--saved", "--json")
    assert saved.wait() == 0 and json.loads(saved.out)[0]["moved"] and bot.process.poll() is None


def test_a_crashed_game_moves_by_its_backup_and_its_clients_come_back(on, tmp_path):
    flags = ("--pace", 0.02, "--rounds", 100_000, "--rule", "hand_size=2", "--bind", "10.77.0.1")
    host = on(1, "serve", "--json", "--seats", 2, *flags)
    players = [on(n, "join", "--bot", "random", "--name", f"P{n}") for n in (2, 3)]
    host.event("round_over")
    host.kill()
    assert on(1, "admin", "backup", tmp_path / "game.backup").wait() == 0
    moved = on(4, "serve", "--json", "--resume", tmp_path / "game.backup")
    assert moved.event("round_over")["round"] > host.events("round_over")[-1]["round"]
    moved.wait_for(lambda: "P2 is back" in moved.err and "P3 is back" in moved.err)
    assert not (tmp_path / "laptop4" / "host.pem").exists()
    assert all(player.process.poll() is None for player in players)

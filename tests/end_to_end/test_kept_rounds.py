"""Three ways in which the wrong host could remain, with real processes on a private network."""

import json
import re
import time

from tests.end_to_end.test_changing_hosts import person
from tests.support.processes import wait_until
from unoflip_host.runtime.server import SLEEP_SECONDS

# With one card each, a round takes a few moves.
TABLE = ("host", "--rounds", 50, "--rule", "hand_size=1", "--pace", 0.01)
# For each thing that plain mode asks, what is typed. Forced moves are made by themselves.
ANSWERS = {
    r"You can play: (wild[a-z ]*).*\nYour turn": "{0} red\n{0} teal",
    r"You can play: ([a-z0-9 ]+).*\nYour turn": "{0}",
    r"You drew (wild[a-z ]*): play it": "{0} red\n{0} teal",
    r"You drew .*: play it": "play",
    r"nothing fits, so (draw|pass)": "{0}",
    r"hit you with": "accept",
    r"Name a colour. Type (\w+)": "{0}",
    r"Type ready for the next": "ready",
}


def gather(on, names, *flags):
    """The first hosts on laptop 1, and each of the others can take over."""
    ann = person(on, 1, names[0], *TABLE, *flags)
    ann.says("You are at")
    others = [person(on, n, name, "join", "10.77.0.1") for n, name in enumerate(names[1:], 2)]
    for name in names[1:]:
        ann.wait_for(lambda: ann.type("who") or f"{name} (can host" in ann.out)  # noqa: B023
    return ann, *others


def start_and_hand_over(ann, bo):
    ann.type("start\nhandover Bo")
    bo.says("Type yes to accept")
    bo.type("yes")


def play_three_rounds(*players):
    """They stop at the third round's scores."""
    read = dict.fromkeys(players, 0)

    def move():
        for player in players:
            text = player.out
            if "Round 3 is over" in text:
                continue
            for question, answer in ANSWERS.items():
                if found := re.search(question, text[read[player] :]):
                    read[player] += found.end()
                    player.type(answer.format(*found.groups()))
                    break
        return all("Round 3 is over" in player.out for player in players)

    wait_until(move)


def scores(player):
    before = player.out.count("Scores:")
    player.type("scores")
    player.says("Scores:", before + 1)
    line = player.out.rpartition("Scores:")[2].splitlines()[0]
    return re.findall(r"\d+", re.sub(r"\(.*?\)", "", line))  # without the last round's gains


def rounds_in_history(on, laptop):
    history = on(laptop, "history", "--json")
    assert history.wait() == 0
    return [match["rounds"] for match in json.loads(history.out)["matches"]]


def test_a_host_that_wakes_with_frozen_ssh_guests_takes_nobodys_rounds(on, ssh):
    ann, bo, cy = gather(on, ["Ann", "Bo", "Cy"], "--ssh")
    ssh.port = 47122
    for name in ("Max", "Pat"):
        guest = ssh.plain(name, address="10.77.0.1", prefix=on.lan.prefix(4))
        guest.type("")
        ann.says(f"{name} joined.")
    ann.type("start")
    cy.says("Your hand")
    on.lan.sleep(1)
    long_enough = time.monotonic() + SLEEP_SECONDS + 1  # for a host to call it sleep
    bo.says("Type takeover")
    bo.type("takeover")
    cy.says("Max and Pat are missing. To come back: ssh -p 47122 NAME@10.77.0.2")
    bo.type("resume")
    play_three_rounds(bo, cy)
    before = scores(cy)
    wait_until(lambda: time.monotonic() > long_enough)
    on.lan.wake(1)
    ann.says("The game goes on at Bo's laptop")
    cy.says("Ann is back.")
    assert scores(ann) == before and "goes on at" not in cy.out


def test_after_a_power_cut_the_old_host_is_resumed_first(on):
    ann, bo, cy = gather(on, ["Ann", "Bo", "Cy"])
    start_and_hand_over(ann, bo)
    bo.says("Your laptop hosts the game now.")
    for player in (ann, cy):
        player.says("Bo's laptop hosts the game now.")
    play_three_rounds(ann, bo, cy)
    before = scores(cy)
    wait_until(lambda: rounds_in_history(on, 3) == [[1, 2, 3]])
    for laptop in (1, 2, 3):
        on.lan.pull_plug(laptop)
        on.lan.mend(laptop)
    ann = person(on, 1, "Ann", "host", "--resume")
    ann.says("This game moved to Bo's laptop (10.77.0.2)")
    cy = person(on, 3, "Cy", "join", "10.77.0.1")
    cy.says("This laptop knows of 3 rounds that this table lacks.")
    ann.says("Cy's laptop knows of 3 rounds")
    bo = person(on, 2, "Bo", "host", "--resume")
    ann.says("The other is 3 rounds ahead")
    ann.type("yes")
    bo.says("Cy is back.")
    assert scores(bo) == before and "goes on at" not in bo.out
    assert rounds_in_history(on, 3) == [[1, 2, 3]]


def test_after_an_even_split_both_say_yes_and_the_table_that_played_stays(on):
    ann, bo, cy, dee = gather(on, ["Ann", "Bo", "Cy", "Dee"])
    ann.type("start\npause")
    dee.says("The game is paused")
    on.lan.split_off(3, 4)
    cy.says("Type takeover")
    cy.type("takeover")
    dee.says("Cy's laptop hosts the game now.")
    cy.type("resume")
    play_three_rounds(cy, dee)
    before = scores(dee)
    on.lan.mend(3), on.lan.mend(4)
    cy.says("GIVES UP 3 rounds")
    ann.says("The other, on Cy's laptop: round")
    assert re.search("Present: (Cy and Dee|Dee and Cy)", ann.out)
    assert "Present: Ann and Bo." in cy.out
    ann.type("yes"), cy.type("yes")
    bo.says("The game goes on at Cy's laptop")
    dee.says("Bo is back.")
    assert scores(dee) == before and "goes on at" not in dee.out


def test_a_later_copy_replaces_the_stale_host_on_its_own_laptop(on):
    ann, bo = gather(on, ["Ann", "Bo"])
    start_and_hand_over(ann, bo)
    ann.says("Bo's laptop hosts the game now.")
    play_three_rounds(ann, bo)
    before = scores(ann)
    on.lan.pull_plug(1), on.lan.pull_plug(2)
    ann = person(on, 1, "Ann", "host", "--resume")
    ann.says("Type takeover to take over from your copy")
    ann.type("takeover")
    ann.says("Round 4")
    assert scores(ann) == before

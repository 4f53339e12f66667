"""Standings, as each command prints them."""

import json

from tests.support.wire import BareClient


def test_every_output_says_why_a_dropped_player_is_last(programs):
    flags = ("--seats", 2, "--rounds", 1, "--pace", 0, "--turn-time", 0)
    host = programs.host("serve", *flags, seed=1)
    bo = programs.bot(host, "Bo")
    bo.says("Joined")  # Ann sends no heartbeats, so she can't wait long for him
    with BareClient(host) as ann:
        ann.send("hello", version=1, name="Ann")
        ann.expect("table")
        assert programs.run("admin", "drop", "Ann").code == 0
    standings = host.event("match_over")["standings"]
    assert [(row["name"], row.get("absent")) for row in standings] == [("Bo", None), ("Ann", True)]
    assert json.loads(programs.run("admin", "status", "--json").out)["standings"] == standings
    assert programs.run("admin", "status").out.endswith("  Ann (absent)\n")
    bo.wait_for(lambda: "2. Ann" in bo.out)
    assert bo.out.endswith("2. Ann absent\n")

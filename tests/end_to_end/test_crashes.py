"""Real processes, killed and resumed."""

import json
import os
import signal
import socket
import subprocess
import sys

import pytest

from tests.support.processes import UNOFLIP, wait_until
from tests.support.wire import BareClient
from unoflip_host.storage.game_files import GameFile

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or limits")
ENDLESS = ("--pace", 0, "--rounds", 100_000)


def names(event):
    return sorted(row["name"] for row in event["standings"])


def test_a_killed_host_resumes_at_the_same_move(programs):
    # If the bot could jump in, the table would not stand still on Ann's turn.
    rules = ("--rules", "party", "--rule", "jump_in=false")
    host = programs.host("serve", "--bots", 1, "--seats", 2, "--pace", 0, *rules)
    with BareClient(host) as client:
        client.send("hello", version=1, name="Ann")
        token = client.expect("welcome")["token"]
        for update in client:
            view = update.get("view")
            if view and view["turn"] == view["seat"] and view["actions"]:
                if update["prompt"] > 20:
                    break
                where = {"table": update["table"], "prompt": update["prompt"]}
                client.send("move", id=1, action=view["actions"][0], **where)
        host.kill()
    resumed = programs.host("serve", "--resume")
    assert resumed.event("listening")["game"] == host.event("listening")["game"]
    with BareClient(resumed) as client:
        client.send("hello", version=1, token=token)
        again = client.expect("table")
    assert [again[key] for key in ("prompt", "round", "view")] == [
        update[key] for key in ("prompt", "round", "view")
    ]


def test_waiting_clients_come_back_and_a_killed_client_gets_its_seat_back(programs):
    host = programs.host("serve", "--seats", 3, "--bots", 1, *ENDLESS)
    ann, bo = programs.bot(host, "Ann"), programs.bot(host, "Bo")
    host.event("round_over")
    host.kill()
    bo.kill()
    resumed = programs.host("serve", "--resume")
    programs.bot(resumed, "Bo")
    first_after = resumed.event("round_over")
    assert sorted(row["name"] for row in first_after["scores"]) == ["Ada Bot", "Ann", "Bo"]
    # The kill may have come between saving a round and printing it.
    assert first_after["round"] > host.events("round_over")[-1]["round"]
    assert "Connected again" in ann.err


@pytest.mark.parametrize("format_", ["swiss", "knockout"])
def test_a_tournament_survives_its_hosts_death(programs, tmp_path, format_):
    shape = ("--format", format_, "--entrants", 7, "--bots", 4, "--table-size", 3, "--rounds", 8)
    host = programs.host("tournament", *shape, "--pace", 0)
    entrants = [programs.bot(host, name) for name in ("Ann", "Bo")]
    host.wait_for(lambda: all("Joined" in entrant.out for entrant in entrants))
    with BareClient(host) as slow:  # holds a table up, so that the kill can't come too late
        slow.send("hello", version=1, name="=Cy()")
        host.event("round_over")
        host.kill()
    resumed = programs.host("tournament", "--resume")
    assert programs.run("admin", "drop", "=cy()").code == 0
    assert [program.wait() for program in (resumed, *entrants)] == [0, 0, 0]
    over = resumed.event("tournament_over")
    assert len(set(names(over))) == 7 and {"Ann", "Bo"} < set(names(over))

    assert programs.run("admin", "export", tmp_path / "results").code == 0
    (path,) = (tmp_path / "results").glob("*.json")
    results = json.loads(path.read_text(encoding="utf-8"))
    assert [row["name"] for row in results["standings"]] == [r["name"] for r in over["standings"]]
    seats = [(t["stage"], row["name"]) for t in results["tables"] for row in t["standings"]]
    assert len(seats) == len(set(seats)) and sum(stage == 1 for stage, _ in seats) == 7
    (sheet,) = (tmp_path / "results").glob("*-standings.csv")
    assert ",'=Cy()," in sheet.read_text(encoding="utf-8-sig")


def test_a_returning_client_keeps_its_token_from_a_new_certificate(programs, home):
    host = programs.host("serve", "--bots", 1, *ENDLESS)
    ann = programs.bot(host, "Ann")
    host.event("round_over")
    host.kill()
    (home / "host.pem").unlink()
    resumed = programs.host("serve", "--resume")
    ann.wait_for(lambda: "different certificate" in ann.err)
    ann.kill()
    restarted = programs.bot(resumed, "Ann")
    assert restarted.wait() == 1 and "different certificate" in restarted.err
    assert "Ann is back" not in resumed.err


def test_two_hosts_dont_disturb_each_other_and_a_game_runs_only_once(programs):
    hosts = [programs.start("serve", "--bind", "127.0.0.1", "--json", "--title", t) for t in "AB"]
    first, second = (host.event("listening") for host in hosts)
    assert first["port"] != second["port"]
    for args, complaint in [
        (("serve", "--bind", "127.0.0.1", "--port", first["port"]), "is in use"),
        (("serve", "--bind", "127.0.0.1", "--resume", first["game"]), "already running"),
        (("admin", "stop"), "--game"),
    ]:
        refused = programs.run(*args)
        assert refused.code == 1 and complaint in refused.err and refused.err.count("\n") == 1
    assert programs.run("admin", "status", home="another user").code == 1
    assert programs.run("admin", "stop", "--game", "a").code == hosts[0].wait() == 0
    assert json.loads(programs.run("admin", "status", "--json").out)["title"] == "B"


def test_looking_at_killed_games_doesnt_change_which_is_the_newest(programs, home):
    for title in ("Old", "New"):
        programs.host("tournament", "--title", title).kill()
    (home / "games" / "0123456789ab.sqlite").touch()  # as a kill before the first save leaves
    for _ in range(2):
        listed = json.loads(programs.run("tournament", "--saved", "--json").out)
        assert [game["title"] for game in listed] == ["New", "Old"]
    assert programs.host("tournament", "--resume").event("listening")["game"] == listed[0]["id"]


def test_a_player_cant_resume_a_running_headless_table(programs):
    programs.host("serve")
    refused = programs.run("host", "--resume", "--bind", "127.0.0.1")
    assert refused.code == 1 and "already running" in refused.err


def test_output_that_nobody_reads_stops_no_game():
    flags = ["--bind", "127.0.0.1", "--port", "0", "--json", "--pace", "0", "--rule", "hand_size=1"]
    command = [*UNOFLIP, "serve", *flags, "--bots", "10", "--seats", "10", "--rounds", "100000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as host:
        try:
            file = GameFile.of(json.loads(host.stdout.readline())["game"])
            wait_until(lambda: file.load().tables[0].round > 400)  # thrice what a pipe holds
            assert host.poll() is None
        finally:
            host.kill()


def test_a_damaged_game_is_reported_and_kept(programs, home):
    programs.host("serve").kill()
    for path in (home / "games").glob("*.sqlite*"):
        path.write_bytes(b"junk" * 2000)
    refused = programs.run("serve", "--bind", "127.0.0.1", "--resume")
    assert refused.code == 1 and "damaged" in refused.err and "Traceback" not in refused.err
    listed = programs.run("serve", "--saved", "--json")
    assert json.loads(listed.out) == [] and "damaged" in listed.err
    assert next((home / "games").glob("*.sqlite")).read_bytes() == b"junk" * 2000


def test_resuming_a_finished_tournament_points_to_its_results(programs):
    flags = ("--bots", 2, "--entrants", 2, "--stages", 1, "--pace", 0)
    assert programs.host("tournament", *flags).wait() == 0
    refused = programs.run("tournament", "--bind", "127.0.0.1", "--resume")
    assert refused.code == 1 and "is over" in refused.err and "admin export" in refused.err


@posix_only
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM"])
def test_a_signal_stops_the_host_cleanly(programs, name):
    host = programs.host("serve", "--bots", 1, "--seats", 2)
    with BareClient(host) as client:
        client.send("hello", version=1, name="Ann")
        client.expect("table")
        host.process.send_signal(getattr(signal, name))
        assert client.expect("bye")["reason"] == "suspended"
    assert host.wait() == 0 and "--resume" in host.err and "Traceback" not in host.err


@posix_only
def test_a_host_that_cant_write_stops_with_a_sentence_and_can_be_resumed(programs):
    def limit_file_size():
        import resource

        resource.setrlimit(resource.RLIMIT_FSIZE, (1_000_000, 1_000_000))

    host = programs.host("serve", "--bots", 2, "--seats", 2, *ENDLESS, preexec_fn=limit_file_size)
    assert host.wait() == 1 and "disk has room" in host.err and "Traceback" not in host.err
    assert programs.host("serve", "--resume").event("round_over")


@posix_only
def test_a_host_that_slept_waits_for_its_players(programs):
    host = programs.host("serve", "--bots", 1, "--seats", 2)
    ann = programs.bot(host, "Ann")
    ann.wait_for(lambda: "Joined" in ann.out)
    os.kill(host.process.pid, signal.SIGSTOP)
    ann.wait_for(lambda: "lost" in ann.err)
    os.kill(host.process.pid, signal.SIGCONT)
    host.wait_for(lambda: "Play goes on" in host.err)
    assert host.err.index("Paused until") < host.err.index("Ann is back")


def test_a_solo_host_outlives_its_client_and_gives_the_seat_back(programs):
    solo = programs.start("solo", "--name", "Ann", "--pace", 60, stdin=subprocess.PIPE)
    try:
        wait_until(lambda: '"round": 1' in programs.run("serve", "--saved", "--json").out)
        solo.kill()
        again = programs.run("solo", "--resume")
        assert again.code == 0 and "Ann" in again.out
        (game,) = json.loads(programs.run("serve", "--saved", "--json").out)
        assert len(game["players"]) == 4
    finally:
        programs.run("admin", "stop")


@pytest.mark.parametrize(
    ("args", "code", "complaint"),
    [
        (("serve", "--bots", "many"), 2, "--bots"),
        (("serve", "--bots", 4, "--seats", 3), 2, "--seats"),
        (("hots",), 2, "did you mean host"),
        (("serve", "--resume"), 1, "no saved game"),
        (("serve", "--rules", "partie"), 2, "party"),
        (("join", "--name", " "), 2, "name"),
        (("join", "127.0.0.1:{port}", "--bot", "random"), 1, "No game is running"),
        (("serve", "--rule", "partners=on", "--seats", 5), 2, "4, 6, 8 or 10"),
        (("tournament", "--rule", "partners=on"), 2, "has no partners"),
        (("tournament", "--turn-time", 0), 2, "turn clock"),
        (("tournament", "--entrants", 3, "--bots", 4), 2, "--entrants"),
        (("tournament", "--format", "knockout", "--stages", 3), 2, "swiss"),
        (("tournament", "--format", "knockout", "--advance", 4), 2, "--table-size"),
        (("tournament", "--stage-time", 0), 2, "minutes"),
    ],
)
def test_bad_input_gets_one_sentence(capsys, args, code, complaint):
    from unoflip_net.cli import run

    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        words = [str(arg).format(port=unused.getsockname()[1]) for arg in args]
        assert run([*words, "--bind", "127.0.0.1"]) == code
    error = capsys.readouterr().err
    assert complaint in error and error.count("\n") == 1

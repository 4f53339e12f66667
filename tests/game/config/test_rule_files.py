import json
import os

import pytest
from msgspec import structs

from unoflip_net.cli import run
from unoflip_net.config.rule_files import options_from, save_rules, usual_rules, with_option
from unoflip_net.engine.rules import PRESETS, STANDARD, Rules, make_rules
from unoflip_net.errors import UnoflipError
from unoflip_net.storage import paths
from unoflip_net.storage.textfiles import write_text

CLEAN = """\
# Café rules
preset = "party"
force_play = true
draw_color_guilt = "color"
target = 300
"""
MEANT = structs.replace(PRESETS["party"], force_play=True, draw_color_guilt="color", target=300)


def rules_in(tmp_path, data):
    path = tmp_path / "house.toml"
    path.write_bytes(data if isinstance(data, bytes) else data.encode())
    return make_rules(options_from(str(path), paths.home()))


def printed(capsys, *flags):
    assert run(["rules", "--json", *flags]) == 0
    return Rules(**json.loads(capsys.readouterr().out))


@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"]
)
def test_every_way_to_save_a_file_gives_the_same_rules(tmp_path, encoding, newline):
    assert rules_in(tmp_path, CLEAN.replace("\n", newline).encode(encoding)) == MEANT


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN.upper(),
        CLEAN.title(),
        CLEAN.replace("_", "-"),
        CLEAN.replace("color", "colour"),
        CLEAN.replace("true", '"yes"'),
        CLEAN.replace("true", "Yes  # please"),
        CLEAN.replace("true", "1"),
        CLEAN.replace("300", '"300"'),
        CLEAN.replace("300", "300.0"),
        *(CLEAN.replace("300", toml) for toml in ("0x12C", "0o454", "0b1_0010_1100", "3e2")),
        CLEAN.replace("300", "0x12C#hex").replace("true", "yes"),
        CLEAN.replace("target = 300", "Target\xa0= 0x12C"),
        CLEAN.replace('"party"', '"""\nparty"""'),
        CLEAN.replace('"party"', r'"p\u0061rty"'),
        CLEAN.replace('"party"', "party"),
        CLEAN.replace('"party"', "“party”"),
        CLEAN.replace("party", "ｐａｒｔｙ"),
        CLEAN.replace(" = ", "\xa0=\xa0"),
        CLEAN.rstrip(),
        CLEAN + "rounds = none\n",
        f"```toml\n{CLEAN}```\n",
    ],
)
def test_every_way_to_type_a_file_gives_the_same_rules(tmp_path, typed):
    assert rules_in(tmp_path, typed) == MEANT


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("stakcing = true", ['"stakcing"', "did you mean stacking?"]),
        ("scoring = 'lowset'", ["scoring", "did you mean lowest?"]),
        ("stacking = 'ture'", ["stacking", "did you mean true?"]),
        ("hand_size = 11", ["hand_size", "from 1 to 10"]),
        ("hand_size = true", ["hand_size", "from 1 to 10"]),
        ("rounds = '1.000'", ["rounds", "whole number"]),
        ("rounds = 1,000", ["rounds", "whole number"]),
        ("rounds = 1.000", ["rounds", "whole number"]),
        ("rounds = 1.5", ["rounds", "whole number"]),
        ("rounds = 1e999", ["rounds", "whole number"]),
        ("rounds = 1._0", ["rounds", "whole number"]),
        ("Force-Play = false", ["force_play is set twice"]),
        ("[rules]", ["under no heading"]),
        ("stacking: true", ["key = value"]),
        ('deck = "printed', ["key = value"]),
    ],
)
def test_a_mistake_names_the_file_the_line_and_the_cure(tmp_path, line, words):
    with pytest.raises(UnoflipError) as refusal:
        rules_in(tmp_path, CLEAN + line)
    for word in ["house.toml, line 6", *words]:
        assert word in str(refusal.value)


@pytest.mark.parametrize("source", ["missing.toml", "x" * 5000 + ".toml", "~no-such-user/a", "."])
def test_an_unreadable_file_is_one_sentence(source):
    with pytest.raises(UnoflipError, match="Can't read"):
        options_from(source, paths.home())


def test_flags_override_the_file(tmp_path, capsys):
    rules_in(tmp_path, CLEAN)
    flags = ["--rules", str(tmp_path / "house.toml"), "--rule", "Jump-In=no", "--target", "50"]
    assert printed(capsys, *flags) == structs.replace(MEANT, jump_in=False, target=50)


def test_a_bad_flag_is_wrong_usage(capsys):
    assert run(["rules", "--rules", "prty"]) == 2
    assert "did you mean party?" in capsys.readouterr().err


@pytest.mark.parametrize("rules", [MEANT, Rules(rounds=3), Rules(scoring="single")])
def test_saved_rules_become_the_usual_ones(capsys, rules):
    assert usual_rules(paths.home()) == STANDARD
    save_rules(paths.home(), rules)
    assert usual_rules(paths.home()) == printed(capsys) == rules
    assert printed(capsys, "--rules", "standard") == STANDARD


def test_rounds_imply_lowest_scoring_with_saved_rules_too(capsys):
    save_rules(paths.home(), MEANT)
    assert printed(capsys, "--rounds", "2").scoring == "lowest"


def test_asking_for_saved_rules_that_are_not_there_says_how_to_save_them():
    with pytest.raises(UnoflipError, match="save them in a lobby"):
        options_from("saved", paths.home())


def test_choosing_a_preset_keeps_the_length_of_the_match():
    assert with_option(MEANT, "preset", "Mattel") == structs.replace(PRESETS["mattel"], target=300)


@pytest.mark.skipif(os.name != "posix", reason="links need a privilege on Windows")
def test_writing_keeps_a_link_and_a_pipe(tmp_path):
    link, pipe = tmp_path / "link", tmp_path / "pipe"
    link.symlink_to(tmp_path / "real")
    write_text(link, "text")
    assert link.is_symlink() and (tmp_path / "real").read_bytes() == b"text"
    os.mkfifo(pipe)
    reader = os.open(pipe, os.O_RDONLY | os.O_NONBLOCK)
    write_text(pipe, "text")
    assert os.read(reader, 10) == b"text"
    os.close(reader)


def test_spaces_in_a_key_are_understood(tmp_path):
    path = tmp_path / "rules.toml"
    path.write_text("Hand size = 5\n", encoding="utf-8")
    assert options_from(str(path), paths.home()) == {"hand_size": 5}


@pytest.mark.parametrize(
    "text",
    ["a." * 15_000 + "a=1", f"[{'a.' * 15_000}a]", "a.b = 1\n" * 300, "#" * 300_000],
    ids=["key", "heading", "lines", "size"],
)
def test_a_file_past_a_limit_is_refused_unparsed(tmp_path, monkeypatch, text):
    monkeypatch.setattr("tomllib.loads", None)
    (path := tmp_path / "rules.toml").write_text(text, encoding="utf-8")
    with pytest.raises(UnoflipError, match="the limit is"):
        options_from(str(path), tmp_path)


def test_comments_count_towards_no_limit_but_the_size(tmp_path):
    text = f"# {'.' * 5000}\n" + "  # more\n\n" * 500 + f"stacking = true  # {'.' * 5000}\n"
    (path := tmp_path / "rules.toml").write_text(text, encoding="utf-8")
    assert options_from(str(path), tmp_path) == {"stacking": True}


def test_cross_stacking_and_stacking_follow_each_other(capsys):
    crossed = with_option(STANDARD, "cross stacking", "on")
    assert crossed.stacking and with_option(crossed, "stacking", "off") == STANDARD
    save_rules(paths.home(), crossed)
    assert run(["rules", "--json", "--rule", "stacking=off"]) == 0
    assert Rules(**json.loads(capsys.readouterr().out)) == STANDARD


def test_saved_rules_name_a_later_option_only_if_it_is_used():
    rules = Rules(draw_color_limit=4, uno_penalty=0)
    text = save_rules(paths.home(), rules).read_text(encoding="utf-8")
    assert usual_rules(paths.home()) == rules and "partners" not in text


def test_a_preset_keeps_the_partners():
    assert with_option(Rules(partners=True), "preset", "party").partners

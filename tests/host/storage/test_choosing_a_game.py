"""What `unoflip admin` says when it finds no saved game to work on."""

from unoflip_host.model.schema import Config
from unoflip_host.runtime.hosting import new_game
from unoflip_net.cli import run
from unoflip_net.engine.rules import Rules


def test_with_nothing_saved_it_says_so(capsys):
    assert run(["admin", "export"]) == 1
    assert "There is no saved game." in capsys.readouterr().err


def test_a_saved_solo_game_is_not_said_to_be_missing(capsys):
    file, game = new_game(Config(title="Solo", rules=Rules(), solo=True))
    file.replace(game)
    assert run(["admin", "export", "--game", file.id]) == 1
    assert "Only solo games were found" in capsys.readouterr().err

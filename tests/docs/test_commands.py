"""The reference of commands and flags is written by a script, and must be current."""

from scripts.make_commands import PAGE, page_text


def test_the_page_is_current():
    advice = "docs/reference/commands.md is out of date. Run: python -m scripts.make_commands"
    assert PAGE.read_text(encoding="utf-8") == page_text(), advice


def test_the_page_does_not_depend_on_the_terminal(monkeypatch):
    monkeypatch.setenv("COLUMNS", "40")
    narrow = page_text()
    monkeypatch.setenv("COLUMNS", "200")
    assert page_text() == narrow


def test_subcommands_are_listed_and_hidden_things_are_not():
    text = page_text()
    assert "### unoflip admin correct" in text
    assert "unoflip gateway" not in text
    assert "--owned" not in text

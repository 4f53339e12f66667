import pytest
from msgspec import structs

from unoflip_net.cli import run
from unoflip_net.engine.cards import KIND_POINTS, NUMBERS, spoken
from unoflip_net.engine.rules import STANDARD, Rules
from unoflip_net.option_words import option_label
from unoflip_net.rulebook import describe_differences, explain_rules

OTHER_VALUES = {
    "deck": "printed",
    "hand_size": 1,
    "wild_draw_two": "free",
    "wild_draw_color": "enforced",
    "draw_color_guilt": "color",
    "scoring": "single",
    "target": 200,
    "rounds": 3,
    "draw_color_limit": 5,
    "uno_penalty": 0,
}


def text_of(rules):
    return " ".join(" ".join([heading, *lines]) for heading, lines in explain_rules(rules))


@pytest.mark.parametrize("option", Rules.__struct_fields__)
def test_every_option_has_a_sentence_that_follows_its_value(option):
    value = OTHER_VALUES.get(option, not getattr(STANDARD, option))
    rules = structs.replace(STANDARD, **{option: value})
    *implied, sentence = describe_differences(rules)
    assert len(implied) == (1 if option == "cross_stacking" else 0)
    assert sentence in text_of(rules)
    assert sentence not in text_of(STANDARD)
    assert text_of(rules).isascii()


def test_options_without_effect_are_not_mentioned():
    assert describe_differences(STANDARD) == []
    assert "200" not in text_of(Rules(target=200, rounds=3))
    assert "3 rounds" not in text_of(Rules(scoring="single", rounds=3))


def test_every_card_is_listed_with_its_points():
    for kind in KIND_POINTS.keys() - set(NUMBERS):
        assert f"{spoken(kind).capitalize()} ({KIND_POINTS[kind]} points)" in text_of(STANDARD)


def test_the_command_prints_the_rulebook(capsys):
    assert run(["rules", "--rules", "party"]) == 0
    printed = " ".join(capsys.readouterr().out.split())
    for words in (
        "The goal Be the first to play all your cards.",
        "The match ends when somebody reaches 500.",
        "Wild draw color (60 points)",
        "A wild draw two can be played as a bluff, and challenged.",
        "a 7 swaps your hand with another",
    ):
        assert words in printed
    assert "can't be stacked" not in printed


def test_every_option_has_a_label_of_its_own_for_the_editors():
    labels = {option_label(option) for option in Rules.__struct_fields__}
    assert len(labels) == len(Rules.__struct_fields__)

from collections import Counter

import pytest
from msgspec import structs

from unoflip_client.model.learning.lesson import FOR_SCREEN, FORGOT_UNO, OFF_SCRIPT, Lesson
from unoflip_client.model.learning.offer import offers_lesson
from unoflip_client.model.learning.script import STEPS, stacked_deck
from unoflip_client.model.plan import Applicant, Hosting, Plan
from unoflip_client.model.play.moves import forced_action
from unoflip_client.model.play.narration import narrate
from unoflip_net.engine.actions import Action
from unoflip_net.engine.cards import COLOR_OF, KIND_POINTS, SIDES, SYMBOLS, WILDS, side_faces
from unoflip_net.errors import UnoflipError
from unoflip_net.records import play_back
from unoflip_protocol.messages.requests import Move
from unoflip_protocol.messages.updates import TableUpdate
from unoflip_protocol.wire.vetting import vet


def steps(name="Ann"):
    """The lesson at each of its steps, with the news since the step before."""
    lesson = Lesson(name, FOR_SCREEN)
    news = lesson.begin(pace=0)
    while not lesson.is_over:
        yield lesson, news
        news = lesson.answer(Move(1, 0, lesson.coaching.move))
        while lesson.others_are_due:
            assert lesson.coaching is None
            news += lesson.move_another()
    yield lesson, news


def tables(news):
    return [update for update in news if isinstance(update, TableUpdate)]


def test_the_deck_is_a_real_one_and_the_round_a_legal_record():
    for place, side in enumerate(SIDES):
        assert Counter(card[place] for card in stacked_deck()) == Counter(side_faces(side))
    *_, (_, news) = steps()
    *_, (game, _) = play_back(news[-1].record)
    assert game.state.winner == 0


def test_every_other_move_is_explained_and_changes_nothing():
    for lesson, news in steps():
        (*_, table), coaching = tables(news), lesson.coaching
        vet(table)
        assert forced_action(table.view) is None  # it would go by unexplained
        for action in table.view.actions:
            for tried in {action, structs.replace(action, uno=False)} - {coaching.move}:
                with pytest.raises(UnoflipError) as refusal:
                    lesson.answer(Move(1, table.prompt, tried))
                forgot = coaching.move.uno and tried.card == coaching.move.card
                assert str(refusal.value).startswith(FORGOT_UNO if forgot else OFF_SCRIPT)
        with pytest.raises(UnoflipError, match=r"Nobody else has forgotten|round is over"):
            lesson.answer(Move(1, table.prompt, Action("catch")))
        assert lesson.coaching == coaching


def test_what_the_coach_says_is_so():
    views, told, texts = {}, {}, {}
    for title, (lesson, news) in zip([*(s.title for s in STEPS), "Scoring"], steps(), strict=True):
        views[title], texts[title] = tables(news)[-1].view, lesson.coaching.text
        told[title] = " ".join(str(line) for table in tables(news) for line in narrate(table))

    def colors(title):
        return Counter(COLOR_OF[card.face] for card in views[title].hand)

    for title in ("Matching a colour", "Matching a number", "Drawing", "Going out"):
        assert views[title].top in texts[title].lower()
    assert not colors("Matching a number")["blue"] and not views["Drawing"].plays
    assert colors("A wild").most_common(2) == [("green", 3), ("yellow", 2)]
    assert "Bo loses the turn" in told["The backs"]
    assert "teal 7" in views["The backs"].seats[1].backs
    assert "counter-clockwise. Cy plays" in told["The Flip"]
    assert "teal 9. Cy calls UNO! Bo plays wild draw color, naming pink" in told["A challenge"]
    assert "on teal 9: teal 7. It was a bluff. Bo draws" in told["UNO"]
    assert (views["UNO"].color, views["UNO"].seats[2].count) == ("pink", 1)
    assert "Cy draws 5 cards. Cy loses the turn. Bo plays pink 8." in told["Going out"]
    assert told["Scoring"].endswith("for 114 points.") and "114 points" in texts["Scoring"]
    for kinds in SYMBOLS, WILDS:
        points = [KIND_POINTS[kind] for side in SIDES for kind in kinds[side]]
        assert f"{min(points)} to {max(points)}" in texts["Scoring"]


def test_nobody_else_has_the_learners_name():
    _, news = next(steps("bo"))
    assert [player.name for player in news[-1].players] == ["bo", "Cy", "Dee"]


@pytest.mark.parametrize(
    ("start", "solo", "offered"),
    [("home", False, True), ("host", True, True), ("host", False, False), ("join", False, False)],
)
def test_it_is_offered_at_a_first_launch_where_nobody_waits(start, solo, offered):
    plan = Plan(start, Applicant("Ann"), Hosting(solo=solo))
    assert not offers_lesson(plan)
    plan.ask_name = True
    assert offers_lesson(plan) == offered

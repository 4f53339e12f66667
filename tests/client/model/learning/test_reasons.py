"""Each sentence is read back, and checked against the real cards by trying the move."""

import re
from collections import Counter
from random import Random

import pytest
from msgspec import structs

from tests.support.clients.told import NAMES, told
from tests.support.positions import position
from tests.support.random_play import random_move
from unoflip_client.model.learning.phrases import hint_text, move_text
from unoflip_client.model.learning.reasons import SMALL_LEAD, reason_for
from unoflip_client.model.play.challenges import evidence
from unoflip_client.screens.toolkit.canvas import wrap
from unoflip_net.bots import built_in
from unoflip_net.bots.hard.reasoning import Reasoner
from unoflip_net.engine.actions import ACCEPT, CATCH, CHALLENGE, DRAW, PASS, UNO
from unoflip_net.engine.cards import COLOR_OF, KIND_OF, matching, spoken
from unoflip_net.engine.events import visible_to
from unoflip_net.engine.legality import would_bluff
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import PRESETS, Rules

ROUNDS = 45
WHO = r"(Ann|Bo|Cy Young|Di)"
SEAT = rf"{WHO} \((\d+) cards?\)"
ARTICLE = "(?:an(?= [aeiou8])|a(?! [aeiou8]))"


class Case:
    def __init__(self, game, seat, verdict, sentence):
        self.game, self.seat, self.view, self.sentence = game, seat, game.view(seat), sentence
        self.action, self.alternative = verdict.action, verdict.alternative
        self.verdict = verdict
        self.face = self.action.card is not None and self.view.face(self.action.card)
        self.kept = [card.face for card in self.view.hand if card.id != self.action.card]
        self.after = self.trying(self.action)

    def trying(self, action):
        """The state after it. A penalty is challenged, unless the sentence warns of answers."""
        twin = self.game.copy(list)
        twin.apply(self.seat, action)
        if twin.state.phase == "answer":
            warned = action != self.action or "That fails" in self.sentence
            if action == self.action and "is challenged" in self.sentence:
                assert twin.state.bluffed, self.sentence
            if warned or CHALLENGE in twin.legal_actions(twin.turn):
                twin.apply(twin.turn, ACCEPT if warned else CHALLENGE)
        if action == self.action:
            self.twin = twin
        if action == DRAW and PASS in twin.legal_actions(self.seat):
            twin.apply(self.seat, PASS)
        return twin.state

    def holds(self, name, state=None):
        return list((state or self.game.state).faces(NAMES.index(name)))

    def can_play(self, name, state):
        return not matching(state.top, state.color).isdisjoint(self.holds(name, state))

    def colored(self, color):
        return sum(COLOR_OF[face] == color for face in self.kept)

    def kinds(self, kind):
        return {c.face for c in self.view.hand if spoken(KIND_OF[c.face]) == kind}

    def swaps(self, mine, theirs):
        counts = len(self.after.hands[self.action.target]), len(self.after.hands[self.seat])
        return counts == (int(mine), int(theirs))

    def suspects(self, name, held):
        p = self.view.penalty
        words = evidence(self.view.rules, p.kind, p.top_before, p.color_before)
        return (NAMES[p.seat], str(words)) == (name, held) and self.action == CHALLENGE

    def lacks(self, faces, color, kind):
        """Whether these are just what would fit, and none of the faces is one of them."""
        wanted = {
            face
            for face in COLOR_OF
            if COLOR_OF[face] in (color, None) or spoken(KIND_OF[face]) == kind
        }
        return wanted == matching(self.view.top, self.view.color) and wanted.isdisjoint(faces)

    def fits_alone(self, only):
        return not only or {play.card for play in self.view.plays} == {self.action.card}

    def is_alternative(self, words):
        other = self.alternative
        if words.startswith("naming "):
            return words == f"naming {other.color}"
        if words.startswith(("playing several", "playing it alone")):
            return other.more == ("several" in words) != self.action.more
        if words.startswith("swapping "):
            return words == f"swapping with {NAMES[other.target]}"
        if other.card is None:
            return words.startswith(other.do[:-1])
        return words.removeprefix("playing ") == spoken(self.view.face(other.card))

    def draws_until_it_fits(self):
        twin = self.game.copy(list)
        twin.apply(self.seat, DRAW)
        return twin.view(self.seat).plays or not twin.view(self.seat).draw_pile

    def may_play_what_fits(self):
        twin = self.game.copy(list)
        twin.apply(self.seat, DRAW)
        view = twin.view(self.seat)
        return bool(view.plays) == (view.face(view.drawn) in matching(view.top, view.color))


def goes_out(game, seat):
    if game.over or (game.turn != seat and game.state.phase != "answer"):
        return game.state.winner == seat
    mine = game.turn == seat
    for action in game.view(seat).plays if mine else [ACCEPT]:
        twin = game.copy(list)
        twin.apply(twin.turn, action)
        if goes_out(twin, seat):
            return True
    return False


def said(faces):
    return list(map(spoken, faces))


FACTS = {
    r"You have no (\w+) card(?:, no (.*))? and no wild": lambda c, color, kind: c.lacks(
        c.kept, color, kind
    ),
    "If the new card fits": Case.may_play_what_fits,
    "You get new cards until": Case.draws_until_it_fits,
    rf"Your new (.*) doesn't fit: it isn't (\w+)(?:, {ARTICLE} (.*))? or a wild": (
        lambda c, face, color, kind: (
            spoken(c.view.face(c.view.drawn)) == face
            and c.lacks([c.view.face(c.view.drawn)], color, kind)
        )
    ),
    "You can't play (.*) while you have": lambda c, face: (
        would_bluff(c.game.state, c.seat, face.replace(" ", "_")) and not c.view.plays
    ),
    "Your new card fits, and at this table": lambda c: PASS not in c.view.actions,
    r"You have no (.*) to pass it on with, so you must take (\d+)": lambda c, kind, count: (
        spoken(c.view.penalty.kind) == kind
        and not c.kinds(kind)
        and c.view.penalty.count == int(count)
    ),
    "You have one card left": lambda c: len(c.view.hand) == 1 and UNO in c.view.actions,
    f"{WHO} has not called UNO": lambda c, who: (
        CATCH in c.view.actions and len(c.holds(who, c.after)) == len(c.holds(who)) + 2
    ),
    "It is the same as the top": lambda c: c.face == c.view.top and not c.view.my_turn,
    "It is your last card": lambda c: c.after.winner == c.seat,
    f"{WHO} may have had (.*)": Case.suspects,
    "If so, you draw nothing": lambda c: (
        not c.game.state.bluffed or len(c.after.hands[c.seat]) == len(c.view.hand)
    ),
    "A wrong challenge costs you 2": lambda c: CHALLENGE in c.view.actions,
    "You go again, and can play all": lambda c: goes_out(c.twin, c.seat),
    "You go again, and have a card": lambda c: c.after.turn == c.seat and c.twin.view(c.seat).plays,
    f"You go again, instead of {SEAT}": lambda c, who, _: (
        (c.after.turn, c.trying(c.alternative).turn) == (c.seat, NAMES.index(who))
    ),
    "It gives you another turn|Then you go again": lambda c: c.after.turn == c.seat,
    f"You draw nothing, and it all goes on to {SEAT}": lambda c, who, _: (
        NAMES[c.after.turn] == who and c.after.penalty.count > c.view.penalty.count
    ),
    r"(?:(Only) this card|It) fits, because it is (\w+)": lambda c, only, color: (
        COLOR_OF[c.face] == c.view.color == color and c.fits_alone(only)
    ),
    rf"(?:(Only) this card|It) fits: {ARTICLE} (.*) goes on": lambda c, only, kind: (
        spoken(KIND_OF[c.face]) == spoken(KIND_OF[c.view.top]) == kind and c.fits_alone(only)
    ),
    "(Only) this card fits$": Case.fits_alone,
    "A wild fits on any card": lambda c: COLOR_OF[c.face] is None,
    "Then play goes the other way": lambda c: c.after.step == -c.game.state.step,
    "Then every card turns over": lambda c: c.after.side != c.game.state.side,
    r"The colour changes to (\w+)": lambda c, color: c.view.color != c.after.color == color,
    r"You will have (\d+) cards? left": lambda c, count: len(c.after.hands[c.seat]) == int(count),
    r"You give away (\d+) cards?, and get (\d+) back": Case.swaps,
    f"Playing your 7 would make you swap hands with {SEAT}": lambda c, who, count: (
        NAMES[c.alternative.target] == who
        and len(c.trying(c.alternative).hands[c.seat]) == int(count)
    ),
    "It saves your (.*) for (?:later|when)": lambda c, face: face in said(c.kept),
    r"It saves your (\w+ (.*)), which can help you change": lambda c, face, kind: (
        face in said(c.kept) and len(c.kinds(kind)) > 1
    ),
    f"Your (.*) would be a bluff, and {WHO}": lambda c, face, who: (
        would_bluff(c.game.state, c.seat, face.replace(" ", "_")) and NAMES[c.view.next_seat] == who
    ),
    r"The colour will be (\w+), and you have (\d+) \1": lambda c, color, count: (
        c.after.color == color and c.colored(color) == int(count)
    ),
    r"It is your only (\w+) card": lambda c, color: (
        COLOR_OF[c.face] == color and not c.colored(color)
    ),
    "You have another just like it": lambda c: c.face in c.kept,
    f"You have {ARTICLE} (.*) in another colour": lambda c, kind: c.kinds(kind) > {c.face},
    f"{SEAT} (?:misses|(must draw) and miss) a turn": lambda c, who, count, draws: (
        NAMES[c.view.next_seat] == who != NAMES[c.after.turn]
        and (len(c.holds(who, c.after)) > int(count)) == bool(draws)
    ),
    "That fails if it is (stacked on)?": lambda c, stacked: c.view.rules.stacking or not stacked,
    f"The turn goes to {SEAT} instead of {SEAT}": lambda c, ours, _, theirs, __: (
        (NAMES[c.after.turn], NAMES[c.trying(c.alternative).turn]) == (ours, theirs)
    ),
    f"One of your cards turns into {ARTICLE} (.*)": lambda c, face: (
        face in said(c.after.faces(c.seat))
    ),
    "A Flip would take away your (.*)": lambda c, face: face in said([*c.kept, c.face or ""]),
    r"You have (\d) colours left and no wild": lambda c, count: (
        len(colors := {COLOR_OF[face] for face in c.kept}) == int(count) and None not in colors
    ),
    f"A Flip would give {SEAT} {ARTICLE} (.*)": lambda c, who, _, face: (
        face in said(c.holds(who, c.trying(c.alternative)))
    ),
    f"After a Flip, {SEAT} would have": lambda c, who, _: c.can_play(who, c.trying(c.alternative)),
    "After the Flip, one of your cards": lambda c: c.can_play(NAMES[c.seat], c.after),
    "It turns to the dark side": lambda c: (c.view.side, c.after.side) == ("light", 1),
    "Either is fine: this, or (.*)": lambda c, other: (
        c.is_alternative(other) and c.verdict.lead < SMALL_LEAD
    ),
    "It seems better than (.*)": lambda c, other: (
        c.is_alternative(other) and c.verdict.lead >= SMALL_LEAD
    ),
}
# These come up only under the later house rules.
HOUSE_FACTS = {
    r"You can get rid of (\d) cards": lambda c, count: (
        c.action.more
        and [KIND_OF[face] for face in c.kept].count(KIND_OF[c.face]) + 1 == int(count)
    ),
    r"All your cards are (\d)s": lambda c, kind: (
        c.action.more and {KIND_OF[f] for f in c.kept} == {kind}
    ),
    r"You said that another (\d)": lambda c, kind: c.view.more and KIND_OF[c.face] == kind,
    "Your last card must be a number, so use": lambda c: not KIND_OF[c.face].isdigit(),
    "Your last card must be a number, and": lambda c: (
        len(c.kept) == 1 and not KIND_OF[c.kept[0]].isdigit()
    ),
    r"You can't pass it on, so you must take (\d+)": lambda c, count: (
        not c.view.plays and c.view.penalty.count == int(count)
    ),
    f"The turn goes to your partner, {SEAT}": lambda c, who, _: (
        c.after.turn == c.view.partner == NAMES.index(who)
    ),
    f"A Flip gives your partner {ARTICLE} (.*)": lambda c, face: (
        face in said(c.after.faces(c.view.partner))
    ),
}
HOUSE_RULES = Rules(partners=True, same_number=True, cross_stacking=True, number_finish=True)
# Each gives whether the thing is so after the move, and after its alternative.
ESTIMATES = {
    f"{SEAT} may (?:find .* harder to match|be stuck now)": lambda c, who, _: (
        c.can_play(who, c.after),
        c.can_play(who, c.trying(c.alternative)),
    ),
    rf"{SEAT} seems less likely to have (\w+) than (\w+)": lambda c, who, _, *colors: [
        color in map(COLOR_OF.get, c.holds(who)) for color in colors
    ],
    r"Your partner seems more likely to have (\w+) than (\w+)": lambda c, *colors: [
        color not in map(COLOR_OF.get, c.game.state.faces(c.view.partner)) for color in colors
    ],
    f"{WHO} probably played fair": lambda c, _: (c.game.state.bluffed, not c.game.state.bluffed),
}
# The longest names, in letters and in wide characters.
LONG_NAMES = ("Maximiliana Featherstone", "小" * 24)


def cases(rounds):
    """Under every preset and the house rules, with players who half the time do as hard does."""
    tables = [(list(PRESETS.values())[n % 3], 2 + n // 3 % 3) for n in range(rounds)]
    tables += [(structs.replace(HOUSE_RULES, seven_swap=n % 2 == 0), 4) for n in range(rounds // 3)]
    for seed, (rules, players) in enumerate(tables):
        rng = Random(seed)
        game = Round.deal(rules, players, 0, rng)
        events = game.opening_events
        bots = [(Reasoner(), built_in("hard", rng)) for _ in range(players)]
        while not game.over:
            for seat, pair in enumerate(bots):
                for bot in pair:
                    bot.observe(game.view(seat), visible_to(events, seat))
            seat, action = random_move(game, rng)
            update, (reasoner, hard) = told(game, seat), bots[seat]
            verdict = reasoner.judge(update.view)
            assert verdict.action == hard.choose(update.view)
            yield Case(game, seat, verdict, reason_for(update, verdict))
            events = game.apply(seat, rng.choice([action, verdict.action]))


def lines_of_hint(update, verdict):
    text = hint_text(move_text(update, verdict.action), reason_for(update, verdict))
    return len(wrap(text, 38))


def test_every_reason_is_true_and_short_and_estimates_are_mostly_right():
    heard, outcomes, lengths = Counter(), Counter(), Counter()
    facts = FACTS | HOUSE_FACTS
    for case in cases(ROUNDS):
        for name, count in re.findall(SEAT, case.sentence):
            assert len(case.holds(name)) == int(count), case.sentence
        for sentence in case.sentence.removesuffix(".").split(". "):
            pattern, words = next(
                (pattern, found.groups())
                for pattern in facts | ESTIMATES
                if (found := re.match(pattern, sentence))
            )
            heard[pattern] += 1
            if pattern in facts:
                assert facts[pattern](case, *words), (case.sentence, case.view)
            else:
                outcomes[tuple(ESTIMATES[pattern](case, *words))] += 1
        lengths[lines_of_hint(told(case.game, case.seat), case.verdict)] += 1
    assert len(heard) > 0.9 * len(facts | ESTIMATES)
    assert outcomes[False, True] > 2 * outcomes[True, False] > 0
    assert max(lengths) <= 4 and lengths[4] < lengths.total() / 50


def test_the_longest_names_leave_a_hint_within_four_lines():
    for case in cases(6):
        update = told(case.game, case.seat)
        for name in LONG_NAMES:
            players = [structs.replace(player, name=name) for player in update.players]
            assert lines_of_hint(structs.replace(update, players=players), case.verdict) <= 4


@pytest.mark.parametrize(
    ("hand", "draw", "reason"),
    [
        ("blue 1, green 2", "red 1", "You have no red card, no 3 and no wild. If the new card"),
        ("blue 3, green 2, green 4", "red 1", "Only this card fits: a 3 goes on a 3. The colour"),
        ("red 1, red 2, blue 8", "red 4", "Either is fine: this, or red "),
        ("blue 1, green 2", None, "Nothing fits, and there are no cards left to draw."),
        ("red 1, green 2, green 4", None, "It fits, and there are no cards left to draw."),
    ],
)
def test_a_plain_position_gets_a_useful_reason(hand, draw, reason):
    update = told(position("red 3", [hand, "yellow 5, yellow 6, yellow 7"], draw=draw), 0)
    assert reason_for(update, Reasoner().judge(update.view)).startswith(reason)

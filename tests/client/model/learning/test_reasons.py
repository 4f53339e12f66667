"""Each sentence is read back, and checked against the real cards by trying the move."""

import re
from collections import Counter
from random import Random

from tests.support.clients.told import NAMES, told
from tests.support.random_play import random_move
from unoflip_client.model.learning.reasons import THEMES, reason_for
from unoflip_client.model.play.challenges import evidence
from unoflip_net.bots import built_in
from unoflip_net.bots.hard.reasoning import Reasoner
from unoflip_net.engine.actions import ACCEPT, CATCH, CHALLENGE, DRAW, PASS, UNO
from unoflip_net.engine.cards import COLOR_OF, KIND_OF, matching, spoken
from unoflip_net.engine.events import visible_to
from unoflip_net.engine.legality import would_bluff
from unoflip_net.engine.round import Round
from unoflip_net.engine.rules import PRESETS

ROUNDS = 45
WHO = r"(Ann|Bo|Cy Young|Di)"
SEAT = rf"{WHO} \((\d+) cards?\)"
ARTICLE = "(?:an(?= [aeiou8])|a(?! [aeiou8]))"


class Case:
    def __init__(self, game, seat, verdict, sentence):
        self.game, self.seat, self.view, self.sentence = game, seat, game.view(seat), sentence
        self.action, self.alternative = verdict.action, verdict.alternative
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

    def swaps(self, action, mine, theirs, name):
        state = self.trying(action)
        counts = len(self.holds(name, state)), len(state.hands[self.seat])
        return counts == (int(mine), int(theirs))

    def suspects(self, name, held):
        p = self.view.penalty
        words = evidence(self.view.rules, p.kind, p.top_before, p.color_before)
        return (NAMES[p.seat], str(words)) == (name, held) and CHALLENGE in self.view.actions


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
    "None of your cards fits": lambda c: not c.view.plays,
    "The card that you drew can't": lambda c: c.view.drawn is not None and not c.view.plays,
    "The rules leave you no other": lambda c: len({(a.do, a.color) for a in c.view.actions}) == 1,
    "You have one card left": lambda c: len(c.view.hand) == 1 and UNO in c.view.actions,
    f"{WHO} has not called UNO": lambda c, who: (
        CATCH in c.view.actions and len(c.holds(who, c.after)) == len(c.holds(who)) + 2
    ),
    "It is the twin": lambda c: c.face == c.view.top and not c.view.my_turn,
    "It is your last card": lambda c: c.after.winner == c.seat,
    f"{WHO} may well have held (.*), which": Case.suspects,
    f"Too little suggests that {WHO} held (.*), and": Case.suspects,
    "You go again, and can play out": lambda c: goes_out(c.twin, c.seat),
    "You go again, with a card": lambda c: c.after.turn == c.seat and c.twin.view(c.seat).plays,
    f"You go again, instead of {SEAT}": lambda c, who, _: (
        (c.after.turn, c.trying(c.alternative).turn) == (c.seat, NAMES.index(who))
    ),
    "It gives you another turn": lambda c: c.after.turn == c.seat,
    f"It passes the whole penalty on to {SEAT}": lambda c, who, _: (
        NAMES[c.after.turn] == who and c.after.penalty.count > c.view.penalty.count
    ),
    r"It gets rid of a card, where (draw|pass)ing": lambda c, verb: (
        len(c.after.hands[c.seat]) == len(c.view.hand) - 1 and c.alternative.do == verb
    ),
    rf"It swaps your (\d+) other cards? for the (\d+) that {WHO}": lambda c, *words: c.swaps(
        c.action, *words
    ),
    rf"Playing .* would swap your (\d+) other cards? for the (\d+) that {WHO}": lambda c, *words: (
        c.swaps(c.alternative, *words)
    ),
    "It saves your (.*) for (?:later|when)": lambda c, face: face in said(c.kept),
    f"Your (.*) would be a bluff, which {WHO}": lambda c, face, who: (
        would_bluff(c.game.state, c.seat, face.replace(" ", "_")) and NAMES[c.view.next_seat] == who
    ),
    r"It leaves (\w+) in play, and you still hold (\d+) \1": lambda c, color, count: (
        c.after.color == color and c.colored(color) == int(count)
    ),
    r"It is your only (\w+) card": lambda c, color: (
        COLOR_OF[c.face] == color and not c.colored(color)
    ),
    "You hold two of them": lambda c: c.face in c.kept,
    f"You hold {ARTICLE} (.*) in another colour": lambda c, kind: c.kinds(kind) > {c.face},
    "It keeps your (.*) in each colour": lambda c, kind: len(c.kinds(kind) - {c.face}) > 1,
    "By the bot's count more (.*)s than (.*)s are": lambda c, ours, theirs: (
        c.face in c.kinds(ours)
        and c.view.face(c.alternative.card) in c.kinds(theirs) - c.kinds(ours)
    ),
    f"It makes {SEAT} (draw and )?lose the turn": lambda c, who, count, draws: (
        NAMES[c.view.next_seat] == who != NAMES[c.after.turn]
        and (len(c.holds(who, c.after)) > int(count)) == bool(draws)
    ),
    f"The turn goes to {SEAT} instead of {SEAT}": lambda c, ours, _, theirs, __: (
        (NAMES[c.after.turn], NAMES[c.trying(c.alternative).turn]) == (ours, theirs)
    ),
    "It turns up the (.*) on the other side": lambda c, face: face in said(c.after.faces(c.seat)),
    "A Flip would turn over your (.*)\\.": lambda c, face: face in said([*c.kept, c.face or ""]),
    r"Your other cards are in (\d) colours, with no wild": lambda c, count: (
        len(colors := {COLOR_OF[face] for face in c.kept}) == int(count) and None not in colors
    ),
    f"A Flip would give {SEAT} {ARTICLE} (.*), as": lambda c, who, _, face: (
        face in said(c.holds(who, c.trying(c.alternative)))
    ),
    f"After a Flip, {SEAT} would have": lambda c, who, _: c.can_play(who, c.trying(c.alternative)),
    "The other side of your hand has a card": lambda c: c.can_play(NAMES[c.seat], c.after),
    "It turns every hand to the dark side": lambda c: (c.view.side, c.after.side) == ("light", 1),
    "There is nothing to choose|No one thing decides": lambda c: c.alternative in c.view.actions,
}
# Each gives whether the thing is so after the move, and after its alternative.
ESTIMATES = {
    f"{SEAT} seems less likely to be able to play": lambda c, who, _: (
        c.can_play(who, c.after),
        c.can_play(who, c.trying(c.alternative)),
    ),
    rf"{SEAT} seems less likely to hold (\w+) than (\w+)": lambda c, who, _, *colors: [
        color in map(COLOR_OF.get, c.holds(who)) for color in colors
    ],
}


def cases(rounds):
    """Under every preset, with 2 to 4 players who half the time do as hard does."""
    for seed in range(rounds):
        rng, players = Random(seed), 2 + seed // 3 % 3
        game = Round.deal(list(PRESETS.values())[seed % 3], players, 0, rng)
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


def test_every_reason_is_true_and_estimates_are_right_more_often_than_not():
    heard, outcomes = Counter(), Counter()
    for case in cases(ROUNDS):
        pattern, words = next(
            (pattern, found.groups())
            for pattern in FACTS | ESTIMATES
            if (found := re.match(pattern, case.sentence))
        )
        heard[pattern] += 1
        for name, count in re.findall(SEAT, case.sentence):
            assert len(case.holds(name)) == int(count), case.sentence
        if pattern in FACTS:
            assert FACTS[pattern](case, *words), (case.sentence, case.view)
        else:
            outcomes[tuple(ESTIMATES[pattern](case, *words))] += 1
    assert len(heard) > len(THEMES)
    assert outcomes[False, True] > 2 * outcomes[True, False] > 0

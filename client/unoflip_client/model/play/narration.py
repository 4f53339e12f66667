"""What has just happened at a table, in sentences: for the log, plain mode and replays."""

from collections.abc import Iterable
from typing import NamedTuple

from unoflip_client.model.play.challenges import Challenge, challenge_in
from unoflip_client.model.sentences import (
    Text,
    card_name,
    card_names,
    color_name,
    fill,
    join,
    player_name,
)
from unoflip_net.engine import events as ev
from unoflip_net.engine.cards import COLOR_OF, Face
from unoflip_net.engine.scoring import scoring_of
from unoflip_net.text import counted, in_sentence
from unoflip_protocol.messages.updates import TableUpdate


class Forms(NamedTuple):
    """A sentence about a player: as it is said to them, and as it is said of them."""

    to_them: str
    of_them: str


DEALS = Forms("Round {round}. {you} deal.", "Round {round}. {player} deals.")
PLAYS = Forms("{you} play {card}.", "{player} plays {card}.")
PLAYS_WILD = Forms("{you} play {card}, naming {color}.", "{player} plays {card}, naming {color}.")
PLAYS_MORE = Forms(
    "{you} play {card}, with more to come.", "{player} plays {card}, with more to come."
)
JUMPS_IN = Forms("{you} jump in with {card}.", "{player} jumps in with {card}.")
JUMPS_IN_WILD = Forms(
    "{you} jump in with {card}, naming {color}.", "{player} jumps in with {card}, naming {color}."
)
PASSES = Forms("{you} pass.", "{player} passes.")
IS_SKIPPED = Forms("{you} lose the turn.", "{player} loses the turn.")
GOES_AGAIN = Forms("{you} go again.", "{player} goes again.")
NAMES_COLOR = Forms("{you} name {color}.", "{player} names {color}.")
SWAPS = Forms("{you} swap hands with {other}.", "{player} swaps hands with {other}.")
CALLS_UNO = Forms("{you} call UNO!", "{player} calls UNO!")
CATCHES = Forms(
    "{you} catch {other} without an UNO call.", "{player} catches {other} without an UNO call."
)
WINS = Forms("{you} win the round.", "{player} wins the round.")
WINS_POINTS = Forms("{you} win the round, for {points}.", "{player} wins the round, for {points}.")
WINS_AS_PAIR = Forms(
    "{you} go out, and win the round with {partner}.",
    "{player} goes out, and wins the round with {partner}.",
)
WINS_POINTS_AS_PAIR = Forms(
    "{you} go out, and win the round with {partner}, for {points}.",
    "{player} goes out, and wins the round with {partner}, for {points}.",
)
CHALLENGES = Forms("{you} challenge {other}.", "{player} challenges {other}.")
SHOWS = Forms("{you} show the hand: {faces}.", "{player} shows the hand: {faces}.")
HELD = Forms("{you} held {evidence}.", "{player} held {evidence}.")
HELD_CARD = Forms("{you} held {evidence}: {card}.", "{player} held {evidence}: {card}.")

# By the cause of a draw: the sentence for hidden cards, and for cards that the viewer sees.
_DRAWS = {
    "other": (
        Forms("{you} draw {cards}.", "{player} draws {cards}."),
        Forms("{you} draw {cards}: {faces}.", "{player} draws {cards}: {faces}."),
    ),
    "bluff": (
        Forms("{you} draw {cards} for the bluff.", "{player} draws {cards} for the bluff."),
        Forms(
            "{you} draw {cards} for the bluff: {faces}.",
            "{player} draws {cards} for the bluff: {faces}.",
        ),
    ),
    "caught": (
        Forms(
            "{you} draw {cards} for not calling UNO.", "{player} draws {cards} for not calling UNO."
        ),
        Forms(
            "{you} draw {cards} for not calling UNO: {faces}.",
            "{player} draws {cards} for not calling UNO: {faces}.",
        ),
    ),
    "challenge": (
        Forms(
            "{you} draw {cards}, {extra} of them for the challenge.",
            "{player} draws {cards}, {extra} of them for the challenge.",
        ),
        Forms(
            "{you} draw {cards}, {extra} of them for the challenge: {faces}.",
            "{player} draws {cards}, {extra} of them for the challenge: {faces}.",
        ),
    ),
}


class ChallengeStory(NamedTuple):
    opening: Text
    finding: Text
    verdict: Text
    penalty: Text


def narrate(update: TableUpdate, *, stand_in: bool = False) -> list[Text]:
    """A sentence for each event. `stand_in` says that it moved for the viewer."""
    return _Narrator(update, stand_in).sentences()


def challenge_story(challenge: Challenge, update: TableUpdate) -> ChallengeStory:
    """The steps of a challenge, for a front end that shows the cards by itself."""
    return _Narrator(update, stand_in=False).challenge_story(challenge, drawn=())


def called(update: TableUpdate, seat: int) -> str:
    """The name of a seat's player, as it stands in a sentence."""
    return in_sentence(update.players[seat].name)


def faces_text(faces: Iterable[Face]) -> str:
    return str(card_names(faces))


def direction_text(clockwise: bool) -> str:
    return "clockwise" if clockwise else "counter-clockwise"


def speaker_tag(name: str) -> str:
    """What starts a line of chat. The brackets keep it from passing for the game's own words."""
    return f"<{in_sentence(name)}>"


class _Narrator:
    def __init__(self, update: TableUpdate, stand_in: bool) -> None:
        self._update = update
        self._viewer = update.view.seat
        self._stand_in = stand_in

    def sentences(self) -> list[Text]:
        events = self._update.events
        if challenge := challenge_in(self._update):
            return self._challenge_sentences(challenge)
        sentences = []
        if draws := [event for event in events if isinstance(event, ev.DrewForDealer)]:
            sentences.append(self._draw_for_dealer(draws))
        for event, following in zip(events, [*events[1:], None], strict=False):
            if isinstance(event, ev.Drew):
                faces = following.faces if isinstance(following, ev.Received) else ()
                sentences.append(self._draw(event.seat, event.count, event.cause, faces))
            elif sentence := self._sentence(event):
                sentences.append(sentence)
        return sentences

    def challenge_story(self, challenge: Challenge, drawn: tuple[Face, ...]) -> ChallengeStory:
        accused = challenge.accused
        opening = self._about(challenge.challenger, CHALLENGES, other=self._whom(accused))
        if challenge.deciding:
            card = card_name(challenge.deciding)
            finding = self._about(accused, HELD_CARD, evidence=challenge.held, card=card)
        else:
            finding = self._about(accused, HELD, evidence=challenge.held)
        if challenge.bluff:
            verdict, cause = "It was a bluff.", "bluff"
        else:
            verdict, cause = "It was no bluff.", "challenge"
        penalty = self._draw(challenge.loser, challenge.cards, cause, drawn, challenge.extra)
        return ChallengeStory(opening, finding, fill(verdict), penalty)

    def _challenge_sentences(self, challenge: Challenge) -> list[Text]:
        drawn: list[Face] = []
        shown: list[Text] = []
        aftermath: list[Text] = []
        for event in self._update.events:
            sentence = self._sentence(event)
            if isinstance(event, ev.Received):
                drawn += event.faces
            elif sentence and isinstance(event, ev.Shown):
                shown.append(sentence)
            elif sentence:
                aftermath.append(sentence)
        story = self.challenge_story(challenge, tuple(drawn))
        return [story.opening, *shown, story.finding, story.verdict, story.penalty, *aftermath]

    def _draw_for_dealer(self, draws: list[ev.DrewForDealer]) -> Text:
        cards = [join(" ", [self._whom(draw.seat), card_name(draw.face)]) for draw in draws]
        return fill("Drawing for the deal: {cards}.", cards=join(", ", cards))

    def _draw(
        self, seat: int, count: int, cause: str, faces: tuple[Face, ...], extra: int = 0
    ) -> Text:
        """The sentence for a draw. `extra` is how many of its cards a failed challenge cost."""
        if count == 0:
            return fill("There is nothing left for {player} to draw.", player=self._whom(seat))
        if cause not in _DRAWS or (cause == "challenge" and extra == 0):
            cause = "other"
        hidden, seen = _DRAWS[cause]
        cards = "a card" if count == 1 else f"{count} cards"
        forms = seen if faces else hidden
        return self._about(seat, forms, cards=cards, faces=card_names(faces), extra=extra)

    def _sentence(self, event: ev.Event) -> Text | None:
        match event:
            case ev.Dealt(seat):
                return self._about(seat, DEALS, round=self._update.round)
            case ev.TurnedUp("wild_draw_two"):
                return fill("A wild draw two is turned up, and goes under the pile.")
            case ev.TurnedUp(face):
                return fill("The first card is {card}.", card=card_name(face))
            case ev.Played():
                return self._play(event)
            case ev.Passed(seat):
                return self._about(seat, PASSES)
            case ev.Skipped(seat):
                return self._about(seat, IS_SKIPPED)
            case ev.WentAgain(seat):
                return self._about(seat, GOES_AGAIN)
            case ev.Reversed(clockwise):
                return fill("Play now runs {direction}.", direction=direction_text(clockwise))
            case ev.Flipped(side, top):
                template = "Flip! The {side} side is up, with {card} on top."
                return fill(template, side=side, card=card_name(top))
            case ev.NamedColor(seat, color):
                return self._about(seat, NAMES_COLOR, color=color_name(color))
            case ev.Swapped(seat, other):
                return self._about(seat, SWAPS, other=self._whom(other))
            case ev.Shown(_, other, faces):
                return self._about(other, SHOWS, faces=card_names(faces))
            case ev.CalledUno(seat):
                return self._about(seat, CALLS_UNO)
            case ev.Caught(seat, other):
                return self._about(seat, CATCHES, other=self._whom(other))
            case ev.Reshuffled(count):
                template = "The discards are shuffled into a new draw pile of {cards}."
                return fill(template, cards=counted(count, "card"))
            case ev.Won():
                return self._win(event)
        return None

    def _win(self, win: ev.Won) -> Text:
        view = self._update.view
        collects = scoring_of(view.rules).winner_collects
        points = counted(win.points, "point")
        partner = view.rules.partner_of(win.seat, len(view.seats))
        if partner is None:
            return self._about(win.seat, WINS_POINTS if collects else WINS, points=points)
        forms = WINS_POINTS_AS_PAIR if collects else WINS_AS_PAIR
        return self._about(win.seat, forms, partner=self._whom(partner), points=points)

    def _play(self, play: ev.Played) -> Text:
        card = card_name(play.face)
        if COLOR_OF[play.face] is None and play.color:
            forms = JUMPS_IN_WILD if play.jumped_in else PLAYS_WILD
            return self._about(play.seat, forms, card=card, color=color_name(play.color))
        if play.more:
            return self._about(play.seat, PLAYS_MORE, card=card)
        return self._about(play.seat, JUMPS_IN if play.jumped_in else PLAYS, card=card)

    def _about(self, seat: int, forms: Forms, **fields: Text | str | int) -> Text:
        """The sentence whose subject is the player at this seat."""
        if seat != self._viewer:
            return fill(forms.of_them, player=self._whom(seat), **fields)
        if self._stand_in:
            return fill(forms.of_them, player="Your stand-in", **fields)
        return fill(forms.to_them, you=player_name("You", seat), **fields)

    def _whom(self, seat: int) -> Text:
        return player_name("you" if seat == self._viewer else called(self._update, seat), seat)

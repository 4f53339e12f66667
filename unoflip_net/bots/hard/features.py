"""What `hard` notices about each action. weights.json says how much each thing matters."""

from collections import Counter
from collections.abc import Sequence

from unoflip_net.bots.hard.memory import BITS, COLOR_BITS, Memory, bits, fitting
from unoflip_net.bots.tactics import SKIPPING, keeping_turn, neighbor, opponents, risks_challenge
from unoflip_net.engine.actions import Action
from unoflip_net.engine.cards import COLOR_OF, KIND_OF, NUMBERS, Color, Face, matching
from unoflip_net.engine.legality import cannot_finish

# A value for each feature's name. A yes or no is stored as a bool, and weighs as 1 or 0.
# Counts are capped and divided to bring them near the range from 0 to 1.
Features = dict[str, float]

LONGEST_FINISH = 5  # cards; this bounds the search for a way out
# Sets of cards, as the bit masks that memory.py describes.
ATTACKS = bits(face for face, kind in KIND_OF.items() if kind in SKIPPING | {"skip_everyone"})
HEAVY = bits(face for face, kind in KIND_OF.items() if kind in ("draw_five", "wild_draw_color"))
FLIPS = bits(face for face, kind in KIND_OF.items() if kind == "flip")
WILDS = COLOR_BITS[None]


class Position:
    """One decision. It works out once what the features of all its actions need."""

    def __init__(self, memory: Memory) -> None:
        view = self._view = memory.view
        self._memory = memory
        self._unseen = memory.unseen()
        self._faces = {card.id: card.face for card in view.hand}
        self._colors = Counter([COLOR_OF[card.face] for card in view.hand])
        self._kinds = Counter([KIND_OF[card.face] for card in view.hand])
        self._copies = Counter(self._faces.values())
        self._held = sum(BITS[face] for face in self._copies)
        self._opponents = opponents(view)
        self._partner = view.partner
        self._bluffs = {face for face in self._copies if risks_challenge(view, face)}
        self._keeps_turn = keeping_turn(view)

    @property
    def pressure(self) -> tuple[float, float]:
        """How near to going out the leading opponent is, and this bot, each as 1 / cards held."""
        seats = self._view.seats
        return 1 / min(seats[seat].count for seat in self._opponents), 1 / len(self._faces)

    def describe(self, action: Action) -> Features:
        """The features of one action."""
        if action.more:
            return self._several_features(action)
        if action.do == "play" and self._view.rules.number_finish:
            return self._play_features(action) | self._finish_features(action)
        if action.do == "play":
            return self._play_features(action)
        if action.do in ("accept", "challenge"):
            return {"no_stack": 1}
        view = self._view
        color = action.color or view.color
        features = self._next_seat_features(neighbor(view, 1), view.top, color)
        features |= self._color_features(color, self._colors[color], self._held)
        if action.do != "color":
            features[action.do] = 1
        features["wait.next_fits"] = features["next.fits"]  # a neighbour is never a partner
        return features

    def _several_features(self, play: Action) -> Features:
        """The features of laying every card of a number, and ending in the longest colour."""
        number = KIND_OF[self._view.face(play.card)]
        if self._kinds[number] == len(self._faces):
            return {"several.goes_out": 1, "several": len(self._faces) - 1}
        following = [
            card
            for card, face in self._faces.items()
            if KIND_OF[face] == number and card != play.card
        ]
        last = max(following, key=lambda card: self._colors[COLOR_OF[self._faces[card]]])
        return self.describe(Action("play", last)) | {"several": len(following)}

    def _finish_features(self, play: Action) -> Features:
        """How a play prepares for going out, where the last card must be a number."""
        view = self._view
        if KIND_OF[view.face(play.card)] not in NUMBERS:
            return {"finish.sheds": 1}
        is_last_number = sum(self._kinds[number] for number in NUMBERS) == 1
        has_other_card = any(way.card != play.card for way in view.plays)
        if is_last_number and has_other_card and play.target is None:
            return {"finish.wastes_number": 1}
        return {}

    def _play_features(self, play: Action) -> Features:
        assert play.card is not None
        view = self._view
        face = self._faces[play.card]
        kind = KIND_OF[face]
        own_color = COLOR_OF[face]
        color = play.color or own_color
        if len(self._faces) == 1:
            return {"goes_out": 1}
        if play.target is not None and play.target == self._partner:
            return {"partner.swap": 1}
        if play.target is not None:
            cards_shed = len(self._faces) - 1 - view.seats[play.target].count
            return {"swap": 1, "swap.cards_shed": max(-6, min(cards_shed, 6)) / 3}
        # The set of faces that the hand still has after this play.
        left = self._held if self._copies[face] > 1 else self._held & ~BITS[face]
        features: Features = {"number" if kind in NUMBERS else kind: 1}
        if own_color is None:
            features["wild.has_another"] = self._colors[None] > 1
            features["wild.scarce_color"] = 4 * self._share_of_unseen(COLOR_BITS[color]) - 1
            features["bluff"] = face in self._bluffs
            features["bluff.large_hand"] = face in self._bluffs and len(self._faces) > 5
        else:
            features["has_twin"] = self._copies[face] > 1
            features["kind_in_other_color"] = self._kinds[kind] > self._copies[face]
            features["last_of_color"] = self._colors[color] == 1
            features["leaves_only_wilds"] = self._colors[None] == len(self._faces) - 1
            features["kind_unseen"] = 10 * self._share_of_unseen(fitting(face, None) & ~WILDS)
        if self._partner is not None:
            features |= self._helping_features(self._partner, kind)
        if kind == "flip":
            return features | self._flip_features(play.card)
        if kind in SKIPPING:
            features["victim.near_end"] = 1 / view.seats[neighbor(view, 1)].count
        if kind in self._keeps_turn:
            return features | self._extra_turn_features(face, color, left)
        features |= self._next_seat_features(neighbor(view, _steps_to_next_seat(kind)), face, color)
        left_in_color = self._colors[color]
        if own_color:
            left_in_color -= 1
        return features | self._color_features(color, left_in_color, left)

    def _color_features(self, color: Color | None, count: int, left: int) -> Features:
        """How well the cards `left` follow this colour, of which they have `count`."""
        same = left & COLOR_BITS[color]
        return {
            "color.held": count > 0,
            "color.length": min(count, 5) / 2,
            "color.held_without_wild": count > 0 and not left & WILDS,
            "color.attack_held": bool(same & ATTACKS),
            "color.heavy_held": bool(same & HEAVY),
            "color.flip_held": bool(same & FLIPS),
            "color.unseen": 4 * self._share_of_unseen(COLOR_BITS[color]) - 1,
            "color.unchanged": color == self._view.color,
        }

    def _next_seat_features(self, seat: int, top: Face, color: Color | None) -> Features:
        """What the seat that moves next can do, and how the colour suits those who move later."""
        hands = self._memory.hands
        seats = self._view.seats
        if seat == self._partner:
            features = self._partners_turn_features(seat, top, color)
        else:
            features = self._opponents_turn_features(seat, top, color)
        later = [other for other in self._opponents if other != seat]
        if later:
            leader = min(later, key=lambda other: seats[other].count)
            has_color = hands[leader].chance_of_holding(COLOR_BITS[color], self._unseen)
            features["leader.has_color"] = has_color / seats[leader].count
        if (partner := self._partner) is not None:
            has_color = hands[partner].chance_of_holding(COLOR_BITS[color], self._unseen)
            features["partner.color.held"] = has_color / seats[partner].count
            features["partner.color.named"] = hands[partner].named == color
        return features

    def _partners_turn_features(self, partner: int, top: Face, color: Color | None) -> Features:
        cards = self._view.seats[partner].count
        can_play = self._memory.hands[partner].chance_of_holding(fitting(top, color), self._unseen)
        return {
            "partner.turn": 1,
            "partner.turn.near_end": 1 / cards,
            "partner.turn.fits": can_play,
            "partner.turn.fits_near_end": can_play / cards,
            "partner.turn.goes_out": can_play if cards == 1 else 0.0,
        }

    def _helping_features(self, partner: int, kind: str) -> Features:
        """These features tie a strong card's worth to how near the partner is to going out."""
        near_end = 1 / self._view.seats[partner].count
        if kind in SKIPPING:
            return {"partner.help.attack": near_end}
        if kind in ("wild", "flip", "reverse"):
            return {f"partner.help.{kind}": near_end}
        return {}

    def _opponents_turn_features(self, seat: int, top: Face, color: Color | None) -> Features:
        unseen = self._unseen
        seats = self._view.seats
        fits = fitting(top, color)
        hand = self._memory.hands[seat]
        near_end = 1 / seats[seat].count
        can_play = hand.chance_of_holding(fits, unseen)
        return {
            "next.fits": can_play,
            "next.near_end": near_end,
            "next.fits_near_end": can_play * near_end,
            "next.goes_out": can_play if seats[seat].count == 1 else 0.0,
            "next.has_color": hand.chance_of_holding(COLOR_BITS[color], unseen),
            "next.attacks": hand.chance_of_holding(fits & ATTACKS, unseen),
            "next.hits_hard": hand.chance_of_holding(fits & HEAVY, unseen),
            "next.flips": hand.chance_of_holding(fits & FLIPS, unseen),
            "next.named_color": hand.named == color,
        }

    def _extra_turn_features(self, face: Face, color: Color | None, left: int) -> Features:
        """What the cards `left` can do with the extra turn that playing this face gives."""
        follow_ups = left & fitting(face, color) & ~WILDS
        next_hand = self._memory.hands[neighbor(self._view, 1)]
        features: Features = {
            "again.follows": bool(follow_ups),
            "again.only_with_wild": not follow_ups and bool(left & WILDS),
            "again.attacks": bool(follow_ups & ATTACKS),
            "again.changes_color": bool(follow_ups & ~COLOR_BITS[color]),
            "again.color_length": min(self._colors[color], 5) / 2,
            "again.they_have_color": next_hand.chance_of_holding(COLOR_BITS[color], self._unseen),
        }
        if len(self._faces) <= LONGEST_FINISH:
            rest = _without(list(self._faces.values()), face)
            features["goes_out"] = self._can_finish(rest, face, color)
        return features

    def _can_finish(self, hand: list[Face], top: Face, color: Color | None) -> bool:
        """Whether the hand can go out before anybody else has a turn."""
        fits = [face for face in set(hand) if color is None or face in matching(top, color)]
        if len(hand) == 1:
            return bool(fits) and not cannot_finish(self._view.rules, hand, can_draw=True)
        return any(
            self._can_finish(_without(hand, face), face, COLOR_OF[face])
            for face in fits
            if KIND_OF[face] in self._keeps_turn
        )

    def _flip_features(self, flip_id: int) -> Features:
        """Compare the hands that a Flip puts away with those that it brings."""
        view = self._view
        memory = self._memory
        kept = [card for card in self._faces if card != flip_id]
        my_backs = [memory.my_backs[card] for card in kept if card in memory.my_backs]
        features = _strength("flip.my_fronts", [self._faces[card] for card in kept])
        features |= _strength("flip.my_backs", my_backs)
        following = neighbor(view, 1)
        backs = view.seats[following].backs
        hand = memory.hands[following]
        features |= _strength("flip.next_backs", backs)
        features |= _strength("flip.next_fronts", hand.known)
        features["flip.to_dark"] = view.side == "light"
        features["flip.next_fits_now"] = hand.chance_of_holding(
            fitting(view.top, view.color), self._unseen
        )
        features["flip.next_has_wild"] = hand.chance_of_holding(WILDS, self._unseen)
        features["next.near_end"] = 1 / view.seats[following].count
        features["flip.wilds_for_others"] = sum(
            1 / view.seats[seat].count
            for seat in self._opponents
            for back in view.seats[seat].backs
            if not COLOR_OF[back]
        )
        if self._partner is not None:
            features |= self._partners_flip_features(self._partner)
        if top := memory.top_after_flip:
            fits = fitting(top, COLOR_OF[top])
            theirs = bits(backs) & fits
            features["flip.top_known"] = 1
            features["flip.next_fits"] = bool(theirs)
            features["flip.next_attacks"] = bool(theirs & ATTACKS)
            features["flip.mine_fits"] = bool(bits(my_backs) & fits)
        return features

    def _partners_flip_features(self, partner: int) -> Features:
        """What a Flip gives the partner and takes away, which counts more in a short hand."""
        seen = self._view.seats[partner]
        features = _strength("partner.flip.backs", seen.backs)
        features |= _strength("partner.flip.fronts", self._memory.hands[partner].known)
        if top := self._memory.top_after_flip:
            features["partner.flip.fits"] = bool(bits(seen.backs) & fitting(top, COLOR_OF[top]))
        return {name: 2 * value / seen.count for name, value in features.items()}

    def _share_of_unseen(self, cards: int) -> float:
        """The fraction of the unseen cards that are in this set."""
        return (cards & self._unseen).bit_count() / (self._unseen.bit_count() or 1)


def _steps_to_next_seat(kind: str) -> int:
    """How many seats further on, in the present direction, play goes after this kind of card."""
    if kind in SKIPPING:
        return 2
    return -1 if kind == "reverse" else 1


def _strength(name: str, faces: Sequence[Face]) -> Features:
    """Features that count a hand's useful cards, with names that begin with `name`."""
    if not faces:
        return {}
    colors = {COLOR_OF[face] for face in faces} - {None}
    return {
        f"{name}.wilds": min(3, sum(1 for face in faces if BITS[face] & WILDS)),
        f"{name}.attacks": min(4, sum(1 for face in faces if BITS[face] & ATTACKS)) / 2,
        f"{name}.heavy": min(3, sum(1 for face in faces if BITS[face] & HEAVY)),
        f"{name}.flips": any(BITS[face] & FLIPS for face in faces),
        f"{name}.colors": len(colors) / 2,
        f"{name}.cards": min(len(faces), 8) / 4,
    }


def _without(hand: list[Face], face: Face) -> list[Face]:
    rest = list(hand)
    rest.remove(face)
    return rest

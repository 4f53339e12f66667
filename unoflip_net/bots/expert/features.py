"""What `expert` notices beyond `hard`: the whole table, and the hand that an action leaves.

The networks were trained on exactly these names and values, so a change needs new training.
Counts are capped and divided to bring them near the range from 0 to 1.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from unoflip_net.bots.hard.bot import could_be_bluff
from unoflip_net.bots.hard.features import ATTACKS, FLIPS, HEAVY, WILDS, Features
from unoflip_net.bots.hard.memory import BITS, COLOR_BITS, Memory, bits, fitting
from unoflip_net.bots.tactics import keeping_turn, neighbor, opponents, risks_challenge
from unoflip_net.engine.actions import Action
from unoflip_net.engine.bluffs import incriminating
from unoflip_net.engine.cards import COLOR_OF, COLORS, KIND_OF, Color, Face, matching

LONGEST_RUN = 4  # cards; this bounds the search for a run
CLASSES = {"wild": WILDS, "attack": ATTACKS, "heavy": HEAVY, "flip": FLIPS}  # as sets of cards
# The opponents that are looked at, each with its steps after this seat in the direction of play.
ROLES = {"next": 1, "previous": -1, "second": 2}
GROUP_OF = {
    "wild": "wilds",
    "wild_draw_two": "draw_wilds",
    "wild_draw_color": "draw_wilds",
    "draw_one": "draws",
    "draw_five": "draws",
    "skip": "skips",
    "skip_everyone": "skips",
    "reverse": "reverses",
    "flip": "flips",
}


class Outlook:
    """The features of one decision.

    `shown` has the ids of this hand's cards that the others saw, as backs, before the last Flip.
    """

    def __init__(self, memory: Memory, shown: Collection[int]) -> None:
        view = self._view = memory.view
        self._memory = memory
        self._unseen = memory.unseen()
        self._faces = {card.id: card.face for card in view.hand}
        self._shown = [card for card in self._faces if card in shown]
        self._keeps_turn = keeping_turn(view)
        roles = list(ROLES.items())[: len(view.seats) - 1]  # a small table has fewer
        self._seats = {
            role: neighbor(view, steps)
            for role, steps in roles
            if neighbor(view, steps) != view.partner
        }
        self._has_color = {
            role: {
                color: self._chance_of_holding(seat, COLOR_BITS[color])
                for color in COLORS[view.side]
            }
            for role, seat in self._seats.items()
        }

    def situation(self) -> Features:
        """The features that are the same for every action."""
        view = self._view
        memory = self._memory
        rules = view.rules
        backs = tuple(memory.my_backs[card] for card in self._faces if card in memory.my_backs)
        opponent_hand_sizes = [view.seats[seat].count for seat in opponents(view)]
        features: Features = {
            f"phase.{view.phase}": 1,
            "dark": view.side == "dark",
            "others": min(len(opponent_hand_sizes), 4) / 3,
            "others.leader": 1 / min(opponent_hand_sizes),
            "others.mean": sum(1 / count for count in opponent_hand_sizes)
            / len(opponent_hand_sizes),
            "surfacing": memory.top_after_flip is not None,
            "my.backs_known": len(backs) / len(self._faces),
            "my.shown": len(self._shown) / len(self._faces),
            "rules.stacking": rules.stacking,
            "rules.seven_swap": rules.seven_swap,
            "rules.color_guilt": rules.draw_color_guilt == "color",
        }
        features |= _size_features("my", len(self._faces))
        features |= _content_features("my.fronts", tuple(self._faces.values()))
        features |= _content_features("my.backs", backs)
        for role, seat in self._seats.items():
            seen = view.seats[seat]
            features |= _size_features(role, seen.count)
            features |= _content_features(f"{role}.backs", seen.backs)
            features[f"{role}.known"] = min(len(memory.hands[seat].known) / seen.count, 1)
            for name, cards in CLASSES.items():
                features[f"{role}.holds_{name}"] = self._chance_of_holding(seat, cards)
        features |= _class_features("draw_back", view.draw_back)
        if view.penalty:
            features["penalty"] = min(view.penalty.count, 15) / 5
            if view.penalty.challengeable:
                features["penalty.bluff"] = could_be_bluff(memory)
        return features

    def describe(self, action: Action) -> Features:
        """The features of one action."""
        view = self._view
        if action.card is None:
            features = self._leaving(view.top, action.color or view.color, self._faces.values())
            return features | {f"do.{action.do}": 1}
        face = self._faces[action.card]
        rest = {card: held for card, held in self._faces.items() if card != action.card}
        features = _class_features("card.back", self._memory.my_backs.get(action.card))
        features["card.shown"] = action.card in self._shown
        features["card.seven"] = view.rules.seven_swap and KIND_OF[face] == "7"
        if action.target is not None and action.target == view.partner:
            return features  # the pair keeps the same cards
        if action.target is not None:
            return features | self._swap(action.target)
        if KIND_OF[face] == "flip":
            return features | self._flip(rest)
        color = action.color or COLOR_OF[face]
        if risks_challenge(view, face):
            guilty = incriminating(view.rules, face, view.top, view.color)
            features["bluff.shown"] = any(self._faces[card] in guilty for card in self._shown)
        if KIND_OF[face] in self._keeps_turn:
            features |= self._run_features("run", tuple(rest.values()), face, color)
        return features | self._leaving(face, color, rest.values())

    def _leaving(self, top: Face, color: Color | None, rest: Collection[Face]) -> Features:
        """How the `rest` of this hand, and the opponents' hands, fit the pile after an action."""
        assert color is not None
        fits = fitting(top, color)
        colors = Counter(COLOR_OF[face] for face in rest)
        wilds = colors.pop(None, 0)
        kinds_in_color = {KIND_OF[face] for face in rest if COLOR_OF[face] == color}
        # A bridge is a card of another colour that can follow one of this colour.
        has_bridge = any(
            KIND_OF[face] in kinds_in_color and COLOR_OF[face] != color for face in rest
        )
        features: Features = {
            "left.colors": len(colors) / 2,
            "left.longest": min(max(colors.values(), default=0), 6) / 3,
            "left.color_share": colors[color] / (len(rest) or 1),
            "left.wilds_cover": wilds >= len(colors),
            "left.bridge": has_bridge,
        }
        fits_by_kind = fits & ~COLOR_BITS[color] & ~WILDS
        attacks_in_color = COLOR_BITS[color] & ATTACKS
        for role, seat in self._seats.items():
            has_color = self._has_color[role]
            features[f"{role}.color"] = has_color[color]
            features[f"{role}.other_way"] = self._chance_of_holding(seat, fits_by_kind)
            features[f"{role}.color_attack"] = self._chance_of_holding(seat, attacks_in_color)
            shared = sum(colors[each] * chance for each, chance in has_color.items())
            features[f"{role}.my_colors"] = shared / (len(rest) or 1)
        following = self._seats["next"]
        known = tuple(self._memory.hands[following].known)
        if known:
            features |= self._run_features("next.run", known, top, color)
            in_color = sum(1 for face in known if COLOR_OF[face] == color)
            features["next.color_share"] = in_color / len(known)
        return features

    def _flip(self, rest: dict[int, Face]) -> Features:
        """How the hands will fit the pile after a Flip, if the card that it turns up is known."""
        memory = self._memory
        seats = self._view.seats
        top = memory.top_after_flip
        if top is None:
            return {}
        color = COLOR_OF[top]
        backs = tuple(memory.my_backs[card] for card in rest if card in memory.my_backs)
        features = self._run_features("flip.run", backs, top, color)
        features |= self._run_features(
            "flip.next_run", seats[self._seats["next"]].backs, top, color
        )
        for role, seat in self._seats.items():
            features[f"flip.{role}_color"] = bool(bits(seats[seat].backs) & COLOR_BITS[color])
        return features

    def _swap(self, seat: int) -> Features:
        features: Features = {"target.holds_wild": self._chance_of_holding(seat, WILDS)}
        features |= {f"target.{role}": other == seat for role, other in self._seats.items()}
        features |= _size_features("target", self._view.seats[seat].count)
        return features

    def _run_features(
        self, name: str, hand: tuple[Face, ...], top: Face, color: Color | None
    ) -> Features:
        """How many of a hand's cards could be played in a row, in one turn."""
        cards = _longest_run(hand, top, color, self._keeps_turn, LONGEST_RUN)
        return {name: cards / 2, f"{name}.share": cards / (len(hand) or 1)}

    def _chance_of_holding(self, seat: int, cards: int) -> float:
        return self._memory.hands[seat].chance_of_holding(cards, self._unseen)


def _longest_run(
    hand: Sequence[Face], top: Face, color: Color | None, keeps_turn: frozenset[str], most: int
) -> int:
    """How many cards can go in one turn, up to `most`. With no colour in play, anything fits."""
    playable = set(hand)
    if color:
        playable &= matching(top, color)
    longest = 0
    for face in playable:
        length = 1
        if most > 1 and KIND_OF[face] in keeps_turn:
            rest = list(hand)
            rest.remove(face)
            length += _longest_run(rest, face, COLOR_OF[face], keeps_turn, most - 1)
        if length == most:
            return most
        longest = max(longest, length)
    return longest


@lru_cache(maxsize=1024)
def _size_features(name: str, cards: int) -> Mapping[str, float]:
    return {
        f"{name}.cards_{min(cards, 5)}": 1,
        f"{name}.cards": min(cards, 25) / 8,
        f"{name}.nearness": 2 / (cards + 1),
    }


@lru_cache(maxsize=1024)
def _content_features(name: str, faces: tuple[Face, ...]) -> Mapping[str, float]:
    groups = Counter(GROUP_OF[KIND_OF[face]] for face in faces if KIND_OF[face] in GROUP_OF)
    features = {f"{name}.{group}": min(count, 3) / 2 for group, count in groups.items()}
    colors = {COLOR_OF[face] for face in faces} - {None}
    features[f"{name}.colors"] = len(colors) / 3
    return features


def _class_features(name: str, face: Face | None) -> Features:
    """A feature that says that this face is known, and one for each class that it is in."""
    if face is None:
        return {}
    return {name: 1} | {f"{name}.{key}": 1 for key, cards in CLASSES.items() if BITS[face] & cards}

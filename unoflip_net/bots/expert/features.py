"""What `expert` notices beyond `hard`: the whole table, and the hand that an action leaves."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

from unoflip_net.bots.hard.bot import could_be_bluff
from unoflip_net.bots.hard.features import ATTACKS, FLIPS, HEAVY, WILDS, Features
from unoflip_net.bots.hard.memory import BITS, COLOR_BITS, Memory, bits, fitting
from unoflip_net.bots.tactics import keeping_turn, neighbor, risks_challenge
from unoflip_net.engine.actions import Action
from unoflip_net.engine.bluffs import incriminating
from unoflip_net.engine.cards import COLOR_OF, COLORS, KIND_OF, Color, Face, matching

LONGEST_RUN = 4  # cards; this bounds the search for a run
CLASSES = {"wild": WILDS, "attack": ATTACKS, "heavy": HEAVY, "flip": FLIPS}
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
    """One decision. `shown` has the ids of the cards that the others saw before the last Flip."""

    def __init__(self, memory: Memory, shown: Collection[int]) -> None:
        view = self._view = memory.view
        self._memory, self._unseen = memory, memory.unseen()
        self._faces = {card.id: card.face for card in view.hand}
        self._shown = [card for card in self._faces if card in shown]
        self._keeps_turn = keeping_turn(view)
        roles = list(ROLES.items())[: len(view.seats) - 1]
        self._seats = {role: neighbor(view, steps) for role, steps in roles}
        self._has_color = {
            role: {color: self._holds(seat, COLOR_BITS[color]) for color in COLORS[view.side]}
            for role, seat in self._seats.items()
        }

    def situation(self) -> Features:
        """What is the same for every action."""
        view, memory, rules = self._view, self._memory, self._view.rules
        backs = tuple(memory.my_backs[card] for card in self._faces if card in memory.my_backs)
        others = [seen.count for seat, seen in enumerate(view.seats) if seat != view.seat]
        features: Features = {
            f"phase.{view.phase}": 1,
            "dark": view.side == "dark",
            "others": min(len(others), 4) / 3,
            "others.leader": 1 / min(others),
            "others.mean": sum(1 / count for count in others) / len(others),
            "surfacing": memory.surfacing is not None,
            "my.backs_known": len(backs) / len(self._faces),
            "my.shown": len(self._shown) / len(self._faces),
            "rules.stacking": rules.stacking,
            "rules.seven_swap": rules.seven_swap,
            "rules.color_guilt": rules.draw_color_guilt == "color",
        }
        features |= _size("my", len(self._faces))
        features |= _contents("my.fronts", tuple(self._faces.values()))
        features |= _contents("my.backs", backs)
        for role, seat in self._seats.items():
            seen = view.seats[seat]
            features |= _size(role, seen.count)
            features |= _contents(f"{role}.backs", seen.backs)
            features[f"{role}.known"] = min(len(memory.hands[seat].known) / seen.count, 1)
            for name, cards in CLASSES.items():
                features[f"{role}.holds_{name}"] = self._holds(seat, cards)
        features |= _class("draw_back", view.draw_back)
        if view.penalty:
            features["penalty"] = min(view.penalty.count, 15) / 5
            if view.penalty.challengeable:
                features["penalty.bluff"] = could_be_bluff(memory)
        return features

    def describe(self, action: Action) -> Features:
        view = self._view
        if action.card is None:
            features = self._leaving(view.top, action.color or view.color, self._faces.values())
            return features | {f"do.{action.do}": 1}
        face = self._faces[action.card]
        rest = {card: held for card, held in self._faces.items() if card != action.card}
        features = _class("card.back", self._memory.my_backs.get(action.card))
        features["card.shown"] = action.card in self._shown
        features["card.seven"] = view.rules.seven_swap and KIND_OF[face] == "7"
        if action.target is not None:
            return features | self._swap(action.target)
        if KIND_OF[face] == "flip":
            return features | self._flip(rest)
        color = action.color or COLOR_OF[face]
        if risks_challenge(view, face):
            guilty = incriminating(view.rules, face, view.top, view.color)
            features["bluff.shown"] = any(self._faces[card] in guilty for card in self._shown)
        if KIND_OF[face] in self._keeps_turn:
            features |= self._run("run", tuple(rest.values()), face, color)
        return features | self._leaving(face, color, rest.values())

    def _leaving(self, top: Face, color: Color | None, rest: Collection[Face]) -> Features:
        """How this hand and the neighbours' stand to the pile afterwards."""
        assert color is not None
        fits = fitting(top, color)
        colors = Counter(COLOR_OF[face] for face in rest)
        wilds = colors.pop(None, 0)
        kinds = {KIND_OF[face] for face in rest if COLOR_OF[face] == color}
        features: Features = {
            "left.colors": len(colors) / 2,
            "left.longest": min(max(colors.values(), default=0), 6) / 3,
            "left.color_share": colors[color] / (len(rest) or 1),
            "left.wilds_cover": wilds >= len(colors),
            "left.bridge": any(KIND_OF[f] in kinds and COLOR_OF[f] != color for f in rest),
        }
        for role, seat in self._seats.items():
            has_color = self._has_color[role]
            features[f"{role}.color"] = has_color[color]
            features[f"{role}.other_way"] = self._holds(seat, fits & ~COLOR_BITS[color] & ~WILDS)
            features[f"{role}.color_attack"] = self._holds(seat, COLOR_BITS[color] & ATTACKS)
            shared = sum(colors[own] * chance for own, chance in has_color.items())
            features[f"{role}.my_colors"] = shared / (len(rest) or 1)
        following = self._seats["next"]
        if known := tuple(self._memory.hands[following].known):
            features |= self._run("next.run", known, top, color)
            in_color = sum(COLOR_OF[face] == color for face in known)
            features["next.color_share"] = in_color / len(known)
        return features

    def _flip(self, rest: dict[int, Face]) -> Features:
        memory, seats = self._memory, self._view.seats
        if (top := memory.surfacing) is None:
            return {}
        color = COLOR_OF[top]
        backs = tuple(memory.my_backs[card] for card in rest if card in memory.my_backs)
        features = self._run("flip.run", backs, top, color)
        features |= self._run("flip.next_run", seats[self._seats["next"]].backs, top, color)
        for role, seat in self._seats.items():
            features[f"flip.{role}_color"] = bool(bits(seats[seat].backs) & COLOR_BITS[color])
        return features

    def _swap(self, seat: int) -> Features:
        features: Features = {"target.holds_wild": self._holds(seat, WILDS)}
        features |= {f"target.{role}": other == seat for role, other in self._seats.items()}
        features |= _size("target", self._view.seats[seat].count)
        return features

    def _run(self, name: str, hand: tuple[Face, ...], top: Face, color: Color | None) -> Features:
        cards = _longest_run(hand, top, color, self._keeps_turn, LONGEST_RUN)
        return {name: cards / 2, f"{name}.share": cards / (len(hand) or 1)}

    def _holds(self, seat: int, cards: int) -> float:
        return self._memory.hands[seat].holds(cards, self._unseen)


def _longest_run(
    hand: Sequence[Face], top: Face, color: Color | None, keeps_turn: frozenset[str], most: int
) -> int:
    """How many cards can go in one turn. With no colour in play, anything fits."""
    longest = 0
    for face in set(hand) & matching(top, color) if color else set(hand):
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
def _size(name: str, cards: int) -> Mapping[str, float]:
    return {
        f"{name}.cards_{min(cards, 5)}": 1,
        f"{name}.cards": min(cards, 25) / 8,
        f"{name}.nearness": 2 / (cards + 1),
    }


@lru_cache(maxsize=1024)
def _contents(name: str, faces: tuple[Face, ...]) -> Mapping[str, float]:
    groups = Counter(GROUP_OF[KIND_OF[face]] for face in faces if KIND_OF[face] in GROUP_OF)
    features = {f"{name}.{group}": min(count, 3) / 2 for group, count in groups.items()}
    return features | {f"{name}.colors": len({COLOR_OF[face] for face in faces} - {None}) / 3}


def _class(name: str, face: Face | None) -> Features:
    if face is None:
        return {}
    return {name: 1} | {f"{name}.{key}": 1 for key, cards in CLASSES.items() if BITS[face] & cards}

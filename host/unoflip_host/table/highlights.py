"""What stood out in a match, from its finished rounds. None of it names a card."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from unoflip_net.engine import events as ev
from unoflip_protocol.messages.updates import Highlight

# The kinds of highlight that are records, with the least amount that is worth telling. A draw
# starts at six, since any draw five makes five. Other kinds are counted up for each member.
RECORDS = {"drew": 6, "recovered": 10, "flips": 3}


def with_round(
    before: Iterable[Highlight],
    number: int,
    members: list[int],
    moves: Sequence[list[ev.Event]],
    hand_size: int,
) -> list[Highlight]:
    """A match's highlights after one more round. `moves` lists events, starting with the deal's."""
    kept: dict[tuple[str, int | None], Highlight] = {}
    for new in (*before, *_of_round(number, members, moves, hand_size)):
        if new.kind in RECORDS:
            record = kept.get((new.kind, None))
            needed = record.amount + 1 if record else RECORDS[new.kind]
            if new.amount >= needed:
                kept[new.kind, None] = new
        else:
            so_far = kept.get((new.kind, new.member))
            total = so_far.amount + new.amount if so_far else new.amount
            kept[new.kind, new.member] = Highlight(new.kind, new.member, total)
    return list(kept.values())


def _of_round(
    number: int, members: list[int], moves: Sequence[list[ev.Event]], hand_size: int
) -> Iterator[Highlight]:
    """Everything in one round that could be a highlight, however small."""
    cards_held = [hand_size] * len(members)
    largest_hand = [0] * len(members)
    flips = 0
    for events in moves:
        drawn = Counter[int]()
        for event in events:
            match event:
                case ev.Played(seat):
                    cards_held[seat] -= 1
                case ev.Drew(seat, count):
                    cards_held[seat] += count
                    drawn[seat] += count
                    if cards_held[seat] > hand_size + 1:  # a big deal alone is no setback
                        largest_hand[seat] = max(largest_hand[seat], cards_held[seat])
                case ev.Swapped(seat, other):
                    cards_held[seat], cards_held[other] = cards_held[other], cards_held[seat]
                case ev.Flipped():
                    flips += 1
                case ev.Challenged(seat, bluff=True):
                    yield Highlight("bluffs", members[seat], 1)
                case ev.Caught(seat):
                    yield Highlight("catches", members[seat], 1)
                case ev.Won(seat):
                    yield Highlight("recovered", members[seat], largest_hand[seat], number)
        for seat, count in drawn.items():
            yield Highlight("drew", members[seat], count, number)
    yield Highlight("flips", None, flips, number)

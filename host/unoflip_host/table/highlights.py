"""What stood out in a match, from its finished rounds. None of it names a card."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

from unoflip_net.engine import events as ev
from unoflip_protocol.messages.updates import Highlight

# A record of each kind counts from this amount on. Any draw five makes five.
RECORDS = {"drew": 6, "recovered": 10, "flips": 3}


def with_round(
    before: Iterable[Highlight],
    number: int,
    members: list[int],
    moves: Sequence[list[ev.Event]],
    hand_size: int,
) -> list[Highlight]:
    """The best of each record, and each member's counts. `moves` begins with the deal."""
    best: dict[tuple[str, int | None], Highlight] = {}
    for new in (*before, *_of_round(number, members, moves, hand_size)):
        key = new.kind, None if new.kind in RECORDS else new.member
        old = best.get(key)
        if new.kind not in RECORDS:
            best[key] = Highlight(new.kind, new.member, new.amount + (old.amount if old else 0))
        elif new.amount >= (old.amount + 1 if old else RECORDS[new.kind]):
            best[key] = new
    return list(best.values())


def _of_round(
    number: int, members: list[int], moves: Sequence[list[ev.Event]], hand_size: int
) -> Iterator[Highlight]:
    counts, most, flips = [hand_size] * len(members), [0] * len(members), 0
    for events in moves:
        drawn = Counter[int]()
        for event in events:
            match event:
                case ev.Played(seat):
                    counts[seat] -= 1
                case ev.Drew(seat, count):
                    counts[seat] += count
                    drawn[seat] += count
                    most[seat] = max(most[seat], counts[seat] * (counts[seat] > hand_size + 1))
                case ev.Swapped(seat, other):
                    counts[seat], counts[other] = counts[other], counts[seat]
                case ev.Flipped():
                    flips += 1
                case ev.Challenged(seat, bluff=True):
                    yield Highlight("bluffs", members[seat], 1)
                case ev.Caught(seat):
                    yield Highlight("catches", members[seat], 1)
                case ev.Won(seat):
                    yield Highlight("recovered", members[seat], most[seat], number)
        for seat, count in drawn.items():
            yield Highlight("drew", members[seat], count, number)
    yield Highlight("flips", None, flips, number)

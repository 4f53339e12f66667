"""The teacher: each seat's chance of winning, judged with every hand in sight.

It is used in training only. It treats all colours alike and all seats alike, so that what it
learns of one holds for the others.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot

from unoflip_net.engine.state import State
from unoflip_net.rl.encoding import COLOR_INDEX, KINDS, PHASE_INDEX, SLOT_OF

PLAYERS = ("learner", "hard", "normal")
COLORED, SLOTS = 4 * KINDS, 55  # the last slot is for no card
SEAT_BYTES = 3 * SLOTS + 1
WIDTH = 96


def seat_order(state: State) -> list[int]:
    seats = len(state.hands)
    return [(state.turn + state.step * place) % seats for place in range(seats)]


def snapshot(state: State, players: Sequence[int], shown_below: int) -> bytearray:
    """For each seat from the one on turn: its fronts, backs and shown fronts, and who plays it.
    Then the table. The others saw the cards whose ids are below `shown_below`."""
    side, row = state.side, bytearray()
    for seat in seat_order(state):
        counts = bytearray(SEAT_BYTES)
        for card_id, card in state.hands[seat].items():
            front = SLOT_OF[card[side]]
            counts[front] += 1
            counts[SLOTS + SLOT_OF[card[1 - side]]] += 1
            counts[2 * SLOTS + front] += card_id < shown_below
        counts[-1] = players[seat]
        row += counts
    penalty, rules, none = state.penalty, state.rules, SLOTS - 1
    return row + bytes(
        (
            SLOT_OF[state.top],
            SLOT_OF[state.discards[0][1 - side]],
            none if state.drawn is None else SLOT_OF[state.hands[state.turn][state.drawn][side]],
            SLOT_OF[state.draw_pile[-1][1 - side]] if state.draw_pile else none,
            COLOR_INDEX[state.color] if state.color else 4,
            PHASE_INDEX[state.phase],
            penalty.count if penalty else 0,
            bool(penalty and penalty.challengeable),
            bool(penalty and state.bluffed),
            side,
            shown_below > 0,
            rules.seven_swap,
            rules.deck == "printed",
        )
    )


def inputs(snapshots: Sequence[bytearray], seats: int) -> tuple[Tensor, Tensor]:
    """Features by state, seat, side of the card and colour; and by state and seat."""
    raw = torch.frombuffer(bytearray().join(snapshots), dtype=torch.uint8).view(len(snapshots), -1)
    hands = raw[:, : seats * SEAT_BYTES].reshape(-1, seats, SEAT_BYTES)
    table = raw[:, seats * SEAT_BYTES :].long()
    counts = hands[..., :-1].reshape(-1, seats, 3, SLOTS).float()
    grid = counts[..., :COLORED].unflatten(-1, (4, KINDS))
    held, wilds = grid[:, :, :2], counts[..., COLORED:-1]
    # The top card, the one that a Flip brings, the drawn one, and the draw pile's back.
    cards = one_hot(table[:, :4], SLOTS).float()
    card_grid = cards[..., :COLORED].unflatten(-1, (4, KINDS))
    card_kinds, card_colors = card_grid.sum(-2), card_grid.sum(-1)
    card_colors[:, 0] = one_hot(table[:, 4], 5)[:, :4]

    length, has = held.sum(-1, keepdim=True), held.clamp(max=1)
    elsewhere = (has.sum(-2, keepdim=True) - has).clamp(max=1)
    in_play = card_colors[:, None, :2, :, None].expand_as(length)
    same_kind = (has * card_kinds[:, None, :2, None]).sum(-1, keepdim=True)
    own = torch.cat([length.clamp(max=1), length.sqrt() / 2, held[..., 9:], same_kind], -1)
    colors = torch.cat(
        [
            own,
            own.roll(-1, 1),
            own.roll(1, 1)[..., :2],
            in_play,
            (has * elsewhere)[..., :9].sum(-1, keepdim=True).sqrt(),
            (has * elsewhere)[..., 9:].sum(-1, keepdim=True).sqrt(),
            (has * elsewhere.roll(-1, 1)).sum(-1, keepdim=True).sqrt(),
            grid[:, :, 2:].sum(-1, keepdim=True).sqrt().expand_as(length),
            card_colors[:, None, 2:, :, None].expand_as(length),
        ],
        -1,
    )

    size = counts[:, :, 0].sum(-1, keepdim=True).clamp(min=1)
    fitting = (length * in_play + same_kind * (1 - in_play)).sum((-1, -2))
    shared = torch.cat(
        [
            card_kinds[..., 9:].flatten(1),
            cards[..., COLORED:-1].flatten(1),
            one_hot(table[:, 5], len(PHASE_INDEX)),
            table[:, 6:7] / 5,
            table[:, 7:],
        ],
        -1,
    )
    whole = torch.cat(
        [
            one_hot(size[..., 0].long().clamp(max=6) - 1, 6),
            size.log(),
            size / 10,
            counts[:, :, 2].sum(-1, keepdim=True) / size,
            wilds.flatten(2),
            wilds[:, :, :2].sum(-1).clamp(max=1),
            held[..., 9:].sum(-2).flatten(2).sqrt(),
            held[:, :, 0, :, 6].sum(-1, keepdim=True) * table[:, None, -2:-1],  # sevens that swap
            fitting.clamp(max=1),
            (fitting + wilds[:, :, :2].sum(-1)).clamp(max=1),
            one_hot(hands[..., -1].long(), len(PLAYERS)),
            one_hot(torch.arange(seats).clamp(max=3), 4).expand(len(raw), -1, -1),
            shared[:, None].expand(-1, seats, -1),
        ],
        -1,
    )
    return colors, whole


class Critic(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fronts, self.backs = nn.LazyLinear(48), nn.LazyLinear(24)
        self.hand = nn.Sequential(nn.LazyLinear(WIDTH), nn.SiLU())
        self.table = nn.Sequential(
            nn.LazyLinear(WIDTH), nn.SiLU(), nn.Linear(WIDTH, 48), nn.SiLU(), nn.Linear(48, 1)
        )

    def forward(self, colors: Tensor, whole: Tensor) -> Tensor:
        """The log of each seat's chance, from the seat on turn."""
        fronts = self.fronts(colors[:, :, 0]).relu().mean(2)
        backs = self.backs(colors[:, :, 1]).relu().mean(2)
        hands = self.hand(torch.cat([fronts, backs, whole], -1))
        beside = [hands.roll(-1, 1), hands.roll(1, 1)] if hands.shape[1] > 2 else [hands.flip(1)]
        return self.table(torch.cat([hands, *beside], -1))[..., 0].log_softmax(-1)

"""The critic, which judges each seat's chance of winning with every hand in sight.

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
# A face has a slot: first the coloured faces, then the two wilds, and last a slot for no card.
COLORED = 4 * KINDS
SLOTS = 55
NO_CARD = SLOTS - 1
NO_COLOR = 4
SEVEN = 6  # the index of the 7 among a colour's kinds
NUMBERS = slice(0, 9)  # of a colour's kinds
SYMBOLS = slice(9, None)
SEAT_BYTES = 3 * SLOTS + 1
WIDTH = 96  # units in a hidden layer

# The columns of a snapshot's last part, which describes the table.
CARD_COLUMNS = slice(0, 4)
COLOR_COLUMN = 4
PHASE_COLUMN = 5
PENALTY_COLUMN = slice(6, 7)
FLAG_COLUMNS = slice(7, None)
SEVEN_SWAP_COLUMN = slice(11, 12)


def seat_order(state: State) -> list[int]:
    """The seats in the order of play, starting with the one on turn."""
    seats = len(state.hands)
    return [(state.turn + state.step * place) % seats for place in range(seats)]


def snapshot(state: State, players: Sequence[int], shown_below: int) -> bytearray:
    """A state as bytes, which are cheap to keep.

    For each seat in `seat_order` it counts the fronts, the backs and the fronts that the others
    have seen, and then says which of PLAYERS sits there. The table comes last. The others have
    seen the cards whose ids are below `shown_below`.
    """
    side = state.side
    row = bytearray()
    for seat in seat_order(state):
        counts = bytearray(SEAT_BYTES)
        for card_id, card in state.hands[seat].items():
            front = SLOT_OF[card[side]]
            counts[front] += 1
            counts[SLOTS + SLOT_OF[card[1 - side]]] += 1
            if card_id < shown_below:
                counts[2 * SLOTS + front] += 1
        counts[-1] = players[seat]
        row += counts
    penalty = state.penalty
    rules = state.rules
    drawn = None if state.drawn is None else state.hands[state.turn][state.drawn]
    return row + bytes(
        (
            SLOT_OF[state.top],
            SLOT_OF[state.discards[0][1 - side]],  # what a Flip would turn up
            SLOT_OF[drawn[side]] if drawn else NO_CARD,
            SLOT_OF[state.draw_pile[-1][1 - side]] if state.draw_pile else NO_CARD,
            COLOR_INDEX[state.color] if state.color else NO_COLOR,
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
    """The critic's two inputs for a batch of snapshots.

    The first has features for each state, seat, side of the cards and colour. The second has
    features for each state and seat.
    """
    raw = torch.frombuffer(bytearray().join(snapshots), dtype=torch.uint8).view(len(snapshots), -1)
    hands = raw[:, : seats * SEAT_BYTES].reshape(-1, seats, SEAT_BYTES)
    table = raw[:, seats * SEAT_BYTES :].long()
    # By state, seat, group (fronts, backs, shown fronts) and slot.
    counts = hands[..., :-1].reshape(-1, seats, 3, SLOTS).float()
    grid = counts[..., :COLORED].unflatten(-1, (4, KINDS))  # the slots as colours by kinds
    held = grid[:, :, :2]  # fronts and backs
    wilds = counts[..., COLORED:NO_CARD]
    # The top card, the one that a Flip brings, the drawn one, and the draw pile's back.
    cards = one_hot(table[:, CARD_COLUMNS], SLOTS).float()
    card_grid = cards[..., :COLORED].unflatten(-1, (4, KINDS))
    card_kinds = card_grid.sum(-2)
    card_colors = card_grid.sum(-1)
    # For the top card, take the colour in play, as it may be a wild.
    card_colors[:, 0] = one_hot(table[:, COLOR_COLUMN], NO_COLOR + 1)[:, :NO_COLOR]

    # `has`, `in_other_color` and `in_play` are masks of 0 and 1.
    length = held.sum(-1, keepdim=True)  # the cards of each colour
    has = held.clamp(max=1)
    in_other_color = (has.sum(-2, keepdim=True) - has).clamp(max=1)
    in_play = card_colors[:, None, :2, :, None].expand_as(length)
    same_kind = (has * card_kinds[:, None, :2, None]).sum(-1, keepdim=True)
    own = torch.cat([length.clamp(max=1), length.sqrt() / 2, held[..., SYMBOLS], same_kind], -1)
    colors = torch.cat(
        [
            own,
            own.roll(-1, 1),  # the next seat's
            own.roll(1, 1)[..., :2],  # the previous seat's lengths
            in_play,
            # The cards that lead on to another colour, in this hand and then in the next seat's.
            (has * in_other_color)[..., NUMBERS].sum(-1, keepdim=True).sqrt(),
            (has * in_other_color)[..., SYMBOLS].sum(-1, keepdim=True).sqrt(),
            (has * in_other_color.roll(-1, 1)).sum(-1, keepdim=True).sqrt(),
            grid[:, :, 2:].sum(-1, keepdim=True).sqrt().expand_as(length),  # shown cards
            card_colors[:, None, 2:, :, None].expand_as(length),
        ],
        -1,
    )

    hand_size = counts[:, :, 0].sum(-1, keepdim=True).clamp(min=1)
    fitting = (length * in_play + same_kind * (1 - in_play)).sum((-1, -2))
    sevens = held[:, :, 0, :, SEVEN].sum(-1, keepdim=True)
    sevens_swap = table[:, None, SEVEN_SWAP_COLUMN] == 1
    same_for_all_seats = torch.cat(
        [
            card_kinds[..., SYMBOLS].flatten(1),
            cards[..., COLORED:NO_CARD].flatten(1),
            one_hot(table[:, PHASE_COLUMN], len(PHASE_INDEX)),
            table[:, PENALTY_COLUMN] / 5,
            table[:, FLAG_COLUMNS],
        ],
        -1,
    )
    whole = torch.cat(
        [
            one_hot(hand_size[..., 0].long().clamp(max=6) - 1, 6),
            hand_size.log(),
            hand_size / 10,
            counts[:, :, 2].sum(-1, keepdim=True) / hand_size,  # the share that has been shown
            wilds.flatten(2),
            wilds[:, :, :2].sum(-1).clamp(max=1),
            held[..., SYMBOLS].sum(-2).flatten(2).sqrt(),
            torch.where(sevens_swap, sevens, 0.0),
            fitting.clamp(max=1),
            (fitting + wilds[:, :, :2].sum(-1)).clamp(max=1),
            one_hot(hands[..., -1].long(), len(PLAYERS)),
            one_hot(torch.arange(seats).clamp(max=3), 4).expand(len(raw), -1, -1),  # its place
            same_for_all_seats[:, None].expand(-1, seats, -1),
        ],
        -1,
    )
    return colors, whole


class Critic(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.fronts = nn.LazyLinear(48)
        self.backs = nn.LazyLinear(24)
        self.hand = nn.Sequential(nn.LazyLinear(WIDTH), nn.SiLU())
        self.table = nn.Sequential(
            nn.LazyLinear(WIDTH), nn.SiLU(), nn.Linear(WIDTH, 48), nn.SiLU(), nn.Linear(48, 1)
        )

    def forward(self, colors: Tensor, whole: Tensor) -> Tensor:
        """The log of each seat's chance of winning, starting with the seat on turn."""
        fronts = self.fronts(colors[:, :, 0]).relu().mean(2)
        backs = self.backs(colors[:, :, 1]).relu().mean(2)
        hands = self.hand(torch.cat([fronts, backs, whole], -1))
        neighbors = [hands.roll(-1, 1), hands.roll(1, 1)] if hands.shape[1] > 2 else [hands.flip(1)]
        return self.table(torch.cat([hands, *neighbors], -1))[..., 0].log_softmax(-1)

"""Who sits where in a single table's next match, and so who is whose partner."""

from collections.abc import Sequence

from unoflip_host.model.context import Context
from unoflip_host.model.members import Member
from unoflip_host.model.refusal import Refusal
from unoflip_host.rooms.membership import Membership
from unoflip_net.bots import DEFAULT_LEVEL
from unoflip_protocol.messages.pairs import lobby_pairs, seats_of


class SeatOrder:
    def __init__(self, context: Context, membership: Membership) -> None:
        self._context = context
        self._membership = membership

    @property
    def seats(self) -> list[Member]:
        """The players who would be dealt in now: as they last sat, and then those who came since.

        With partners, a pair stays together while the players around it come and go.
        """
        players = {m.id: m for m in self._membership.with_role("player") if not m.saved.left}
        order = self._context.saved.seat_order
        seated = [
            players[member] for member in dict.fromkeys([*order, *players]) if member in players
        ]
        if not self._context.config.rules.partners:
            return seated
        pairs = [
            [players[member] for member in pair]
            for pair in lobby_pairs(order)
            if len(pair) == 2 and players.keys() >= set(pair)
        ]
        unpaired = [member for member in seated if not any(member in pair for pair in pairs)]
        return seats_of(pairs + lobby_pairs(unpaired))

    def arrange(self, order: Sequence[int]) -> None:
        """Seat the players in this order. Raises Refusal unless it names each of them once."""
        if sorted(order) != sorted(member.id for member in self.seats):
            raise Refusal("stale", "The players have changed meanwhile: look at the seats again.")
        self._context.saved.seat_order = list(order)
        self._context.save()

    def shuffle(self) -> None:
        order = [member.id for member in self.seats]
        self._context.rng.shuffle(order)
        self.arrange(order)

    def keep(self) -> None:
        """Save the present order, so that it holds when others come, and for later matches."""
        order = [member.id for member in self.seats]
        if order != self._context.saved.seat_order:
            self.arrange(order)

    def keep_whole_pairs(self) -> None:
        """Save the order if everybody has a partner, so that a newcomer parts no pair."""
        rules = self._context.config.rules
        if rules.partners and rules.can_seat(len(self.seats)):
            self.keep()

    def complete_pairs(self) -> None:
        """Add bots until the rules can be played. They are of the level of any that is here."""
        membership = self._membership
        level = next((member.bot for member in self.seats if member.bot), DEFAULT_LEVEL)
        while not self._context.config.rules.can_seat(len(self.seats)):
            bot = membership.add_bot(level, "player")
            membership.announce(f"{bot.called} sits down, so that everybody has a partner.")

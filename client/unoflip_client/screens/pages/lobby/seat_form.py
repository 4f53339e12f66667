"""The dialog in which whoever runs the table arranges the seats, and so the pairs."""

from functools import partial

from unoflip_client.model.lobby import seating
from unoflip_client.screens.pages.game import GameContext
from unoflip_client.screens.toolkit.choices import Item, number_key
from unoflip_client.screens.toolkit.dialogs import Form, Menu
from unoflip_protocol.messages.requests import Arrange
from unoflip_protocol.messages.updates import MemberView


class SeatForm(Form):
    def __init__(self, game: GameContext) -> None:
        if game.room.rules.partners:
            text = "Partners sit opposite each other. Choose a player to pick their partner."
        else:
            text = "Play starts clockwise, down this list. Choose a player to swap their seat."
        super().__init__(game.shell, "Seats", self._items, text)
        self._game = game

    def _items(self) -> list[Item]:
        room = self._game.room
        items = []
        for number, member in enumerate(seating.seats(room), 1):
            partner = seating.partner_of(room, member)
            items.append(
                Item(
                    member.name,
                    partial(self._choose_other, member),
                    number_key(number),
                    f"with {partner.name}" if partner else "",
                    id=member.id,
                )
            )
        return [*items, Item("Shuffle the seats", self._game.asks(Arrange(shuffle=True)), "s")]

    def _choose_other(self, member: MemberView) -> None:
        """Ask for a player's partner, or without pairs, for the player to change seats with."""
        game, room = self._game, self._game.room
        if seating.pairs(room):
            heading, request = f"{member.name}'s partner", seating.paired
        else:
            heading, request = f"Swap {member.name} with", seating.swapped
        items = [
            Item(
                other.name, game.asks(request(room, member, other)), number_key(number), id=other.id
            )
            for number, other in enumerate(seating.seats(room), 1)
            if other != member
        ]
        game.shell.open(Menu(game.shell, heading, items, "" if items else "There is nobody."))

"""Which of a laptop's saved seats at a game is this player's."""

from typing import NamedTuple

from unoflip_client.model.plan import Applicant
from unoflip_net.errors import UnoflipError
from unoflip_net.text import listed, name_key


class SavedSeat(NamedTuple):
    name: str  # at the table
    asked: str  # the name that was asked for, which the host numbers if it is taken

    def fits(self, name: str) -> bool:
        return name_key(name) in (name_key(self.name), name_key(self.asked))


class UnsureOfSeat(UnoflipError):
    """Several saved seats could be the player's, or the one that could be is damaged."""

    def __init__(self, names: list[str], damaged: list[str], likeliest: str | None) -> None:
        self.names = names
        self.likeliest = likeliest
        if damaged:
            problem = (
                f"The seat file {damaged[0]} is damaged."
                " If it was yours, ask the host for a code (`unoflip admin reseat`)."
            )
            advice = "To join as somebody new, delete it."
        else:
            problem = "This laptop has several seats in this game."
            flags = [f'--name "{name}"' for name in names]
            advice = f"Choose yours with {listed(flags, 'or')}."
        super().__init__(problem, advice=advice)


def choose_seat(
    applicant: Applicant, seats: list[SavedSeat], damaged: list[str]
) -> SavedSeat | None:
    """The applicant's saved seat, or None for a newcomer.

    Raises UnsureOfSeat rather than risk showing somebody else's hand.
    """
    own = [seat for seat in seats if seat.fits(applicant.name)]
    if applicant.named and own:
        exact = [seat for seat in own if name_key(seat.name) == name_key(applicant.name)]
        return (exact or own)[0]
    offered = [] if applicant.named else seats
    if damaged or len(offered) > 1:
        likeliest = own[0].name if len(own) == 1 else None
        raise UnsureOfSeat([seat.name for seat in offered], damaged, likeliest)
    return offered[0] if offered else None

"""Which of a laptop's saved seats at a game is this player's."""

from typing import NamedTuple

from unoflip_client.model.plan import Applicant
from unoflip_net.errors import UnoflipError
from unoflip_net.text import listed, name_key


class SavedSeat(NamedTuple):
    name: str  # at the table
    asked: str  # the host numbers a name that is taken

    def fits(self, name: str) -> bool:
        return name_key(name) in map(name_key, self)


class UnsureOfSeat(UnoflipError):
    def __init__(self, names: list[str], damaged: list[str], likeliest: str | None) -> None:
        self.names, self.likeliest = names, likeliest
        if damaged:
            self.cause = (
                f"The seat file {damaged[0]} is damaged."
                " If it was yours, ask the host for a code (`unoflip admin reseat`)."
            )
            way_out = "To join as somebody new, delete it."
        else:
            self.cause = "This laptop has several seats in this game."
            choices = listed((f'--name "{name}"' for name in names), "or")
            way_out = f"Choose yours with {choices}."
        super().__init__(f"{self.cause} {way_out}")


def choose_seat(
    applicant: Applicant, seats: list[SavedSeat], damaged: list[str]
) -> SavedSeat | None:
    """None for a newcomer. Raises UnsureOfSeat rather than show somebody else's hand."""
    own = [seat for seat in seats if seat.fits(applicant.name)]
    if applicant.named and own:
        return min(own, key=lambda seat: name_key(seat.name) != name_key(applicant.name))
    offered = [] if applicant.named else seats
    if damaged or len(offered) > 1:
        likeliest = own[0].name if len(own) == 1 else None
        raise UnsureOfSeat([seat.name for seat in offered], damaged, likeliest)
    return offered[0] if offered else None

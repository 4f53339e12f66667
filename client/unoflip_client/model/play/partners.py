"""The viewer and the pairs at a table, as every screen and plain mode name them."""

from collections.abc import Iterable
from string import ascii_uppercase

from unoflip_net.engine.view import View
from unoflip_net.text import in_sentence, listed
from unoflip_protocol.messages.updates import Player, TableUpdate


def viewer(table: TableUpdate) -> int | None:
    """The member whose seat the update is for, or None for a spectator."""
    return None if table.view.seat is None else table.players[table.view.seat].member


def teams(table: TableUpdate) -> list[list[Player]]:
    """The pairs, or else each player alone."""
    seats_by_team = table.view.rules.teams(len(table.players))
    return [[table.players[seat] for seat in team] for team in seats_by_team]


def pair_letter(index: int) -> str:
    """What the pair of this index is called: the one with the first seat is A."""
    return ascii_uppercase[index]


def letter_of_seat(view: View, seat: int) -> str:
    """The letter of a seat's pair. It is empty at a table without partners."""
    return (
        pair_letter(min(view.rules.team_of(seat, len(view.seats)))) if view.rules.partners else ""
    )


def team_words(table: TableUpdate, seat: int) -> str:
    """A seat's player with any partner, to begin a sentence: "Ann", or "You and Cy"."""
    view = table.view
    team = [table.players[each] for each in view.rules.team_of(seat, len(view.seats))]
    return as_subject(((player.member, player.name) for player in team), viewer(table))


def as_subject(people: Iterable[tuple[int, str]], reader: int | None) -> str:
    """Some members, each given with their name, to begin a sentence. The reader comes first."""
    names: list[str] = []
    for member, name in people:
        if member == reader:
            names.insert(0, "You")
        else:
            names.append(in_sentence(name))
    return listed(names)

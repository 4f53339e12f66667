"""Every option of the game, and the presets."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, structs

from unoflip_net.engine.cards import DECK_SIZE

MIN_PLAYERS = 2
MAX_PLAYERS = 10
PLAYERS_IN_PAIRS = (4, 6, 8, 10)
PAIRS_NEED = "Partners need 4, 6, 8 or 10 players."

Seat = Annotated[int, Meta(ge=0, lt=MAX_PLAYERS)]
CardCount = Annotated[int, Meta(ge=0, le=DECK_SIZE)]
BluffMode = Literal["enforced", "free", "challenge"]
Team = tuple[int, ...]  # the seats that score and win as one


class Rules(Struct, frozen=True, kw_only=True):
    """One value for every option of the game. The defaults are the `standard` preset."""

    deck: Literal["shuffled", "printed"] = "shuffled"
    hand_size: Annotated[int, Meta(ge=1, le=10)] = 7
    show_backs: bool = True
    wild_draw_two: BluffMode = "enforced"
    wild_draw_color: BluffMode = "challenge"
    draw_color_guilt: Literal["playable", "color"] = "playable"
    wild_stops_draw_color: bool = True
    two_player_reverse_skips: bool = True
    stacking: bool = False
    seven_swap: bool = False
    jump_in: bool = False
    draw_until_playable: bool = False
    force_play: bool = False
    scoring: Literal["points", "lowest", "single"] = "points"
    target: Annotated[int, Meta(ge=1, le=1_000_000)] = 500
    rounds: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None
    partners: bool = False
    same_number: bool = False
    cross_stacking: bool = False
    number_finish: bool = False
    draw_color_limit: Annotated[int, Meta(ge=1, le=20)] | None = None
    uno_penalty: Annotated[int, Meta(ge=0, le=10)] = 2

    def __post_init__(self) -> None:
        if self.cross_stacking is True:  # it is a kind of stacking
            structs.force_setattr(self, "stacking", True)

    def bluff_mode(self, wild: str) -> BluffMode:
        return self.wild_draw_two if wild == "wild_draw_two" else self.wild_draw_color

    @property
    def fewest_players(self) -> int:
        return PLAYERS_IN_PAIRS[0] if self.partners else MIN_PLAYERS

    def can_seat(self, players: int) -> bool:
        """Whether so many players can play a round."""
        if self.partners:
            return players in PLAYERS_IN_PAIRS
        return MIN_PLAYERS <= players <= MAX_PLAYERS

    def partner_of(self, seat: int, players: int) -> int | None:
        """The seat opposite, if the table plays in pairs."""
        return (seat + players // 2) % players if self.partners else None

    def team_of(self, seat: int, players: int) -> Team:
        """This seat, followed by its partner's if it has one."""
        partner = self.partner_of(seat, players)
        return (seat,) if partner is None else (seat, partner)

    def teams(self, players: int) -> list[Team]:
        """The pairs, or else each seat by itself."""
        first_seats = range(players // 2 if self.partners else players)
        return [self.team_of(seat, players) for seat in first_seats]


STANDARD = Rules()
PRESETS = {
    "standard": STANDARD,
    "mattel": Rules(
        deck="printed",
        wild_draw_two="challenge",
        draw_color_guilt="color",
        wild_stops_draw_color=False,
    ),
    "party": Rules(wild_draw_two="challenge", stacking=True, seven_swap=True, jump_in=True),
}
MATCH_OPTIONS = ("partners", "scoring", "target", "rounds")  # these say who wins, and when
# Every release knows these options, so this list never grows.
VERSION_1_OPTIONS = (
    "deck", "hand_size", "show_backs", "wild_draw_two", "wild_draw_color", "draw_color_guilt",
    "wild_stops_draw_color", "two_player_reverse_skips", "stacking", "seven_swap", "jump_in",
    "draw_until_playable", "force_play", "scoring", "target", "rounds",
)  # fmt: skip
LATER_OPTIONS = tuple(name for name in Rules.__struct_fields__ if name not in VERSION_1_OPTIONS)


def make_rules(options: Mapping[str, Any]) -> Rules:
    """Rules from valid options, on top of their `preset`."""
    changes = dict(options)
    preset = PRESETS[changes.pop("preset", "standard")]
    if changes.get("rounds") is not None:
        changes.setdefault("scoring", "lowest")
    return structs.replace(preset, **changes)


def with_consequences(changes: Mapping[str, Any]) -> dict[str, Any]:
    """Changes to some rules, with what they imply: without stacking there is no cross-stacking."""
    if changes.get("stacking") is False:
        return {"cross_stacking": False, **changes}
    return dict(changes)


def later_options_used(rules: Rules) -> list[str]:
    """The options in force that an older release may not know."""
    return [option for option in differences(rules) if option in LATER_OPTIONS]


def written_options(rules: Rules) -> dict[str, Any]:
    """The options for a record or a rule file.

    A release refuses a file with an option that it doesn't know, so a later option is left out
    while it has its default.
    """
    names = (*VERSION_1_OPTIONS, *later_options_used(rules))
    return {name: getattr(rules, name) for name in names}


def differences(rules: Rules, usual: Rules = STANDARD) -> dict[str, Any]:
    """The options that are not as in `usual`."""
    options = structs.asdict(rules)
    return {key: value for key, value in options.items() if value != getattr(usual, key)}
